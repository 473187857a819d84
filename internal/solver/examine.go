package solver

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/solver/internal/arithmetic"
	"github.com/pleat/pleat/internal/solver/internal/dag"
)

// A finding is what becomes of an assignment.
type finding uint8

const (
	broken   finding = iota // the search has more to do
	sound                   // it is a model
	doubtful                // it may be none, but nothing more can be done
)

// A survey sorts the relevant literals that the theories do not vouch for.
type survey struct {
	unexpanded, loose, products, atoms []Lit
}

func (s *Solver) survey() (found survey) {
	s.work += 200 + 8*len(s.sat.Relevant())
	for _, l := range s.sat.Relevant() {
		switch a := &s.atoms[l.Var()]; a.kind {
		case comparison:
			if active, isLinear := s.arithmetic.IsActive(l); !active {
				found.loose = append(found.loose, l)
			} else if !isLinear {
				found.products = append(found.products, l)
			}
		case equation, guard:
			if l.Negated() {
				s.negations = append(s.negations, l)
			}
		case plain:
			s.doubt = s.doubt || !s.sat.IsSettled(l)
		case ordering:
			found.loose = append(found.loose, l)
		case defined:
			if !a.expanded[l&1] {
				found.unexpanded = append(found.unexpanded, l)
			} else if a.open && l.Negated() {
				found.atoms = append(found.atoms, l)
			}
		case uninterpreted:
			found.atoms = append(found.atoms, l)
		}
	}
	return found
}

// examine checks the assignment in stages, of which each relies on those before it, and
// stops at the first that has lemmas to add.
func (s *Solver) examine() (finding, error) {
	s.newModel()
	s.negations = s.negations[:0]
	found := s.survey()
	for _, l := range found.unexpanded {
		s.expand(l)
	}
	if s.scratch = s.classes.Merged(s.scratch[:0]); len(found.unexpanded) > 0 || s.examineCycles() {
		return broken, nil
	}
	doubt := s.doubt
	s.doubt = false
	if whole, err := s.examineIntegers(); err != nil || !whole && s.doubt {
		return doubtful, err
	} else if !whole {
		return broken, nil
	}
	s.doubt, s.generation = doubt, 0
	for stage := 0; stage < 5 && !s.hasBacklog(); stage++ {
		switch stage {
		case 0:
			s.examineProducts(found.products)
		case 1:
			s.examineClasses()
		case 2:
			s.examineNegations()
		case 3:
			s.examineLoose(found.loose)
		case 4:
			s.examineAtoms(found.atoms)
		}
	}
	switch err := s.spend(); {
	case err != nil || s.hasBacklog():
		return broken, err
	case s.doubt:
		return doubtful, nil
	}
	return sound, nil
}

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
	return slices.ContainsFunc(s.scratch, visit)
}

