package smt

import (
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/transform/golang/lower"
)

// A value is a ground term, as a node of a table whose variables are the numbers and the terms
// that the model leaves open. It is unknown if it needs a read, or the like, that the model lacks.
// Only a cell may have a part that is unknown.
type value = dag.Node

const unknown value = 0

// A model is what is worked out from the solver's, as it is asked for.
type model struct {
	stamp   int
	values  dag.Table
	leaves  []leaf // by value
	small   map[int64]value
	large   map[string]value
	truths  [2]value
	results map[value]*application // the relevant ones, by their operations and inputs
	atoms   map[value]bool         // the relevant ones, with their truth

	isWrong bool // in its arithmetic

	applied  []*application
	formulas []solver.Lit
	facts    []solver.Lit // of other predicates
}

type leaf struct {
	number   linear.Number
	isNumber bool
}

// An assignment gives the slots of a template nodes, and remembers the values of the others.
type assignment struct {
	frame  frame
	values []value // one more than each that has been worked out
}

// survey starts a model.
func (e *engine) survey() {
	m := &e.model
	m.stamp++
	if m.small == nil {
		m.small, m.large, m.results, m.atoms = map[int64]value{}, map[string]value{}, map[value]*application{}, map[value]bool{}
	}
	m.values.Clear()
	clear(m.small)
	clear(m.large)
	clear(m.results)
	clear(m.atoms)
	m.leaves, m.applied, m.formulas, m.facts = m.leaves[:0], m.applied[:0], m.formulas[:0], m.facts[:0]
	m.truths = [2]value{m.values.Make(e.table.Symbol(e.no)), m.values.Make(e.table.Symbol(e.yes))}
	e.work += 1000 + 10*len(e.host.Relevant())
	for _, l := range e.host.Relevant() {
		if l.Var() >= len(e.roles) {
			continue
		}
		switch r := e.roles[l.Var()]; {
		case r.application != nil:
			m.applied = append(m.applied, r.application)
		case r.atom == 0:
		case e.kindOf(r.atom) == lower.Formula:
			m.formulas = append(m.formulas, l)
		default:
			m.facts = append(m.facts, l)
		}
	}
}

func (e *engine) newLeaf(l leaf) value {
	v := e.values.NewVariable()
	e.leaves = append(e.leaves, make([]leaf, int(v)+1-len(e.leaves))...)
	e.leaves[v] = l
	return v
}

func (e *engine) numberValue(n linear.Number) value {
	e.work += 30
	if i, ok := n.Int64(); ok {
		v := e.small[i]
		if v == unknown {
			v = e.newLeaf(leaf{n, true})
			e.small[i] = v
		}
		return v
	}
	e.key = n.AppendKey(e.key[:0])
	v := e.large[string(e.key)]
	if v == unknown {
		v = e.newLeaf(leaf{n, true})
		e.large[string(e.key)] = v
	}
	return v
}

func (e *engine) truthValue(truth bool) value {
	if truth {
		return e.truths[1]
	}
	return e.truths[0]
}

// numberOf returns the value of an arithmetic expression.
func (e *engine) numberOf(s *assignment, n dag.Node) (linear.Number, bool) {
	symbol, args := e.table.Symbol(n), e.table.Args(n)
	if symbol < dag.Plus || symbol > dag.Times {
		if symbol != dag.Variable {
			return e.nodes[n].form.Const, e.nodes[n].integer
		}
		v := e.valueOf(s, n)
		if int(v) >= len(e.leaves) {
			return linear.Number{}, false
		}
		return e.leaves[v].number, e.leaves[v].isNumber
	}
	a, ok := e.numberOf(s, args[0])
	if !ok || symbol == dag.Negative {
		return a.Neg(), ok
	}
	b, ok := e.numberOf(s, args[1])
	switch symbol {
	case dag.Plus:
		return a.Add(b), ok
	case dag.Minus:
		return a.Sub(b), ok
	}
	return a.Mul(b), ok
}

