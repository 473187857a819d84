package solver

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/internal/solver/internal/arithmetic"
	"github.com/pleat/pleat/transform"
)

var kinds = [...]arithmetic.Kind{arithmetic.Integer, arithmetic.Rational}

func (s *Solver) prepareGuard(l Lit, first bool) {
	if !first {
		return
	}
	s.sat.Tell(l.Positive())
	x := s.table.Args(s.atoms[l.Var()].node)[0]
	integer, isTested := s.arithmetic.Guard(x, arithmetic.Integer)
	rational, isAlsoTested := s.arithmetic.Guard(x, arithmetic.Rational)
	if isTested && isAlsoTested {
		s.use(integer)
		s.addLaw(False, transform.IntegerIsRational, rational, integer)
		s.arithmetic.JoinTwins(x)
	}
}

// addLaw adds an instance of a built-in lemma, unless it has been added.
func (s *Solver) addLaw(owner Lit, law transform.Law, head Lit, body ...Lit) {
	clause := negations(body)
	if head != False {
		clause = append(clause, head)
	}
	if s.isNew(owner, clause) {
		s.add(owner, note(s, instance{law: law, head: head, body: slices.Clone(body)}), clause...)
	}
}

func (s *Solver) prepareComparison(l Lit, first bool) {
	if first {
		s.unread = append(s.unread, l.Positive())
	}
	s.sat.Tell(l)
	if n := s.atoms[l.Var()].node; l.Negated() && s.table.Symbol(n) == dag.SameValue {
		a, b := s.table.Sides(n)
		s.addLaw(l, transform.Antisymmetry, l.Not(), s.relate(dag.AtMost, a, b), s.relate(dag.AtMost, b, a))
	}
}

// kindFor guesses what kind of number n is, when it is one.
func (s *Solver) kindFor(n dag.Node) arithmetic.Kind {
	if !s.table.IsVariable(n) {
		if value, _ := s.constant(n); value.IsInt() {
			return arithmetic.Integer
		}
		return arithmetic.Rational
	}
	test, tested := s.arithmetic.Guard(n, arithmetic.Integer)
	if tested && s.sat.IsSettled(test) || !s.nodes[n].rational && (tested || !s.rationals) {
		return arithmetic.Integer
	}
	return arithmetic.Rational
}

func (s *Solver) constant(n dag.Node) (linear.Number, bool) {
	return linear.NumberOf(s.symbols.Constant(s.table.Symbol(n)))
}

func (s *Solver) numberNode(value linear.Number) dag.Node { return s.intern(value.Term(), nil) }

// read hands a comparison to arithmetic.
func (s *Solver) read(l Lit) {
	n := s.atoms[l.Var()].node
	var room [8]dag.Node
	variables := s.table.Variables(room[:0], n)
	guards := make([]Lit, len(variables))
	for i, x := range variables {
		k := s.kindFor(x)
		test, tested := s.arithmetic.Guard(x, k)
		if !tested {
			test = s.test(x, k)
		}
		guards[i] = test
		s.use(test)
	}
	s.work += 600
	s.arithmetic.Read(l, n, guards)
}

func (s *Solver) prepareEquation(l Lit, first bool) {
	a, b := s.table.Sides(s.atoms[l.Var()].node)
	if first {
		s.atoms[l.Var()].index = int32(s.classes.Watch(l.Positive(), a, b))
		s.sat.Tell(l.Positive().Not())
	}
	s.sat.Tell(l)
	switch {
	case s.table.IsVariable(a) || s.table.IsVariable(b):
		s.unlinked = append(s.unlinked, l)
	case l.Negated():
		if parts, ok := s.differences(nil, a, b); ok {
			s.addLemma(l, append(negations(parts), l.Not())...)
		}
	}
}

// mayBeNumber reports whether n is a number, or a variable that has a guard.
func (s *Solver) mayBeNumber(n dag.Node) bool {
	_, isNumber := s.constant(n)
	_, integer := s.arithmetic.Guard(n, arithmetic.Integer)
	_, rational := s.arithmetic.Guard(n, arithmetic.Rational)
	return isNumber || integer || rational
}

