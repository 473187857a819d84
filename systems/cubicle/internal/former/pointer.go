package former

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/cubicle/internal/model"
)

// point lets a pointer have any value in a state with the given globals and records.
func (c *clause) point(p *model.Variable, globals []term.Term, records term.Term) {
	field, before, after := cell{p.Slot, this}.expr(), notPointed, notPointed
	if c.OrdersPointers {
		before, after = below, above
	}
	defer func(prefix string) { c.prefix = prefix }(c.prefix)
	c.prefix = "past_" + p.Name
	past := c.newWalk([]stretch{{condition: model.Eq(field, after)}})

	// start begins a clause for a list whose first record has the given place.
	start := func(place term.Atom) (_ *clause, list, tail []term.Term) {
		d := c.newClause()
		d.require(model.Eq(field, place))
		tail = []term.Term{d.fresh("Ps")}
		return d, model.Cons(d.records(this, stretch{}), tail), tail
	}
	end := c.newClause()
	end.arguments = []term.Term{term.Nil}
	here, list, tail := start(pointed)
	here.arguments = list
	here.follow(past, nil, tail)
	later, list, tail := start(before)
	later.arguments, later.again = list, tail
	outside := []*clause{end}
	if c.OrdersPointers {
		between, list, tail := start(after)
		between.arguments = list
		between.follow(past, nil, tail)
		outside = append(outside, between)
	}

	args := []term.Term{records}
	if c.ComparesPointers {
		where := c.slots[c.wheres[p.Slot]].sort
		for _, d := range outside {
			d.arguments = append(d.arguments, d.fresh("Where"))
			d.among(d.arguments[1], where, where.Values[1:])
		}
		here.arguments = append(here.arguments, inside)
		passed := later.fresh("Where")
		later.arguments, later.again = append(later.arguments, passed), append(later.again, passed)
		args = append(args, globals[slices.Index(c.cellsOf(nil), cell{slot: c.wheres[p.Slot]})])
	}
	c.call(c.define("point_"+p.Name, append(outside, here, later)), args...)
}