// examineClasses sees that arithmetic agrees with the equations.
func (s *Solver) examineClasses() {
	for _, first := range s.scratch {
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
		s.add(False, byTheory, s.classes.Explain([]Lit{s.trueGuard(x).Not()}, x, anchor)...)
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

// reread reads a comparison again if it was taken for one of integers, and is one of rationals.
func (s *Solver) reread(l Lit) bool {
	variables := s.table.Variables(nil, s.atoms[l.Var()].node)
	if active, _ := s.arithmetic.IsActive(l); active || slices.ContainsFunc(variables, func(x dag.Node) bool { return !s.arithmetic.Is(x, arithmetic.Rational) }) {
		return false
	}
	key := []Lit{l.Positive()}
	for _, x := range variables {
		if !s.arithmetic.Is(x, arithmetic.Integer) {
			s.loosen(x)
		}
		key = append(key, s.test(x, s.kindFor(x)))
	}
	if !s.isNew(l.Positive(), key) {
		return false
	}
	s.unread = append(s.unread, l.Positive())
	return true
}

// examineNegations sees to the disequations and the negated type tests.
func (s *Solver) examineNegations() {
	for _, l := range s.negations {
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

// whyGround appends the negations of equations that make n the ground term that it is in the
// model. Unless it may guess, it fails where that takes the value of a numeric variable.
func (s *Solver) whyGround(lemma []Lit, n dag.Node, guess bool) (_ []Lit, ok bool) {
	anchor := s.anchor(n)
	if anchor == 0 || s.table.IsVariable(anchor) && !guess {
		return nil, false
	}
	lemma = s.classes.Explain(lemma, n, anchor)
	if s.table.IsVariable(anchor) {
		return append(lemma, s.equate(anchor, s.numberNode(s.numberOf(anchor))).Not()), true
	}
	for _, arg := range s.table.Args(anchor) {
		if lemma, ok = s.whyGround(lemma, arg, guess); !ok {
			return nil, false
		}
	}
	return lemma, true
}

// addCongruence adds that one literal implies another whose arguments have the same values.
func (s *Solver) addCongruence(l, implied Lit) {
	equations, _ := s.differences(nil, s.atoms[l.Var()].node, s.atoms[implied.Var()].node)
	s.addLemma(l, append(negations(equations), l.Not(), implied)...)
	s.justifyAll(equations)
}

// examineLoose sees to the orderings, and to the comparisons whose guards are not all true.
func (s *Solver) examineLoose(loose []Lit) {
	wrong := slices.DeleteFunc(slices.Clone(loose), s.Holds)
	if len(wrong) == 0 {
		return
	}
	s.doubt = true
	for _, l := range wrong {
		n := s.atoms[l.Var()].node
		opposite := slices.IndexFunc(loose, func(other Lit) bool {
			return other.Negated() != l.Negated() && s.value(s.atoms[other.Var()].node) == s.value(n)
		})
		if lemma, ok := s.whyGround(nil, n, false); ok {
			s.addLemma(l, append(lemma, l.Not())...)
		} else if opposite >= 0 {
			s.addCongruence(l, loose[opposite].Not())
		}
		if s.atoms[l.Var()].kind == ordering {
			s.examineOrdering(l)
		} else if !s.reread(l) {
			s.considerNumbers(l)
		}
	}
	if !s.hasBacklog() {
		s.addTransitivity(loose)
	}
	if !s.hasBacklog() && s.allowance.guesses > 0 {
		s.allowance.guesses--
		for _, l := range wrong {
			if lemma, ok := s.whyGround(nil, s.atoms[l.Var()].node, true); ok {
				s.addLemma(l, append(lemma, l.Not())...)
			}
		}
	}
}

// considerNumbers has the search try numbers for the variables of l that are nothing in particular.
func (s *Solver) considerNumbers(l Lit) {
	for _, x := range s.table.Variables(nil, s.atoms[l.Var()].node) {
		if s.anchor(x) != 0 {
			continue
		}
		for _, k := range kinds[s.kindFor(x):] {
			if test := s.test(x, k); s.isNew(l, []Lit{test, test.Not()}) {
				s.consider(l, test)
			}
		}
	}
}

// examineAtoms sees to congruence, and then to the clauses that have instances.
func (s *Solver) examineAtoms(atoms []Lit) {
	for _, l := range atoms {
		if s.atoms[l.Var()].kind == uninterpreted {
			s.examineSpine(l)
		}
	}
	if s.hasBacklog() || len(s.options.Rules) == 0 && !slices.ContainsFunc(atoms, Lit.Negated) {
		return
	}
	s.index()
	for _, p := range s.indexed {
		for _, l := range p.relevant[1] {
			if opposite := s.leaf(s.value(s.atoms[l.Var()].node)).lit; !opposite.Negated() {
				s.addCongruence(l, opposite.Not())
				s.doubt = true
			}
		}
	}
	if s.allowance.rounds--; s.allowance.rounds < 0 {
		s.doubt = true
		return
	}
	s.instantiate(atoms)
}
