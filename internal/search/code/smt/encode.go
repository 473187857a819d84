package smt

import (
	"slices"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/transform/golang/lower"
)

// This file tells the solver of the graph, a node at a time and only when a literal comes to it.
// A node is exposed once it is in one of the solver's atoms. Its marker is relevant while its value
// matters, and owns the laws that give that value. So a query pays little for the nodes of others.

// A role is what the search must see to while a literal is relevant: an application, or an atom of a predicate.
type role struct {
	application *application
	atom        dag.Node
}

func (e *engine) setRole(l solver.Lit, r role) {
	if missing := l.Var() + 1 - len(e.roles); missing > 0 {
		e.roles = append(e.roles, make([]role, missing)...)
	}
	e.roles[l.Var()] = r
}

func signed(l solver.Lit, negated bool) solver.Lit {
	if negated {
		return l.Not()
	}
	return l
}

func constantLit(truth bool) solver.Lit { return signed(solver.True, !truth) }

// truth returns the literal that says that a Boolean is true.
func (e *engine) truth(n dag.Node) solver.Lit { return e.lit(e.make(dag.Equals, n, e.yes)) }

func (e *engine) lit(atom dag.Node) solver.Lit {
	i := e.nodes[atom]
	switch {
	case i.hasLit:
	case atom == e.no:
		return solver.False
	case e.proving:
		i.lit, i.hasLit = e.host.Atom(atom), true
		e.describe(atom, i.lit)
	default:
		i.lit, i.hasLit = e.simplified(atom), true
	}
	return i.lit
}

// plain returns the literal of an atom, which it does not simplify.
func (e *engine) plain(atom dag.Node) solver.Lit {
	i := e.nodes[atom]
	if !i.hasLit {
		i.lit, i.hasLit = e.host.Atom(atom), true
		e.describe(atom, i.lit)
	}
	return i.lit
}

// describe adds what an atom of the solver's needs.
func (e *engine) describe(atom dag.Node, l solver.Lit) {
	e.work += 300
	symbol, args := e.table.Symbol(atom), e.table.Args(atom)
	switch {
	case symbol == dag.Equals && args[1] == e.yes && e.nodes[args[0]].boolean:
		e.describeBoolean(args[0], l)
		return
	case symbol == dag.Integer || symbol == e.boolean:
		e.expose(args[0])
		return
	case symbol == dag.Equals:
		e.decompose(l, args[0], args[1])
	case symbol > dag.Times:
		e.setRole(l, role{atom: atom})
	}
	for _, arg := range args {
		if e.kindOf(atom) != lower.Formula {
			e.expose(arg)
		}
		e.need(l, arg)
		e.need(l.Not(), arg)
	}
	if apply := e.applies[e.meaning(symbol).definition]; apply != nil {
		e.addLaw(l, apply.calls[0], args...)
		e.addLaw(l.Not(), apply.calls[1], args...)
	}
}

// describeBoolean adds what makes l, which says that n is true, agree with n's definition.
func (e *engine) describeBoolean(n dag.Node, l solver.Lit) {
	switch a := e.nodes[n].application; {
	case a == nil:
	case a.Kind == lower.Truth:
		for i, law := range a.laws {
			e.addLaw(signed(l, i == 0), law, a.in...)
		}
	default:
		e.host.Need(l, e.activate(a))
		e.host.Need(l.Not(), e.activate(a))
	}
}

// decompose adds that the parts of equal terms are equal. Arithmetic then hears of it at once.
func (e *engine) decompose(l solver.Lit, a, b dag.Node) {
	symbol := e.table.Symbol(a)
	if symbol == dag.Variable || symbol != e.table.Symbol(b) || symbol == e.cell {
		return
	}
	for i, x := range e.table.Args(a) {
		if y := e.table.Args(b)[i]; x != y {
			e.host.Add(l, e.lit(e.make(dag.Equals, x, y)), []solver.Lit{l}, nil)
		}
	}
}

// simplified returns a literal that says the same as an atom, where no proof is wanted.
func (e *engine) simplified(atom dag.Node) solver.Lit {
	switch symbol, args := e.table.Symbol(atom), e.table.Args(atom); {
	case symbol == dag.Equals:
		return e.equation(atom, args[0], args[1])
	case symbol == dag.AtMost || symbol == dag.SameValue:
		return e.comparison(symbol, e.form(args[0]).Sub(e.form(args[1])))
	case symbol == dag.Integer && e.nodes[args[0]].integer, symbol == e.boolean && e.nodes[args[0]].boolean:
		return solver.True
	case e.kindOf(atom) == lower.Formula:
		l := e.host.Fresh()
		e.describe(atom, l)
		return l
	}
	return e.plain(atom)
}

// comparison returns the literal that compares a form with 0.
func (e *engine) comparison(relation dag.Symbol, form linear.Expr) solver.Lit {
	negated := false
	switch {
	case form.IsConstant():
		return constantLit(form.Const.IsZero() || relation == dag.AtMost && form.Const.Sign() < 0)
	case form.Terms[0].Times.Sign() > 0:
	case relation == dag.AtMost:
		form, negated = form.Neg().Plus(linear.Int(1)), true
	default:
		form = form.Neg()
	}
	return signed(e.plain(e.make(relation, e.expression(linear.Expr{Terms: form.Terms}), e.number(form.Const.Neg()))), negated)
}

