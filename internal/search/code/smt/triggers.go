package smt

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/transform/golang/lower"
)

// This file finds instances of the false formulas. A trigger is a part of a formula's body that
// has a free variable. It is matched with the relevant terms by their values in the model, and a sum
// in it is solved for its variable. A read matches the indices that are read or written in any array
// made from the same one.

type triggerKind uint8

const (
	byRead       triggerKind = iota
	byCall                   // of a function or a predicate
	byArithmetic             // of a division or a bitwise and
	byEquation               // of terms
	byBound                  // a comparison
)

type trigger struct {
	kind     triggerKind
	symbol   dag.Symbol
	patterns []dag.Node
	mask     uint64
}

func (e *engine) findTriggers(t *template) {
	add := func(kind triggerKind, symbol dag.Symbol, patterns ...dag.Node) {
		var mask uint64
		for _, p := range patterns {
			mask |= e.nodes[p].mask
		}
		if kind <= byCall {
			t.read |= mask
		}
		if mask != 0 {
			t.triggers = append(t.triggers, trigger{kind, symbol, patterns, mask})
		}
	}
	addAtom := func(symbol dag.Symbol, args []dag.Node) {
		switch {
		case symbol == dag.AtMost || symbol == dag.SameValue:
			add(byBound, symbol, args...)
		case symbol == dag.Equals && !e.nodes[args[0]].boolean:
			add(byEquation, symbol, args[0], args[1])
			add(byEquation, symbol, args[1], args[0])
		case symbol > dag.Times && symbol != e.boolean:
			add(byCall, symbol, args...)
		}
	}
	for _, l := range t.body {
		switch a := l.application; {
		case l.defines != 0:
		case a == nil:
			addAtom(e.table.Symbol(l.atom), e.table.Args(l.atom))
		case a.Kind == lower.Select:
			add(byRead, a.symbol, a.in...)
		case a.Kind == lower.Apply:
			add(byCall, a.symbol, a.in...)
		case a.Kind == lower.Divide || a.Kind == lower.BitAnd:
			add(byArithmetic, a.symbol, a.in...)
		case a.predicate != nil:
			addAtom(e.host.Symbols.Of(a.predicate), a.in)
		}
	}
	slices.SortStableFunc(t.triggers, func(a, b trigger) int { return bits.OnesCount64(b.mask) - bits.OnesCount64(a.mask) })
}

// A target is what a trigger is matched with.
type target struct {
	args       []dag.Node
	source     solver.Lit
	generation int32
}

// A family is a function or a predicate, or the arrays of one sort that are made from one.
type family struct {
	symbol dag.Symbol
	base   value
}

// A matcher finds the instances of one formula after another.
type matcher struct {
	*engine
	targets map[family][]target
	limit   int32 // on the generation of the targets; a guess needs older ones
	bounds  bool

	formula  solver.Lit
	template *template
	assignment
	bound   uint64
	sources []solver.Lit
	age     int32
	found   int
	seen    map[string]int32 // the least age at which the free variables have had some values

	broken, guesses []instance
	err             error
}

// maxMatches bounds the matches of one formula in one model.
const maxMatches = 20_000

// findInstances returns those that the model breaks, and those that it does not decide.
func (e *engine) findInstances(limit int32, bounds bool) (broken, guesses []instance, err error) {
	m := &matcher{engine: e, limit: limit, bounds: bounds, seen: map[string]int32{}}
	for _, l := range e.formulas {
		if !l.Negated() || m.err != nil {
			continue
		}
		if m.targets == nil {
			m.collect()
		}
		atom := e.roles[l.Var()].atom
		t := e.formulaOf(atom)
		m.formula, m.template, m.found, m.age = l, t, 0, e.nodes[atom].generation
		m.assignment = assignment{t.frame(), make([]value, len(t.slots)+1)}
		clear(m.seen)
		if e.bind(m.frame, t.params, e.table.Args(atom)) && len(t.free) < 64 {
			m.search()
		}
	}
	if m.err == nil {
		m.err = e.spend()
	}
	return m.broken, m.guesses, m.err
}

