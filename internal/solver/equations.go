package solver

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/internal/solver/internal/arithmetic"
)

// This file has the lemmas about equations that package equality leaves to a model.

// examineCycles is the occurs check. It reports whether it has found a term that contains itself.
func (s *Solver) examineCycles() bool {
	var path []dag.Node
	var visit func(n dag.Node) bool
	visit = func(n dag.Node) bool {
		c := s.classes.Constructor(n)
		if c == 0 || s.table.IsGround(c) || s.memo(n).left {
			return false
		}
		s.work += 30
		if s.memo(n).entered {
			from := slices.IndexFunc(path, func(m dag.Node) bool { return s.classes.Root(m) == s.classes.Root(n) })
			lemma := s.classes.Explain(nil, n, s.classes.Constructor(path[from]))
			for _, m := range path[from+1:] {
				lemma = s.classes.Explain(lemma, m, s.classes.Constructor(m))
			}
			s.add(False, byTheory, lemma...)
			return true
		}
		s.memo(n).entered, path = true, append(path, n)
		if slices.ContainsFunc(s.table.Args(c), visit) {
			return true
		}
		s.memo(n).left, path = true, path[:len(path)-1]
		return false
	}
	return slices.ContainsFunc(s.merged, visit)
}

// examineClasses sees that arithmetic agrees with the equations.
func (s *Solver) examineClasses() {
	for _, first := range s.merged {
		s.work += 20
		if s.memo(first).numbersAreChecked {
			continue
		}
		s.memo(first).numbersAreChecked = true
		anchor := s.anchor(first)
		for x := s.classes.Next(first); anchor != 0; x = s.classes.Next(x) {
			if x != anchor && s.table.IsVariable(x) && s.mayBeNumber(x) {
				s.examineMember(x, anchor)
			}
			if x == first {
				break
			}
		}
	}
}

func (s *Solver) examineMember(x, anchor dag.Node) {
	value, isNumber := s.number(anchor)
	isInteger := s.arithmetic.Is(anchor, arithmetic.Integer) || !s.table.IsVariable(anchor) && value.IsInt()
	_, tested := s.arithmetic.Guard(x, arithmetic.Integer)
	switch numeric := s.arithmetic.Is(x, arithmetic.Rational); {
	case !isNumber && numeric:
		s.denyGuards(x, s.classes.Explain(nil, x, anchor)...)
	case !isNumber:
	case numeric && s.numberOf(x).Equal(value) && (!tested || s.arithmetic.Is(x, arithmetic.Integer) == isInteger):
	case isInteger || s.arithmetic.Is(x, arithmetic.Integer):
		s.link(s.equate(x, anchor), arithmetic.Integer)
		s.doubt = true
	default:
		eq := s.equate(x, anchor)
		s.loosen(x)
		s.link(eq, arithmetic.Rational)
		s.reread(s.relate(dag.SameValue, s.table.Args(s.atoms[eq.Var()].node)...))
		s.doubt = true
	}
}

// loosen notes that x may be a number that is no integer.
func (s *Solver) loosen(x dag.Node) { s.nodes[x].rational = true }

func (s *Solver) trueGuard(x dag.Node) Lit {
	if s.arithmetic.Is(x, arithmetic.Integer) {
		return s.test(x, arithmetic.Integer)
	}
	return s.test(x, arithmetic.Rational)
}

// examineNegations sees to the disequations and the negated type tests.
func (s *Solver) examineNegations() {
	for _, l := range s.survey.negations {
		s.work += 30
		a := &s.atoms[l.Var()]
		args := s.table.Args(a.node)
		if a.kind == equation {
			if s.areEqual(args[0], args[1]) {
				s.justify(l.Not())
				s.doubt = true
			}
			continue
		}
		// A rational that is no integer differs from its floor.
		if value, isNumber := s.number(args[0]); isNumber && value.IsInt() {
			floor := s.numeralFor(numeral{args[0], s.numberNode(linear.Int(1)), arithmetic.Rational}, value)
			s.introduce(floor, l)
			s.addLemma(l, l.Not(), s.test(floor, arithmetic.Integer).Not(), s.equate(args[0], floor).Not())
			s.doubt = true
		}
	}
}

// justify adds why an equation holds in the model, if its sides are in different classes.
func (s *Solver) justify(eq Lit) {
	a, b := s.table.Sides(s.atoms[eq.Var()].node)
	if s.classes.Root(a) == s.classes.Root(b) {
		return
	}
	if lemma := s.whyEqual(nil, a, b); !slices.Contains(lemma, eq.Not()) {
		s.addLemma(eq.Not(), append(lemma, eq)...)
	}
}

func (s *Solver) justifyAll(equations []Lit) {
	for _, eq := range equations {
		if s.areEqual(s.table.Sides(s.atoms[eq.Var()].node)) {
			s.justify(eq)
		}
	}
}

// whyEqual appends the negations of equations that make a and b the same, which have
// one value. Those between numbers may be new.
func (s *Solver) whyEqual(lemma []Lit, a, b dag.Node) []Lit {
	s.work += 50
	if s.classes.Root(a) == s.classes.Root(b) {
		return s.classes.Explain(lemma, a, b)
	}
	c, d := cmp.Or(s.anchor(a), a), cmp.Or(s.anchor(b), b)
	if s.table.IsVariable(c) && s.arrayOf(c) >= 0 || s.table.IsVariable(d) && s.arrayOf(d) >= 0 {
		return s.whySameArray(lemma, a, b)
	}
	lemma = s.classes.Explain(s.classes.Explain(lemma, a, c), b, d)
	if s.table.IsVariable(c) || s.table.IsVariable(d) {
		differ := s.equate(c, d).Not()
		s.link(differ, arithmetic.Rational)
		return append(lemma, differ)
	}
	for i, arg := range s.table.Args(c) {
		lemma = s.whyEqual(lemma, arg, s.table.Args(d)[i])
	}
	return lemma
}

// addCongruence adds that one literal implies another whose arguments have the same values.
func (s *Solver) addCongruence(l, implied Lit) {
	equations, _ := s.differences(nil, s.atoms[l.Var()].node, s.atoms[implied.Var()].node)
	s.addLemma(l, append(negations(equations), l.Not(), implied)...)
	s.justifyAll(equations)
}