func (e *engine) equation(atom, a, b dag.Node) solver.Lit {
	x, y := e.nodes[a], e.nodes[b]
	switch {
	case a == b:
		return solver.True
	case x.integer && y.integer:
		return e.comparison(dag.SameValue, e.form(a).Sub(e.form(b)))
	case !e.table.IsVariable(a) && !e.table.IsVariable(b):
		if e.table.Symbol(a) != e.table.Symbol(b) {
			return solver.False
		}
		var parts []solver.Lit
		for i, arg := range e.table.Args(a) {
			parts = append(parts, e.lit(e.make(dag.Equals, arg, e.table.Args(b)[i])))
		}
		return e.and(parts...)
	case x.boolean && b == e.yes:
		return e.proposition(atom, a)
	case x.boolean && y.boolean:
		l, m := e.truth(a), e.truth(b)
		return e.and(e.and(l, m.Not()).Not(), e.and(m, l.Not()).Not())
	case a < b:
		return e.lit(e.make(dag.Equals, b, a))
	}
	return e.plain(atom)
}

// proposition returns the literal of the atom that says that a variable is true.
func (e *engine) proposition(atom, n dag.Node) solver.Lit {
	a := e.nodes[n].application
	if a == nil || a.Kind != lower.Truth {
		l := e.host.Fresh()
		e.nodes[atom].lit, e.nodes[atom].hasLit = l, true
		e.describeBoolean(n, l)
		return l
	}
	t := e.templateOf(a.laws[0])
	f, outer := t.frame(), e.generation
	e.bind(f, t.params, a.in)
	e.generation = a.generation
	parts := normal.Each(t.body[1:], func(l literal) solver.Lit { return signed(e.lit(e.substitute(f, l.atom)), l.negated) })
	e.generation = outer
	return e.and(parts...)
}

func (e *engine) and(parts ...solver.Lit) solver.Lit {
	if slices.Contains(parts, solver.False) {
		return solver.False
	}
	return e.host.And(slices.DeleteFunc(parts, func(l solver.Lit) bool { return l == solver.True })...)
}

// expose gives the solver the guards and the definitions of the variables of a term.
func (e *engine) expose(n dag.Node) {
	i := e.nodes[n]
	if i.exposed || e.table.IsGround(n) {
		return
	}
	i.exposed = true
	switch {
	case i.integer:
		e.host.Add(solver.False, e.host.Atom(e.make(dag.Integer, n)), nil, guardOf{e, n})
	case i.boolean && e.proving:
		e.host.Add(solver.False, e.host.Atom(e.make(e.boolean, n)), nil, guardOf{e, n})
	case i.boolean:
		l := e.truth(n)
		e.host.Add(solver.False, e.host.Atom(e.make(dag.Equals, n, e.yes)), []solver.Lit{l}, nil)
		e.host.Add(solver.False, e.host.Atom(e.make(dag.Equals, n, e.no)), []solver.Lit{l.Not()}, nil)
	}
	for _, arg := range e.table.Args(n) {
		e.expose(arg)
	}
	switch a := i.application; {
	case e.abstract && a != nil && a.Kind != lower.Ite:
	case i.sum != 0 && e.proving:
		e.host.Add(e.marker(n), e.plain(e.make(dag.SameValue, n, i.sum)), nil, sumOf{e, n})
	case i.sum != 0:
		sum := e.expression(i.form)
		e.expose(sum)
		e.host.Add(e.marker(n), e.host.Atom(e.make(dag.SameValue, n, sum)), nil, nil)
	case a != nil && a.Kind != lower.Truth:
		e.schedule(a)
	}
}

// need makes the value of a term matter while a literal is relevant.
func (e *engine) need(owner solver.Lit, n dag.Node) {
	if symbol := e.table.Symbol(n); dag.Plus <= symbol && symbol <= dag.Times {
		for _, arg := range e.table.Args(n) {
			e.need(owner, arg)
		}
	} else if marker := e.marker(n); marker != solver.True {
		e.host.Need(owner, marker)
	}
}

// marker returns the literal that owns the laws for the value of n, or True if that needs none.
func (e *engine) marker(n dag.Node) solver.Lit {
	i := e.nodes[n]
	switch {
	case i.hasMarker || e.table.IsGround(n):
		return i.marker
	case i.application != nil && !i.boolean:
		return e.activate(i.application)
	case e.table.IsVariable(n) && !i.boolean && i.sum == 0:
		return solver.True
	}
	i.marker, i.hasMarker = e.host.Marker(), true
	switch {
	case i.boolean:
		e.decide(i.marker, e.truth(n))
	case i.sum != 0:
		e.need(i.marker, i.sum)
	}
	for _, arg := range e.table.Args(n) {
		e.need(i.marker, arg)
	}
	return i.marker
}

func (e *engine) decide(owner, l solver.Lit) {
	if l.Positive() != solver.True {
		e.host.Need(owner, l, l.Not())
	}
}