// collect lists the targets, the oldest first.
func (m *matcher) collect() {
	m.targets = map[family][]target{}
	type key struct {
		family
		index value
	}
	places, written := map[key]int{}, map[dag.Node]bool{}
	addIndex := func(f family, index dag.Node, source solver.Lit) {
		m.work += 120
		t, k := target{[]dag.Node{index}, source, m.engine.age(index)}, key{f, m.valueOf(nil, index)}
		if at, known := places[k]; !known {
			places[k], m.targets[f] = len(m.targets[f]), append(m.targets[f], t)
		} else if t.generation < m.targets[f][at].generation {
			m.targets[f][at] = t
		}
	}
	for _, a := range m.applied {
		if a.Kind == lower.Select {
			addIndex(family{a.symbol, m.baseOf(nil, a.in[0])}, a.in[1], a.marker)
		} else {
			f := family{symbol: a.symbol}
			m.targets[f] = append(m.targets[f], target{a.in, a.marker, a.generation})
		}
	}
	for _, l := range slices.Concat(m.facts, m.formulas) {
		atom := m.roles[l.Var()].atom
		f := family{symbol: m.table.Symbol(atom)}
		m.targets[f] = append(m.targets[f], target{m.table.Args(atom), l, m.nodes[atom].generation})
		if o := m.nodes[atom].opening; o != nil && !l.Negated() {
			for _, n := range o.frame {
				if n != 0 && m.nodes[n].integer && m.nodes[n].opening == o {
					f := family{symbol: dag.Integer}
					m.targets[f] = append(m.targets[f], target{[]dag.Node{n}, l, m.nodes[n].generation})
				}
			}
		}
		if m.kindOf(atom) != lower.Formula || !l.Negated() {
			continue
		}
		// What a quantifier says of a cell that was written may matter though nothing reads it.
		t := m.formulaOf(atom)
		frame := t.frame()
		if !m.bind(frame, t.params, m.table.Args(atom)) {
			continue
		}
		for _, trigger := range t.triggers {
			if array := frame[m.nodes[trigger.patterns[0]].slot]; trigger.kind == byRead && array != 0 {
				f := family{trigger.symbol, m.baseOf(nil, array)}
				for c := m.structure(array); m.table.Symbol(c) == m.cell && !written[c]; c = m.structure(m.table.Args(c)[0]) {
					written[c] = true
					addIndex(f, m.table.Args(c)[1], solver.True)
				}
			}
		}
	}
	for _, targets := range m.targets {
		slices.SortStableFunc(targets, func(a, b target) int { return int(a.generation - b.generation) })
	}
}

// baseOf returns the value of the array from which one is made by writing.
func (e *engine) baseOf(s *assignment, array dag.Node) value {
	if s != nil && e.nodes[array].slot != 0 && s.frame[e.nodes[array].slot] != 0 {
		s, array = nil, s.frame[e.nodes[array].slot]
	}
	if s == nil {
		for array = e.structure(array); e.table.Symbol(array) == e.cell; {
			e.work += 20
			array = e.structure(e.table.Args(array)[0])
		}
	}
	v := e.valueOf(s, array)
	for v != unknown && e.values.Symbol(v) == e.cell {
		v = e.values.Args(v)[0]
	}
	return v
}

// structure returns a node that the model makes equal to n, and that is no variable if it can be.
func (e *engine) structure(n dag.Node) dag.Node {
	for a := e.nodes[n].application; a != nil && a.Kind == lower.Ite; a = e.nodes[n].application {
		n = a.in[1]
		if e.valueOf(nil, a.in[0]) == e.truths[0] {
			n = a.in[2]
		}
	}
	if _, c := e.host.Class(n); c != 0 && e.info(c).own {
		return c
	}
	return n
}