// valueOf returns the value of a pattern under an assignment, or if that is nil of a node.
func (e *engine) valueOf(s *assignment, n dag.Node) value {
	e.work += 15
	i := e.info(n)
	switch {
	case s == nil || e.table.IsGround(n):
		if i.stamp != e.stamp {
			i.stamp, i.value = e.stamp, unknown // a search that was cut short may have left a cycle
			i.value = e.compute(nil, n)
		}
		return i.value
	case i.slot == 0:
		return e.compute(s, n)
	case s.frame[i.slot] != 0:
		return e.valueOf(nil, s.frame[i.slot])
	case s.values[i.slot] == 0:
		s.values[i.slot] = 1 + e.compute(s, n)
	}
	return s.values[i.slot] - 1
}

// build returns the value with a symbol and those of some nodes as its arguments.
func (e *engine) build(s *assignment, symbol dag.Symbol, nodes []dag.Node) value {
	e.work += 40
	var room [8]value
	args := room[:0]
	for _, n := range nodes {
		v := e.valueOf(s, n)
		if v == unknown && symbol != e.cell {
			return unknown
		}
		args = append(args, v)
	}
	return e.values.Make(symbol, args...)
}

func (e *engine) compute(s *assignment, n dag.Node) value {
	i := e.nodes[n]
	switch a := i.application; {
	case i.sum != 0 || i.integer && !e.table.IsVariable(n):
		if i.sum != 0 {
			n = i.sum
		}
		if number, ok := e.numberOf(s, n); ok {
			return e.numberValue(number)
		}
		return unknown
	case !e.table.IsVariable(n):
		if number, ok := linear.NumberOf(e.host.Symbols.Constant(e.table.Symbol(n))); ok {
			return e.numberValue(number)
		}
		return e.build(s, e.table.Symbol(n), e.table.Args(n))
	case a != nil && (e.isComputed(a) || !a.marked || !e.host.IsRelevant(a.marker)):
		return e.result(s, a, n)
	case s != nil:
		return unknown
	case i.boolean:
		l, ok := e.knownTruth(n)
		return e.truthValue(ok && e.host.IsTrue(l))
	}
	if number, ok := e.host.Number(n); ok || i.integer {
		return e.numberValue(number)
	}
	switch root, constructor := e.host.Class(n); {
	case constructor != 0:
		return e.valueOf(nil, constructor)
	case e.info(root).class != e.stamp:
		e.nodes[root].class, e.nodes[root].open = e.stamp, e.newLeaf(leaf{})
		fallthrough
	default:
		return e.nodes[root].open
	}
}

// knownTruth is like truth, if the solver has that literal.
func (e *engine) knownTruth(n dag.Node) (solver.Lit, bool) {
	atom := e.info(e.table.Find(dag.Equals, n, e.yes))
	return atom.lit, atom.hasLit
}

// isComputed reports whether the laws of an application make its results follow from its inputs' values.
func (e *engine) isComputed(a *application) bool {
	return a.Kind <= lower.Wrap && (a.Kind != lower.Divide || e.table.IsGround(a.in[1]))
}

// result works out one of an application's variables.
func (e *engine) result(s *assignment, a *application, n dag.Node) value {
	switch a.Kind {
	case lower.Truth:
		if l, ok := e.knownTruth(n); ok && (e.host.IsRelevant(l) || e.host.IsRelevant(l.Not())) {
			return e.truthValue(e.host.IsRelevant(l))
		}
		return e.test(s, a)
	case lower.Ite:
		return e.choose(s, a)
	case lower.Divide, lower.Wrap, lower.BitAnd:
		return e.calculate(s, a, n == a.leaves[0])
	case lower.Select:
		return e.partOf(e.read(a, e.valueOf(s, a.in[0]), e.valueOf(s, a.in[1])), a.out[0], n)
	}
	if known := e.results[e.build(s, a.symbol, a.in)]; known != nil {
		for i, leaf := range a.leaves {
			if leaf == n {
				return e.valueOf(nil, known.leaves[i])
			}
		}
	}
	return unknown
}

