package flow

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
)

// descents are the descents that pass through one compound of a clause's head, as
// a tree. The nil tree has none.
type descents struct {
	functor term.Functor
	ends    bool        // one of them ends in an argument of this compound
	below   []*descents // by argument
}

// A place is where a variable stands in an atom: in which argument, and how deep.
type place struct{ argument, depth int }

// findDescents compares the head of c, a clause of pred, with each recursive call.
func (c *clause) findDescents(m *budget.Meter, pred *Predicate) error {
	// An equation, or any predicate of one fact, only names a piece of structure.
	var u term.Unifier
	span := c.Span
	for _, a := range c.atoms {
		if defs := a.Pred.Clauses; len(defs) == 1 && len(defs[0].Body) == 0 && m.Spend(defs[0].Size+u.Mark()) == nil {
			defs[0].Unify(&u, a.Term, span)
			span += defs[0].Span
		}
	}
	solve := func(t term.Term) term.Term {
		if solved := u.Apply(t); term.Size(solved) <= MaxSymbols {
			return solved
		}
		return t
	}
	c.solved = solve(c.Head)
	for _, a := range c.atoms {
		if a.Pred.Component != pred.Component {
			continue
		}
		call := solve(a.Term)
		if err := m.Spend(term.Size(c.solved) + term.Size(call)); err != nil {
			return err
		}
		both := comparison{m, pred, a.Pred, map[term.Var][]place{}}
		both.note(call, place{})
		c.calls = append(c.calls, both.descend(c.solved, place{}))
	}
	return m.Spend(c.Size)
}

// A comparison is that of a clause's head with one recursive call.
type comparison struct {
	meter          *budget.Meter
	caller, callee *Predicate
	inCall         map[term.Var][]place
}

// child returns the place of argument i of the compound at p.
func (p place) child(i int) place {
	if p.depth == 0 {
		return place{i, 1}
	}
	return place{p.argument, p.depth + 1}
}

// note records the variables of t, a part of the call.
func (c comparison) note(t term.Term, at place) {
	if v, free := t.(term.Var); free {
		c.inCall[v] = append(c.inCall[v], at)
	} else if !term.Ground(t) {
		for i, arg := range t.(*term.Compound).All() {
			c.note(arg, at.child(i))
		}
	}
}

// descend returns the descents through t, a part of the head.
func (c comparison) descend(t term.Term, at place) *descents {
	compound, ok := t.(*term.Compound)
	if !ok || term.Ground(t) {
		return nil
	}
	d := &descents{functor: term.Functor{Name: compound.Name(), Arity: compound.Arity()}}
	for i, arg := range compound.All() {
		if v, free := arg.(term.Var); free && c.rises(v, at.child(i)) {
			d.ends = true
		}
		d.below = append(d.below, c.descend(arg, at.child(i)))
	}
	if !d.ends && !slices.ContainsFunc(d.below, func(below *descents) bool { return below != nil }) {
		return nil
	}
	return d
}

// rises reports whether the call has v at a smaller depth than the head has it
// at from. It marks the arguments that shrink or grow on the way.
func (c comparison) rises(v term.Var, from place) (rises bool) {
	if c.meter.Spend(len(c.inCall[v])) != nil {
		return false
	}
	for _, to := range c.inCall[v] {
		switch {
		case c.caller == c.callee && from.argument != to.argument:
		case from.depth > to.depth:
			rises, c.caller.shrinks[from.argument] = true, true
		case from.depth < to.depth:
			c.callee.Grows[to.argument] = true
		}
	}
	return rises
}

// shrinks reports whether each recursive call of c has a descent along which
// atom, which is compatible with c, is instantiated.
func (c *clause) shrinks(u *term.Unifier, atom term.Term) bool {
	for _, d := range c.calls {
		if !d.instantiated(u, atom) {
			return false
		}
	}
	return true
}

// instantiated reports whether t has all the compounds of one of the descents.
func (d *descents) instantiated(u *term.Unifier, t term.Term) bool {
	if d == nil {
		return false
	}
	compound, ok := u.Walk(t).(*term.Compound)
	if !ok || d.ends {
		return ok
	}
	for i, below := range d.below {
		if below.instantiated(u, compound.Arg(i)) {
			return true
		}
	}
	return false
}

// collect adds the functors in whose arguments a descent ends.
func (d *descents) collect(functors map[term.Functor]bool) {
	if d == nil {
		return
	}
	if d.ends {
		functors[d.functor] = true
	}
	for _, below := range d.below {
		below.collect(functors)
	}
}
