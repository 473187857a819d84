package solver

import (
	"slices"
	"strconv"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/internal/solver/internal/arithmetic"
)

// The model is worked out from the theories as it is asked for. A class with no constructor
// and no number is an atom that occurs nowhere else. An uninterpreted atom is true only if a
// relevant one with the same values is.
type model struct {
	stamp int  // counts the models
	doubt bool // some relevant literal may be false

	survey survey
	merged []dag.Node // at least one of each class that has several members
	memos  []memo     // by node

	values    dag.Table
	leaves    []leaf                     // by value
	byKey     map[string]value           // the numbers
	trials    map[dag.Node]linear.Number // of numerals that have no meaning yet
	corrected map[term.Var]linear.Number // by node: the numbers, if the simplex has a product wrong

	isIndexed bool
	indexed   []*predicate // those that have relevant literals
	bindings  bindings     // scratch
	arrayModel
}

// A value is a ground term, as a node of its own table, whose variables are the numbers and the new atoms.
type value = dag.Node

type leaf struct {
	number   linear.Number
	isNumber bool
	class    dag.Node // of a new atom
	lit      Lit      // a relevant literal whose atom has this value, or True

	evaluated, truth bool // of a defined atom that has none
}

// A memo is on the root of a class, and holds for the model with its stamp.
type memo struct {
	stamp             int
	value             value
	entered, left     bool // by the occurs check
	numbersAreChecked bool
	array             int32 // one more than its place among the arrays
	valuing           bool  // the work on its value as an array has begun
}

func (s *Solver) newModel() {
	s.stamp++
	s.values.Clear()
	s.leaves, s.corrected, s.doubt, s.isIndexed = s.leaves[:0], nil, false, false
	clear(s.byKey)
	clear(s.trials)
	for _, p := range s.indexed {
		p.relevant = [2][]Lit{p.relevant[0][:0], p.relevant[1][:0]}
	}
	s.indexed = s.indexed[:0]
	s.arrayModel = arrayModel{arrays: s.arrays[:0], links: s.links[:0], families: s.families[:0]}
}

func (s *Solver) memo(n dag.Node) *memo {
	if missing := s.table.Len() - len(s.memos); missing > 0 {
		s.memos = append(s.memos, make([]memo, missing)...)
	}
	m := &s.memos[s.classes.Root(n)]
	if m.stamp != s.stamp {
		*m = memo{stamp: s.stamp}
	}
	return m
}

// anchor returns the member of n's class that gives it its value: a constructor term, or else
// a variable that is a number. It returns 0 if there is none.
func (s *Solver) anchor(n dag.Node) dag.Node {
	if c := s.classes.Constructor(n); c != 0 {
		return c
	}
	for _, k := range kinds {
		for root, m := s.classes.Root(n), s.classes.Root(n); ; {
			if s.arithmetic.Is(m, k) {
				return m
			}
			if m = s.classes.Next(m); m == root {
				break
			}
		}
	}
	return 0
}

// numberOf returns the value of a variable that a guard makes a number.
func (s *Solver) numberOf(x dag.Node) linear.Number {
	if n, ok := s.corrected[term.Var(x)]; ok {
		return n
	}
	return s.arithmetic.Value(x)
}

// number returns the value of n, if that is a number.
func (s *Solver) number(n dag.Node) (linear.Number, bool) {
	switch anchor := s.anchor(n); {
	case anchor == 0:
		trial, ok := s.trials[n]
		return trial, ok
	case s.table.IsVariable(anchor):
		return s.numberOf(anchor), true
	default:
		return s.constant(anchor)
	}
}

// evaluate returns the value of n as an expression.
func (s *Solver) evaluate(n dag.Node) (linear.Number, bool) {
	s.work += 20
	if s.table.IsVariable(n) && s.arithmetic.Is(n, arithmetic.Rational) {
		return s.numberOf(n), true
	}
	c := s.classes.Constructor(n)
	if c == 0 || len(s.table.Args(c)) == 0 {
		return s.number(n)
	}
	return operate(s.table.Symbol(c), s.table.Args(c), s.evaluate)
}

// operate applies an operator to the values of its arguments.
func operate(operator dag.Symbol, args []dag.Node, evaluate func(dag.Node) (linear.Number, bool)) (linear.Number, bool) {
	if operator < dag.Plus || operator > dag.Times {
		return linear.Number{}, false
	}
	a, ok := evaluate(args[0])
	if !ok || operator == dag.Negative {
		return a.Neg(), ok
	}
	b, ok := evaluate(args[1])
	switch operator {
	case dag.Plus:
		return a.Add(b), ok
	case dag.Minus:
		return a.Sub(b), ok
	default:
		return a.Mul(b), ok
	}
}

// compare decides =< or =:=.
func compare(relation dag.Symbol, args []dag.Node, evaluate func(dag.Node) (linear.Number, bool)) bool {
	a, isExpression := evaluate(args[0])
	b, isAlsoExpression := evaluate(args[1])
	return isExpression && isAlsoExpression && (a.Equal(b) || relation == dag.AtMost && a.Cmp(b) < 0)
}

func (s *Solver) leaf(v value) *leaf {
	if missing := s.values.Len() - len(s.leaves); missing > 0 {
		s.leaves = append(s.leaves, make([]leaf, missing)...)
	}
	return &s.leaves[v]
}