// activate returns the marker of an application.
func (e *engine) activate(a *application) solver.Lit {
	if a.marked {
		return a.marker
	}
	a.marker, a.marked = e.host.Marker(), true
	switch {
	case a.Kind == lower.Ite:
		condition := e.truth(a.in[0])
		for i, branch := range a.in[1:] {
			if marker := e.marker(branch); marker != solver.True {
				e.host.Join(a.marker, signed(condition, i == 1), marker)
			}
		}
		return a.marker
	case !e.isComputed(a) && !e.abstract:
		e.setRole(a.marker, role{application: a})
		e.schedule(a)
		for _, leaf := range a.leaves {
			if e.nodes[leaf].boolean {
				e.decide(a.marker, e.truth(leaf))
			} else {
				e.expose(leaf)
			}
		}
	}
	for i, n := range a.in {
		if a.Kind != lower.Select || i > 0 || e.isBase(n) {
			e.need(a.marker, n)
		}
	}
	return a.marker
}

// isBase reports whether the graph does not show what an array is made of.
func (e *engine) isBase(array dag.Node) bool {
	a := e.nodes[array].application
	return e.table.IsVariable(array) && (a == nil || a.Kind != lower.Ite)
}

// schedule notes that an application, which is no test, is to get its laws.
func (e *engine) schedule(a *application) {
	if !a.defined {
		a.defined, e.undefined = true, append(e.undefined, a)
	}
}

// addScheduled adds the laws that wait. Those of a read lead to one for each write, so this may be long.
func (e *engine) addScheduled() error {
	for len(e.undefined) > 0 {
		a := e.undefined[0]
		e.undefined = e.undefined[1:]
		e.addLaws(a)
		if err := e.spend(); err != nil {
			return err
		}
	}
	return e.spend()
}

func (e *engine) addLaws(a *application) {
	marker := e.activate(a)
	e.generation = a.generation
	laws := a.laws
	switch {
	case a.Kind == lower.Apply && !e.proving: // a query has no atoms of procedures
		laws = laws[1:]
	case a.Kind == lower.Divide && !e.isComputed(a): // the product can wait
		laws = slices.Concat(laws[:len(laws)-1], a.rare)
	}
	for _, law := range laws {
		e.addLaw(marker, law, a.in...)
	}
	// The solver takes the latest requirement first. A case is best chosen before what follows from it.
	switch array := e.nodes[a.in[0]].application; {
	case a.Kind == lower.Ite:
		e.decide(marker, e.truth(a.in[0]))
	case a.Kind == lower.Wrap:
		e.decide(marker, e.lit(e.make(dag.AtMost, a.in[0], e.intern(a.hi, nil))))
		e.decide(marker, e.lit(e.make(dag.AtMost, e.intern(a.lo, nil), a.in[0])))
	case a.Kind == lower.Select && array != nil && array.Kind == lower.Ite:
		for _, law := range a.choices {
			e.addLaw(marker, law, append(slices.Clip(array.in), a.in[1])...)
		}
		e.decide(marker, e.truth(array.in[0]))
	}
}

// addLaw adds the instance of a law whose parameters are some nodes, if they fit.
func (e *engine) addLaw(owner solver.Lit, l *law, args ...dag.Node) {
	e.addLawIf(solver.True, owner, l, args)
}

// addLawIf is like addLaw with one more premise, which in a goal must be True.
func (e *engine) addLawIf(premise, owner solver.Lit, l *law, args []dag.Node) {
	if e.proving && l.rule == nil {
		return
	}
	t := e.templateOf(l)
	if f := t.frame(); e.bind(f, t.params, args) {
		e.addInstance(premise, owner, t, f, fold{rule: l.rule})
	}
}

// addInstance adds the clause of a template in a frame.
func (e *engine) addInstance(premise, owner solver.Lit, t *template, f frame, why fold) {
	e.work += 300
	var room [8]solver.Lit
	body := room[:0]
	if premise != solver.True {
		body = append(body, premise)
	}
	for _, l := range t.body {
		var a *application
		switch symbol := e.table.Symbol(l.atom); {
		case l.application != nil:
			if e.proving {
				a = e.reapply(f, l.application)
			}
		case !e.proving && (l.defines != 0 || symbol == dag.Integer && !l.negated && e.isResult(e.table.Args(l.atom)[0])):
		default:
			body = append(body, signed(e.lit(e.substitute(f, l.atom)), l.negated))
			if body[len(body)-1] == solver.False {
				return
			}
		}
		if e.proving {
			why.applications = append(why.applications, a)
		}
	}
	head := e.substitute(f, t.head.atom)
	conclusion := signed(e.lit(head), t.head.negated)
	if !e.proving {
		e.host.Add(owner, conclusion, body, nil)
	} else {
		why.engine, why.head, why.frame = e, literal{atom: head, negated: t.head.negated}, f
		e.host.Add(owner, conclusion, body, why)
	}
}

// isResult reports whether a variable is an integer by its definition.
func (e *engine) isResult(n dag.Node) bool {
	i := e.nodes[n]
	return i.integer && (i.sum != 0 || i.application != nil)
}
