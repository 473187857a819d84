package tableau

import (
	"math"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
)

// The cost of an instance is the sum of those of its literals.
const (
	known      = 0
	implied    = 1 // a split shows at once that it holds
	unread     = 2 // it reads a cell that no fact does
	undecided  = 4
	witness    = 64 // see [Prover.eachProcess]
	impossible = math.MaxInt / 2

	// literalTime is the nanoseconds for finding the cost of a literal.
	literalTime = 50
)

// A candidate is an instance of a rule whose body would close the branch.
type candidate struct {
	rule   *rule // linearised
	denial *fact // of its head, or nil if that is the goal's
	values []*node
	cost   int
	lacks  int // the first literal that is not known
}

// A matcher looks for the cheapest candidate.
type matcher struct {
	*Prover
	candidate
	best candidate
	// defines says that the rule in hand gives the cells of a new array their values.
	// Nothing is known of such a cell before, so that is the first thing to do.
	defines bool
	work    int
}

func (p *Prover) choose() candidate {
	m := matcher{Prover: p, best: candidate{cost: impossible}}
	for _, f := range p.facts[call] {
		if f.negated {
			m.denied(f)
		}
	}
	for _, i := range p.covers {
		m.cube(i)
	}
	check(p.meter.Spend(m.work * literalTime))
	return m.best
}

func (m *matcher) cube(i int) {
	m.denial, m.defines = nil, false
	m.try(m.cubes[i], m.state.args)
}

func (m *matcher) denied(f *fact) {
	m.denial, m.defines = f, f.by == nil && slices.ContainsFunc(f.args, m.isNew)
	for _, r := range m.clauses(f.functor) {
		m.try(r, f.args)
	}
}

// isNew reports whether x is an array that a step has made.
func (p *Prover) isNew(x *node) bool {
	return slices.ContainsFunc(p.facts[test], func(f *fact) bool {
		_, isArray := p.layout.Elements[f.functor]
		return f.args[0] == x && isArray && !slices.Contains(p.parts, x)
	})
}

func (m *matcher) try(r *rule, args []*node) {
	if m.best.cost == known {
		return
	}
	m.rule = m.linearised(r)
	m.values = append(m.values[:0], make([]*node, m.rule.slots)...)
	if m.unifyAll(m.rule.head, m.values, args, nil) { // which binds nothing
		m.extend(0, known, -1)
	}
}

// extend goes on with the literals from i on. A cell that is unread leaves its variable without a value.
func (m *matcher) extend(i, cost, lacks int) {
	if m.defines && cost < impossible {
		cost = min(cost, implied)
	}
	if lacks >= 0 && cost >= m.best.cost || m.best.cost == known {
		return
	}
	if i == len(m.rule.body) {
		if lacks < 0 {
			cost = known
		}
		m.best = candidate{m.rule, m.denial, slices.Clone(m.values), cost, lacks}
		return
	}
	m.work++
	l, price := &m.rule.body[i], known
	switch {
	case l.kind == member && !l.negated && l.args[0].leaf(m.values) == nil:
		m.eachProcess(func(x *node, price int) {
			m.values[l.args[0].slot] = x
			m.extend(i+1, cost+price, lacks)
		})
		m.values[l.args[0].slot] = nil
		return
	case l.kind == read:
		m.values[l.args[2].slot] = nil
		if f := m.find(l, m.values, 2); f != nil {
			m.values[l.args[2].slot] = f.args[2]
		} else if price = unread; m.defines && m.isNew(l.args[0].leaf(m.values)) {
			return
		}
	default:
		price = m.price(l, m.values)
	}
	if lacks < 0 && price != known {
		lacks = i
	}
	m.extend(i+1, cost+price, lacks)
}

// eachProcess visits the processes with the cost of choosing each. One that the search itself
// has asked for costs much, and the later the more, or each could lead to another for ever.
func (p *Prover) eachProcess(visit func(x *node, price int)) {
	for _, x := range p.fixed {
		visit(x, known)
	}
	members := p.facts[member]
	for i, f := range members {
		switch {
		case p.fixed != nil || slices.ContainsFunc(members[:i], func(g *fact) bool { return same(f.args[0], g.args[0]) }):
		case f.isSupposed():
			visit(f.args[0], (i+1)*witness)
		default:
			visit(f.args[0], known)
		}
	}
}

// isSupposed reports whether f comes from a split.
func (f *fact) isSupposed() bool {
	return f.by != nil && (f.by.verb == split || f.by.facts[0].isSupposed())
}

// find returns a fact that has the atom of l, or its first n arguments, or nil.
func (p *Prover) find(l *literal, values []*node, n int) *fact {
	for _, f := range p.facts[l.kind] {
		if f.form == l.form && allFit(l.args[:n], values, f.args) {
			return f
		}
	}
	return nil
}