// search binds the free variables that are left.
func (m *matcher) search() {
	if m.work > 100_000 && m.err == nil {
		m.err = m.spend()
	}
	free := m.template.free
	switch {
	case m.found > maxMatches || m.err != nil:
		return
	case m.isRepeated():
		return
	}
	switch truth := m.check(); {
	case truth == m.truths[0]:
		return
	case m.bound == 1<<len(free)-1:
		m.finish(truth)
		return
	}
	for i := range free {
		if bit := uint64(1) << i; m.template.read&^m.bound&bit != 0 && m.tryTriggers(bit, m.bounds) {
			return
		}
	}
	// A variable that no read or call has is tried at the ends of its range, and at the witnesses of other quantifiers.
	for i, x := range free {
		bit := uint64(1) << i
		switch {
		case m.bound&bit != 0:
			continue
		case m.nodes[x].boolean:
			m.set(x, m.yes, m.search)
			m.set(x, m.no, m.search)
		case m.template.read&bit != 0 && !m.bounds:
			continue
		case !m.tryTriggers(bit, true):
			m.set(x, m.zero, m.search)
		}
		return
	}
}

// tryTriggers goes on with each value that some trigger gives a variable, and reports whether there was one.
func (m *matcher) tryTriggers(bit uint64, bounds bool) (matched bool) {
	next := func() {
		if m.bound&bit != 0 {
			matched = true
			m.search()
		}
	}
	if free := m.template.free[bits.TrailingZeros64(bit)]; bounds && m.nodes[free].integer {
		m.matchTargets([]dag.Node{free}, m.targets[family{symbol: dag.Integer}], next)
	}
	for _, t := range m.template.triggers {
		if t.mask&bit == 0 {
			continue
		}
		switch first := t.patterns[0]; t.kind {
		case byRead:
			if m.isClosed(first) {
				m.matchTargets(t.patterns[1:], m.targets[family{t.symbol, m.baseOf(&m.assignment, first)}], next)
			}
		case byCall, byArithmetic:
			m.matchTargets(t.patterns, m.targets[family{symbol: t.symbol}], next)
		case byEquation:
			if m.isClosed(t.patterns[1]) {
				m.match(first, m.instance(t.patterns[1]), next)
			}
		case byBound:
			if !bounds && (t.symbol != dag.SameValue || !m.isCondition(t)) {
				continue
			}
			form := m.form(first).Sub(m.form(t.patterns[1]))
			m.solve(form, linear.Expr{}, next)
			if bounds {
				m.solve(form, linear.Constant(linear.Int(1)), next)
			}
		}
	}
	return matched
}

// isCondition reports whether a trigger is a literal of the body.
func (m *matcher) isCondition(t trigger) bool {
	atom := m.table.Find(t.symbol, t.patterns...)
	return slices.Contains(m.template.body, literal{atom: atom})
}

func (m *matcher) isClosed(pattern dag.Node) bool { return m.nodes[pattern].mask&^m.bound == 0 }

// instance returns the node of a closed pattern.
func (m *matcher) instance(pattern dag.Node) dag.Node {
	if n := m.frame[m.nodes[pattern].slot]; n != 0 {
		return n
	}
	m.generation = m.age
	return m.substitute(slices.Clone(m.frame), pattern)
}

func (m *matcher) matchTargets(patterns []dag.Node, targets []target, next func()) {
	age := m.age
	for _, t := range targets {
		if t.generation > m.limit {
			break
		}
		m.age, m.sources = max(age, t.generation), append(m.sources, t.source)
		m.matchAll(patterns, t.args, next)
		m.sources = m.sources[:len(m.sources)-1]
	}
	m.age = age
}

func (m *matcher) matchAll(patterns, nodes []dag.Node, next func()) {
	// What is closed costs least.
	for i, p := range patterns {
		if m.isClosed(p) && !m.agree(p, nodes[i]) {
			return
		}
	}
	var from func(i int)
	from = func(i int) {
		for i < len(patterns) && m.nodes[patterns[i]].mask == 0 {
			i++
		}
		if i == len(patterns) {
			next()
		} else {
			m.match(patterns[i], nodes[i], func() { from(i + 1) })
		}
	}
	from(0)
}