// linkIfNumeric links an equation or an ordering to arithmetic at once, if a model is likely to call for that.
func (s *Solver) linkIfNumeric(l Lit) {
	a, b := s.table.Sides(s.atoms[l.Var()].node)
	switch {
	case a == b:
	case s.mayBeNumber(a) != s.mayBeNumber(b) && s.atoms[l.Var()].kind == equation && !l.Negated():
		if !s.table.IsVariable(a) {
			a, b = b, a
		}
		if !s.table.IsVariable(b) && !s.mayBeNumber(b) {
			s.denyGuards(a, l.Not())
		}
	case !s.mayBeNumber(a) || !s.mayBeNumber(b):
	case s.atoms[l.Var()].kind == ordering:
		s.linkOrdering(l)
	default:
		s.link(l, max(s.kindFor(a), s.kindFor(b)))
	}
}

// denyGuards adds that x is no number if some literals are false, which makes it another constructor.
func (s *Solver) denyGuards(x dag.Node, unless ...Lit) {
	for _, k := range kinds {
		if test, tested := s.arithmetic.Guard(x, k); tested {
			s.addLemma(False, append(slices.Clone(unless), test.Not())...)
		}
	}
}

// link tells arithmetic what an equation, or its negation, says of numbers of one kind.
func (s *Solver) link(l Lit, k arithmetic.Kind) {
	linked := &s.atoms[l.Var()].linked[l&1][k]
	if *linked {
		return
	}
	*linked = true
	s.use(l)
	a, b := s.table.Sides(s.atoms[l.Var()].node)
	same := s.relate(dag.SameValue, a, b)
	if l.Negated() {
		s.addLaw(l, transform.EqualNumbers, l.Not(), s.test(a, arithmetic.Rational), s.test(b, arithmetic.Rational), same)
		return
	}
	left, right := s.test(a, k), s.test(b, k)
	s.use(left)
	s.use(right)
	s.add(False, byTheory, l.Not(), left.Not(), right)
	s.add(False, byTheory, l.Not(), right.Not(), left)
	s.add(False, byTheory, l.Not(), left.Not(), same)
}

// The splits that arithmetic may make by itself, before one becomes an atom that the search can learn about.
const ownSplits = 24

// examineIntegers looks for a solution whose integers are whole.
func (s *Solver) examineIntegers() (finding, error) {
	if s.isHosted { // what is not relevant is the result of a total function
		s.arithmetic.Focus(s.sat.Relevant(), len(s.survey.products) > 0)
	}
	switch result, err := s.arithmetic.Solve(s.meter, ownSplits); {
	case result == linear.Infeasible || err != nil:
		return broken, err
	case result == linear.Feasible:
		return sound, nil
	}
	split, found := s.arithmetic.Branch(s.meter)
	if !found {
		return sound, nil
	}
	if s.allowance.branches--; s.allowance.branches < 0 {
		return doubtful, nil
	}
	s.branch(s.literal(split.Literal(func(x linear.Var) term.Term { return productOf(s.arithmetic.Factors(x)) }), itself))
	return broken, nil
}

func productOf(factors []dag.Node) term.Term {
	var product term.Term = term.Var(factors[0])
	for _, x := range factors[1:] {
		product = term.New("*", product, term.Var(x))
	}
	return product
}

// branch makes the search decide a comparison of integers, with no restart if it can.
func (s *Solver) branch(l Lit) {
	a := &s.atoms[l.Var()]
	if !s.sat.IsOpen(l) || a.used != [2]bool{true, true} && a.known {
		s.use(l)
		s.use(l.Not())
		return
	}
	if !a.known {
		var guards []Lit
		for _, x := range s.table.Variables(nil, a.node) {
			test, _ := s.arithmetic.Guard(x, arithmetic.Integer)
			guards = append(guards, test)
		}
		a.known, a.used = true, [2]bool{true, true}
		s.sat.Tell(l)
		s.sat.Tell(l.Not())
		s.arithmetic.Read(l.Positive(), a.node, guards)
	}
	s.sat.Decide(l)
}
