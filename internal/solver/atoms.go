package solver

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/internal/solver/internal/arithmetic"
	"github.com/pleat/pleat/transform"
)

// A node is what the solver knows of a term.
type node struct {
	lit        Lit // if it is an atom; otherwise True
	generation int32
	rational   bool     // some clause tests whether this variable is a rational
	witness    *witness // of a variable that is not the caller's
}

type kind uint8

const (
	constant    kind = iota
	proposition      // the caller's
	gate             // a conjunction
	plain            // true or false by evaluation
	equation
	comparison
	guard
	ordering
	defined
	uninterpreted
)

// An atom is a variable of the search.
type atom struct {
	node       dag.Node
	index      int32 // among the gates or the equations
	kind       kind
	known      bool // its theory has it
	open       bool // its negation has clauses that only a model can instantiate, or it is too large to evaluate
	linearizes bool // a lemma about products has made it
	// These are for it and for its negation.
	used, expanded [2]bool
	linked         [2][2]bool // to arithmetic, by the kind of number
}

func (s *Solver) newAtom(a atom) Lit {
	s.work += 150
	s.atoms = append(s.atoms, a)
	return s.sat.NewVar()
}

func (s *Solver) newGate(members []Lit) Lit {
	s.gates = append(s.gates, members)
	return s.newAtom(atom{kind: gate, index: int32(len(s.gates) - 1)})
}

func (s *Solver) newVariable(w *witness) dag.Node {
	s.nodes = append(s.nodes, node{generation: s.generation, witness: w})
	return s.table.NewVariable()
}

// variable returns the node of one of the caller's variables.
func (s *Solver) variable(v term.Var) dag.Node {
	if missing := int(v) + 1 - len(s.variables); missing > 0 {
		s.variables = append(s.variables, make([]dag.Node, missing)...)
	}
	if s.variables[v] == 0 {
		s.variables[v] = s.newVariable(nil)
		s.nodes[s.variables[v]].generation = 0
	}
	return s.variables[v]
}

func (s *Solver) make(symbol dag.Symbol, args ...dag.Node) dag.Node {
	s.work += 50
	n := s.table.Make(symbol, args...)
	if int(n) == len(s.nodes) {
		s.nodes = append(s.nodes, node{generation: min(int32(len(args)), 1) * s.generation})
	}
	return n
}

// intern returns the node of t, given those of its variables.
func (s *Solver) intern(t term.Term, variable func(term.Var) dag.Node) dag.Node {
	switch t := t.(type) {
	case term.Var:
		return variable(t)
	case *term.Compound:
		var room [8]dag.Node
		args := room[:0]
		for i := range t.Arity() {
			args = append(args, s.intern(t.Arg(i), variable))
		}
		return s.make(s.symbols.Of(t), args...)
	}
	return s.make(s.symbols.Of(t))
}

// itself is for terms whose variables are numbered as their nodes are.
func itself(v term.Var) dag.Node { return dag.Node(v) }

// term is the converse of intern with itself.
func (s *Solver) term(n dag.Node) term.Term {
	return s.table.Term(&s.symbols, n, func(x dag.Node) term.Term { return term.Var(x) })
}

func (s *Solver) literal(t term.Term, variable func(term.Var) dag.Node) Lit {
	t, negated := transform.AtomOf(t)
	l := s.atomOf(s.intern(t, variable))
	if a := &s.atoms[l.Var()]; a.kind == guard && s.table.Symbol(a.node) == dag.Rational {
		s.nodes[s.table.Args(a.node)[0]].rational, s.rationals = true, true
	}
	if negated {
		return l.Not()
	}
	return l
}

// relate returns the atom with a symbol and arguments.
func (s *Solver) relate(symbol dag.Symbol, args ...dag.Node) Lit {
	return s.atomOf(s.make(symbol, args...))
}

var testOf = [...]dag.Symbol{arithmetic.Integer: dag.Integer, arithmetic.Rational: dag.Rational}

// test returns the atom that says that n is a number of some kind.
func (s *Solver) test(n dag.Node, k arithmetic.Kind) Lit { return s.relate(testOf[k], n) }

// equate returns an equation between a and b, either way round.
func (s *Solver) equate(a, b dag.Node) Lit {
	if !s.table.IsVariable(a) || s.table.IsVariable(b) && b < a {
		a, b = b, a
	}
	if other := s.table.Find(dag.Equals, b, a); other != 0 {
		return s.atomOf(other)
	}
	return s.relate(dag.Equals, a, b)
}

func (s *Solver) atomOf(n dag.Node) Lit {
	if l := s.nodes[n].lit; l != True {
		return l
	}
	k := s.kindOf(n)
	l := s.newAtom(atom{node: n, kind: k})
	s.nodes[n].lit = l
	if k == guard {
		s.arithmetic.SetGuard(s.table.Args(n)[0], testedKind(s.table.Symbol(n)), l)
	}
	return l
}

func testedKind(test dag.Symbol) arithmetic.Kind {
	if test == dag.Integer {
		return arithmetic.Integer
	}
	return arithmetic.Rational
}

func (s *Solver) kindOf(n dag.Node) kind {
	switch symbol := s.table.Symbol(n); symbol {
	case dag.Equals:
		return equation
	case dag.Integer, dag.Rational:
		if s.table.IsVariable(s.table.Args(n)[0]) {
			return guard
		}
		return plain
	case dag.AtMost, dag.SameValue, dag.Before:
		if s.table.IsGround(n) {
			return plain
		}
		if symbol == dag.Before {
			return ordering
		}
		return comparison
	default:
		if s.isDefined(s.predicate(symbol), s.table.Args(n)) {
			return defined
		}
		return uninterpreted
	}
}

// prepare gives a literal that is used for the first time its meaning.
func (s *Solver) prepare(l Lit) {
	a := &s.atoms[l.Var()]
	first := !a.known
	a.known, s.generation = true, s.nodes[a.node].generation
	switch a.kind {
	case gate:
		s.prepareGate(l)
	case plain:
		if truth, decided := transform.Evaluate(s.term(a.node)); decided && truth {
			s.add(False, byTheory, l.Positive())
		} else if decided {
			s.add(False, byTheory, l.Positive().Not())
		} else {
			a.open = true
		}
	case equation:
		s.prepareEquation(l, first)
	case comparison:
		s.prepareComparison(l, first)
	case guard:
		s.prepareGuard(l, first)
	case ordering:
		s.prepareOrdering(l)
	case defined:
		if s.allowance.clauses > 0 {
			s.expand(l)
		}
	}
}

func (s *Solver) prepareGate(l Lit) {
	members := s.gates[s.atoms[l.Var()].index]
	if l.Negated() {
		s.add(l, byTheory, append(negations(members), l.Not())...)
		return
	}
	for i, member := range members {
		s.add(l, note(s, conjunct{l, i, len(members)}), l.Not(), member)
	}
}