func (s *Solver) numberValue(n linear.Number) value {
	s.key = n.AppendKey(s.key[:0])
	v, known := s.byKey[string(s.key)]
	if !known {
		if s.byKey == nil {
			s.byKey = map[string]value{}
		}
		v = s.values.NewVariable()
		s.byKey[string(s.key)], *s.leaf(v) = v, leaf{number: n, isNumber: true}
	}
	return v
}

func (s *Solver) value(n dag.Node) value {
	if v := s.memo(n).value; v != 0 {
		return v
	}
	s.work += 80
	var v value
	if number, ok := s.number(n); ok {
		v = s.numberValue(number)
	} else if c := s.classes.Constructor(n); c != 0 {
		var room [8]value
		args := room[:0]
		for _, arg := range s.table.Args(c) {
			args = append(args, s.value(arg))
		}
		v = s.values.Make(s.table.Symbol(c), args...)
	} else if a := s.arrayOf(n); a >= 0 {
		v = s.arrayValue(a)
	} else {
		v = s.values.NewVariable()
		s.leaf(v).class = s.classes.Root(n)
	}
	s.memo(n).value = v
	return v
}

// areEqual reports whether a and b have the same value, mostly without working that out.
func (s *Solver) areEqual(a, b dag.Node) bool {
	if s.classes.Root(a) == s.classes.Root(b) {
		return true
	}
	x, isNumber := s.number(a)
	y, isAlsoNumber := s.number(b)
	if isNumber || isAlsoNumber {
		return isNumber && isAlsoNumber && x.Equal(y)
	}
	c, d := s.classes.Constructor(a), s.classes.Constructor(b)
	if c == 0 || d == 0 {
		return (c != 0 || s.arrayOf(a) >= 0) && (d != 0 || s.arrayOf(b) >= 0) && s.value(a) == s.value(b)
	}
	return s.table.Symbol(c) == s.table.Symbol(d) && s.value(a) == s.value(b)
}

func (s *Solver) evaluateValue(v value) (linear.Number, bool) {
	if s.values.IsVariable(v) {
		return s.leaf(v).number, s.leaf(v).isNumber
	}
	return operate(s.values.Symbol(v), s.values.Args(v), s.evaluateValue)
}

func (s *Solver) ground(v value) term.Term {
	return s.values.Term(&s.symbols, v, func(v value) term.Term {
		if leaf := s.leaf(v); leaf.isNumber {
			return leaf.number.Term()
		}
		return term.Atom("$any" + strconv.Itoa(int(s.leaf(v).class)))
	})
}

// givenHolds decides an equation or a given atom by the values of its arguments.
func (s *Solver) givenHolds(symbol dag.Symbol, args []value) bool {
	switch symbol {
	case dag.Equals:
		return args[0] == args[1]
	case dag.Before:
		return term.Compare(s.ground(args[0]), s.ground(args[1])) < 0
	case dag.Integer, dag.Rational:
		leaf := s.leaf(args[0])
		return leaf.isNumber && (symbol == dag.Rational || leaf.number.IsInt())
	}
	return compare(symbol, args, s.evaluateValue)
}

func isGiven(symbol dag.Symbol) bool { return dag.Equals <= symbol && symbol <= dag.Rational }

// index lists the relevant literals of the predicates, and notes their values.
func (s *Solver) index() {
	if s.isIndexed {
		return
	}
	s.isIndexed = true
	for _, l := range s.sat.Relevant() {
		a := &s.atoms[l.Var()]
		if a.kind != defined && a.kind != uninterpreted {
			continue
		}
		if first := s.leaf(s.value(a.node)); first.lit == True || first.lit.Negated() && !l.Negated() {
			first.lit = l
		}
		p := s.predicates[s.table.Symbol(a.node)]
		if len(p.relevant[0])+len(p.relevant[1]) == 0 {
			s.indexed = append(s.indexed, p)
		}
		p.relevant[l&1] = append(p.relevant[l&1], l)
	}
}

// Holds reports whether l is true in the model. It may have been made after the check.
// For a defined atom whose local variables it cannot find, it says false.
func (s *Solver) Holds(l Lit) bool {
	atom := l.Positive()
	switch a := &s.atoms[l.Var()]; a.kind {
	case constant, proposition:
		return s.sat.IsRelevant(atom) != l.Negated()
	case gate:
		if s.sat.IsRelevant(l) || s.sat.IsRelevant(l.Not()) {
			return s.sat.IsRelevant(l)
		}
		return slices.ContainsFunc(s.gates[a.index], func(member Lit) bool { return !s.Holds(member) }) == l.Negated()
	case equation:
		return s.areEqual(s.table.Sides(a.node)) != l.Negated()
	case comparison:
		return compare(s.table.Symbol(a.node), s.table.Args(a.node), s.evaluate) != l.Negated()
	case defined, uninterpreted:
		s.index()
		return s.newMatcher().atomHolds(a.node) != l.Negated()
	default:
		return s.givenHolds(s.table.Symbol(a.node), s.values.Args(s.value(a.node))) != l.Negated()
	}
}

// Value returns the ground instance of t in the model. A variable that need be nothing in
// particular is an atom whose name starts with $any.
func (s *Solver) Value(t term.Term) term.Term {
	return term.Map(t, func(v term.Var) term.Term {
		if n, ok := s.Number(v); ok {
			return n.Term()
		}
		return s.ground(s.value(s.variable(v)))
	})
}

// Number returns the value of a variable in the model, if that is a number.
func (s *Solver) Number(v term.Var) (linear.Number, bool) { return s.number(s.variable(v)) }