func (m *matcher) agree(pattern, n dag.Node) bool {
	v := m.valueOf(&m.assignment, pattern)
	return v != unknown && v == m.valueOf(nil, n)
}

// match goes on with each way to give a pattern the value of a node. It passes over a part that it cannot solve.
func (m *matcher) match(pattern, n dag.Node, next func()) {
	m.work += 60
	switch i := m.nodes[pattern]; {
	case m.isClosed(pattern):
		if m.agree(pattern, n) {
			next()
		}
	case i.slot == 0:
		if c := m.structure(n); m.table.Symbol(c) == m.table.Symbol(pattern) {
			m.matchAll(m.table.Args(pattern), m.table.Args(c), next)
		}
	case i.integer && !m.nodes[n].integer, i.boolean && !m.nodes[n].boolean:
	case i.sum != 0:
		m.solve(i.form, m.form(n), next)
	case i.application == nil:
		m.set(pattern, n, next)
	case i.application.Kind == lower.Wrap, i.application.Kind == lower.Divide && pattern == i.application.leaves[1]:
		m.match(i.application.in[0], n, next)
	case i.application.Kind == lower.Ite:
		m.match(i.application.in[1], n, next)
		m.match(i.application.in[2], n, next)
	default:
		next()
	}
}

func (m *matcher) set(free, n dag.Node, next func()) {
	i := m.nodes[free]
	m.frame[i.slot], m.bound = n, m.bound|i.mask
	clear(m.assignment.values)
	next()
	m.frame[i.slot], m.bound = 0, m.bound&^i.mask
	clear(m.assignment.values)
}

// solve matches a form of a template with one of the graph, if only one of its terms is open.
func (m *matcher) solve(pattern, rest linear.Expr, next func()) {
	var open []linear.Term
	rest = rest.Plus(pattern.Const.Neg())
	for _, t := range pattern.Terms {
		if m.isClosed(dag.Node(t.Var)) {
			rest = rest.AddScaled(t.Times.Neg(), m.form(m.instance(dag.Node(t.Var))))
		} else {
			open = append(open, t)
		}
	}
	if len(open) != 1 || !m.table.IsVariable(dag.Node(open[0].Var)) {
		next()
		return
	}
	m.generation = m.age
	if n := m.quotient(rest, open[0].Times); n != 0 {
		m.match(dag.Node(open[0].Var), n, next)
	}
}

// check returns the truth of the body, as far as the variables that are bound decide it.
func (m *matcher) check() value {
	truth := m.truths[1]
	for _, l := range m.template.body {
		if l.application != nil || l.defines != 0 {
			continue
		}
		switch m.negateIf(m.atomValue(&m.assignment, m.table.Symbol(l.atom), m.table.Args(l.atom)), l.negated) {
		case m.truths[0]:
			return m.truths[0]
		case unknown:
			truth = unknown
		}
	}
	return truth
}

// isRepeated reports whether the same variables have been bound to the same values before.
func (m *matcher) isRepeated() bool {
	m.found++
	m.work += 100
	var room [32]byte
	key := room[:0]
	for _, free := range m.template.free {
		n := m.frame[m.nodes[free].slot]
		if n != 0 && m.valueOf(nil, n) != unknown {
			n = -m.valueOf(nil, n)
		}
		key = binary.AppendVarint(key, int64(n))
	}
	if age, seen := m.seen[string(key)]; seen && age <= m.age {
		return true
	}
	m.seen[string(key)] = m.age
	return false
}

// finish keeps an instance that the model does not meet.
func (m *matcher) finish(truth value) {
	if marker, known := m.findLemma(m.instanceKey(m.roles[m.formula.Var()].atom, m.frame)); known && m.host.IsRelevant(marker) {
		return
	}
	in := instance{m.formula, slices.Clone(m.frame), slices.Clone(m.sources), m.age + min(1, int32(len(m.template.free)))}
	switch {
	case truth != unknown || len(m.template.free) == 0:
		m.broken = append(m.broken, in)
	case m.age < m.limit:
		m.guesses = append(m.guesses, in)
	}
}
