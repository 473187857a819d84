package former

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/cubicle/internal/model"
)

// A walk is a predicate that goes along the records up to a parameter's, and hands
// the rest to the next walk. The last goes to the end. For a step its arguments are
//
//	Context..., Old, New, ..., Old, New, Records, NewRecords
//
// with an old and a new record for each parameter still to come. For a set of
// states there are no new ones. The nil walk accepts any records, and keeps them.
type walk struct {
	name    term.Atom
	context []cell // the globals and the parameters' fields that it reads
}

// A stretch is what a rule asks of the processes between two parameters.
type stretch struct {
	condition expr
	next      []expr // by slot; nil if the rule is no step
	generate  bool   // the records are not given, so each field must get a value
}

// idle reports whether the stretch takes any record, and keeps it.
func (t *translator) idle(s stretch) bool {
	return s.condition == model.True && !s.generate && (s.next == nil || !slices.ContainsFunc(t.cellsOf(this), func(at cell) bool {
		return !term.Equal(s.next[at.slot], at.expr())
	}))
}

// newWalk defines the walk over some stretches, which have a parameter between each two.
func (t *translator) newWalk(stretches []stretch) *walk {
	s, later := stretches[0], len(stretches)-1
	var rest *walk
	if later > 0 {
		rest = t.newWalk(stretches[1:])
	}
	switch idle := rest == nil && t.idle(s); {
	case idle && later == 0:
		return nil
	case idle && s.next == nil:
		return &walk{name: "member"}
	case idle:
		return &walk{name: "select"}
	}

	reads := []expr{s.condition}
	for _, at := range t.cellsOf(this) {
		if s.next != nil {
			reads = append(reads, s.next[at.slot])
		}
	}
	if rest != nil {
		reads = append(reads, model.Each(rest.context, cell.expr)...)
	}
	w := &walk{context: slices.DeleteFunc(t.cells(reads...), func(at cell) bool { return at.process == this })}
	lists, parameters := []string{"Ps"}, []string{"Old"}
	if s.next != nil {
		lists, parameters = []string{"Ps", "Qs"}, []string{"Old", "New"}
	}

	stop := t.newClause()
	records, tails := model.Each(slices.Repeat(parameters, later), stop.fresh), model.Each(lists, stop.fresh)
	ends := slices.Repeat([]term.Term{term.Nil}, len(lists))
	if later > 0 {
		ends = model.Cons(records, tails)
		stop.follow(rest, records[len(lists):], tails)
	}
	stop.arguments = slices.Concat(model.Each(w.context, stop.read), records, ends)

	step := t.newClause()
	records, tails = model.Each(slices.Repeat(parameters, later), step.fresh), model.Each(lists, step.fresh)
	step.require(s.condition)
	heads := slices.Repeat([]term.Term{step.fresh("P")}, len(lists))
	if !t.idle(s) {
		heads = step.records(this, s)
	}
	step.arguments = slices.Concat(model.Each(w.context, step.read), records, model.Cons(heads, tails))
	step.again = slices.Concat(model.Each(w.context, step.read), records, tails)

	w.name = t.define(t.prefix+"_walk", []*clause{stop, step})
	return w
}

// follow calls a walk.
func (c *clause) follow(w *walk, records, lists []term.Term) {
	switch {
	case w == nil:
		c.bindings.Unify(lists[0], lists[len(lists)-1])
	case w.name == "select":
		c.call(w.name, records[0], lists[0], records[1], lists[1])
	default:
		c.call(w.name, slices.Concat(model.Each(w.context, c.read), records, lists)...)
	}
}

// records returns the record of a process, and for a step its new one.
func (c *clause) records(process term.Var, s stretch) (records []term.Term) {
	for _, fields := range c.contents(c.cellsOf(process), s) {
		records = append(records, term.New("p", fields...))
	}
	return records
}

// contents returns the terms for some cells, and for a step those for their new values.
// It leaves the free choice of a pointer to [clause.point].
func (c *clause) contents(cells []cell, s stretch) [][]term.Term {
	old, next := model.Each(cells, c.read), make([]term.Term, len(cells))
	for i, at := range cells {
		held := c.slots[at.slot]
		if s.generate && !held.pointer {
			c.among(old[i], held.sort, held.sort.Values)
		}
		if s.next != nil {
			next[i] = c.value(s.next[at.slot], held.name)
			if s.next[at.slot] == model.Anything && !held.pointer {
				c.among(next[i], held.sort, held.sort.Values)
			}
		}
	}
	if s.next == nil {
		return [][]term.Term{old}
	}
	return [][]term.Term{old, next}
}

// everyPair requires f of every two distinct records, as this and that.
func (c *clause) everyPair(f expr, records term.Term) {
	first := c.NewProcess("x")
	f = model.And(c.Replace(f, that, first), c.Replace(c.Replace(f, this, first), that, this))
	rest := c.newWalk([]stretch{{condition: c.arrange(f, []term.Var{first}, 1)}})
	if rest == nil {
		return
	}
	globals := slices.DeleteFunc(slices.Clone(rest.context), func(at cell) bool { return at.process != nil })
	stop, step := c.newClause(), c.newClause()
	stop.arguments = append(model.Each(globals, stop.read), term.Nil)
	tail := []term.Term{step.fresh("Ps")}
	step.arguments = append(model.Each(globals, step.read), model.Cons(step.records(first, stretch{}), tail)...)
	step.follow(rest, nil, tail)
	step.again = append(model.Each(globals, step.read), tail...)
	c.call(c.define(c.prefix+"_pairs", []*clause{stop, step}), append(model.Each(globals, c.read), records)...)
}