func (e *engine) choose(s *assignment, a *application) value {
	switch e.valueOf(s, a.in[0]) {
	case e.truths[1]:
		return e.valueOf(s, a.in[1])
	case e.truths[0]:
		return e.valueOf(s, a.in[2])
	}
	if v := e.valueOf(s, a.in[1]); v == e.valueOf(s, a.in[2]) {
		return v
	}
	return unknown
}

func (e *engine) calculate(s *assignment, a *application, first bool) value {
	x, ok := e.numberOf(s, a.in[0])
	y, alsoOK := e.numberOf(s, a.in[len(a.in)-1])
	var one, other linear.Number
	switch {
	case !ok || !alsoOK:
		return unknown
	case a.Kind == lower.BitAnd:
		one = bitAnd(x, y)
	case a.Kind == lower.Wrap && x.Cmp(a.least) >= 0 && x.Cmp(a.greatest) <= 0:
		one = x
	case a.Kind == lower.Wrap:
		other = x.Sub(a.least).Div(a.size).Floor()
		one = x.Sub(other.Mul(a.size))
	case y.Sign() > 0:
		one, other = x.Div(y).Floor(), x.Mod(y)
	default:
		other = x
	}
	if first {
		return e.numberValue(one)
	}
	return e.numberValue(other)
}

func bitAnd(x, y linear.Number) linear.Number {
	r := x.Floor().Rat()
	r.Num().And(r.Num(), y.Floor().Rat().Num())
	return linear.FromRat(r)
}

// read returns what an array has at an index.
func (e *engine) read(a *application, array, index value) value {
	for ; array != unknown && index != unknown; array = e.values.Args(array)[0] {
		e.work += 10
		switch args := e.values.Args(array); e.values.Symbol(array) {
		case e.constant:
			return args[0]
		case e.cell:
			if args[1] == index {
				return args[2]
			}
			if args[1] == unknown || a.keyed {
				return unknown
			}
		default:
			if known := e.results[e.values.Find(a.symbol, array, index)]; known != nil {
				return e.valueOf(nil, known.out[0])
			}
			return unknown
		}
	}
	return unknown
}

// partOf returns the part of a value that stands where a variable does in a pattern.
func (e *engine) partOf(v value, pattern, n dag.Node) value {
	if pattern == n || v == unknown {
		return v
	}
	if e.table.IsVariable(pattern) || e.table.Symbol(pattern) != e.values.Symbol(v) {
		return unknown
	}
	for i, arg := range e.table.Args(pattern) {
		if part := e.partOf(e.values.Args(v)[i], arg, n); part != unknown {
			return part
		}
	}
	return unknown
}

func (e *engine) test(s *assignment, a *application) value {
	if a.predicate != nil {
		return e.negateIf(e.atomValue(s, e.host.Symbols.Of(a.predicate), a.in), a.negated[0])
	}
	all := e.truths[1]
	for i, n := range a.in {
		switch e.negateIf(e.valueOf(s, n), a.negated[i]) {
		case e.truths[0]:
			return e.truths[0]
		case unknown:
			all = unknown
		}
	}
	return all
}

func (e *engine) negateIf(v value, negated bool) value {
	if v == unknown || !negated {
		return v
	}
	return e.truthValue(v != e.truths[1])
}

// atomValue returns the truth of the atom with a symbol and arguments.
func (e *engine) atomValue(s *assignment, symbol dag.Symbol, args []dag.Node) value {
	switch symbol {
	case dag.Integer, e.boolean:
		return e.truths[1]
	case dag.Equals:
		if a, b := e.valueOf(s, args[0]), e.valueOf(s, args[1]); a != unknown && b != unknown {
			return e.truthValue(a == b)
		}
	case dag.AtMost, dag.SameValue:
		a, ok := e.numberOf(s, args[0])
		if b, alsoOK := e.numberOf(s, args[1]); ok && alsoOK {
			return e.truthValue(a.Equal(b) || symbol == dag.AtMost && a.Cmp(b) < 0)
		}
	default:
		if truth, known := e.atoms[e.build(s, symbol, args)]; known {
			return e.truthValue(truth)
		}
	}
	return unknown
}