// price returns the cost of a literal. [Prover.justify] derives those that it calls known.
func (p *Prover) price(l *literal, values []*node) int {
	for i := range l.args {
		if l.args[i].args == nil && l.args[i].leaf(values) == nil {
			return undecided
		}
	}
	if f := p.find(l, values, len(l.args)); f != nil {
		return verdict(f.negated == l.negated)
	}
	if l.kind == call {
		return undecided
	}
	if l.kind == comparison {
		if p.solved && l.holds(func(i int) *node { return l.args[i].leaf(values) }) == l.negated {
			return impossible
		}
		return unread
	}
	a, b := l.args[0].leaf(values), l.args[len(l.args)-1].build(values, nil)
	switch l.kind {
	case member:
		return verdict(!l.negated && slices.Contains(p.fixed, a.resolved()))
	case order:
		if !l.negated && (same(a, b) || p.precedes(b, a)) {
			return impossible
		} else if p.precedes(a, b) {
			return verdict(!l.negated)
		}
	case equation:
		if same(a, b) || a.resolved().constant != nil && b.resolved().constant != nil {
			return verdict(same(a, b) != l.negated)
		} else if p.converse(a, b) != nil {
			return verdict(l.negated)
		}
		fallthrough
	case set:
		return p.priceOfRestriction(l, a, b)
	}
	return undecided
}

func verdict(holds bool) int {
	if holds {
		return known
	}
	return impossible
}

func (p *Prover) priceOfRestriction(l *literal, a, b *node) int {
	x, s, mask := restriction(l.form, l.negated, a, b)
	switch {
	case s == nil && l.negated: // terms differ unless something makes them equal
		return unread
	case s == nil:
		return undecided
	case p.domain(x, s).and(mask).empty():
		return impossible
	case !p.domain(x, s).without(mask).empty():
		return undecided
	case l.kind == equation && !l.negated: // it has to bind the variable
		return implied
	}
	return known
}

// converse returns the fact \+ b = a, or nil.
func (p *Prover) converse(a, b *node) *fact {
	for _, f := range p.facts[equation] {
		if f.negated && same(f.args[0], b) && same(f.args[1], a) {
			return f
		}
	}
	return nil
}

// pursue closes the branch by a candidate, or decides the first literal that it lacks.
func (p *Prover) pursue(c candidate) *step {
	if c.cost != known {
		l := &c.rule.body[c.lacks]
		if l.kind != read {
			return p.split(l, buildAll(l.args, c.values, nil))
		}
		args := buildAll(l.args[:2], c.values, nil)
		array := p.typedArray(args[0])
		lemma, form := p.total(array.functor)
		return p.unfold(derive(lemma, array).giving(form, args...))
	}
	head := derive(c.rule.source)
	for i := range c.rule.body {
		if l := &c.rule.body[i]; slices.Contains(c.rule.own, i) {
			head.premises = append(head.premises, p.justify(l, c.values))
		} else {
			link(l.args[0].leaf(c.values), l.args[1].build(c.values, nil))
		}
	}
	if c.denial == nil {
		return end(reach, head)
	}
	return end(clash, head.giving(c.denial.form, c.denial.args...), c.denial)
}

// justify returns a literal that is known as a fact.
func (p *Prover) justify(l *literal, values []*node) *fact {
	args := buildAll(l.args, values, nil)
	if f := p.find(l, values, len(l.args)); f != nil {
		for i, arg := range args {
			link(arg, f.args[i])
		}
		return f
	}
	a, b := args[0], args[len(args)-1]
	if l.kind == order {
		return p.chain(a, b)
	}
	if l.kind == equation && !l.negated {
		link(a, b)
		pin(a)
		return derive(p.clauses(terms.Equals)[0].source).giving(l.form, a, a)
	}
	if f := p.converse(a, b); l.kind == equation && f != nil {
		link(a, f.args[1])
		link(b, f.args[0])
		return derive(p.symmetric(), f)
	}
	pin(args...)
	x, s, _ := restriction(l.form, l.negated, a, b)
	goal := &fact{form: l.form, negated: l.negated, args: args}
	switch {
	case l.kind == member:
		return derive(p.membership(x.constant))
	case x.constant != nil && !l.negated:
		return p.listed(l.form, x)
	case x.constant != nil:
		return derive(p.byCases(clause(goal.general())))
	}
	return p.confine(x, s, goal)
}

// literal returns f as a term, given those of its arguments.
func (f *fact) literal(name func(*node) term.Term) term.Term {
	atom := term.Map(f.atom, func(v term.Var) term.Term { return name(f.args[v]) })
	if f.negated {
		return not(atom)
	}
	return atom
}
