package program

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/cubicle/internal/model"
)

// columns names a process p, and the cells or rows that some expressions read at p. It returns those
// names with the lists that they come from. Walking the lists side by side saves looking up each cell.
func (c *clause) columns(p term.Var, reads ...model.Expr) (lists, items []term.Term) {
	add := func(e model.Expr, list term.Term, name string) {
		item := c.fresh(name)
		c.known, lists, items = append(c.known, known{e, item}), append(lists, list), append(items, item)
	}
	add(p, c.processes, strings.ToUpper(c.Processes[p]))
	var visit func(model.Expr)
	visit = func(e model.Expr) {
		c.Spend(len(lists))
		slot, indexes, _ := model.AsCell(e)
		if len(indexes) > 0 && indexes[0] == p && !slices.Contains(lists, c.parts[slot]) {
			add(model.Cell(slot, p), c.parts[slot], c.Variables[slot].Name+"_"+c.Processes[p])
		}
		for _, part := range term.Args(e) {
			visit(part)
		}
	}
	for _, e := range reads {
		visit(e)
	}
	return lists, items
}

// choose makes p each process in turn.
func (c *clause) choose(p term.Var, reads ...model.Expr) {
	lists, items := c.columns(p, reads...)
	if !c.widths[len(lists)] {
		c.widths[len(lists)] = true
		here, skipped, tails := c.rests(lists), c.rests(lists), c.rests(lists)
		c.helpers = append(c.helpers,
			c.finish(term.New("process", append(model.Cons(here, tails), here...)...)),
			c.finish(term.New("process", append(model.Cons(skipped, tails), here...)...), term.New("process", append(tails, here...)...)))
	}
	c.call("process", append(lists, items...)...)
}

// rests returns a new variable for each list.
func (c *clause) rests(lists []term.Term) []term.Term {
	return model.Each(lists, func(term.Term) term.Term { return c.fresh("X") })
}

// loop runs the goals of body with each process for p. If body returns a term, loop returns the list of those.
func (c *clause) loop(p term.Var, reads model.Expr, body func() term.Term) (results term.Term) {
	c.loops++
	name, outer := term.Atom(fmt.Sprint(c.block.Name, "_loop_", c.loops)), len(c.names)
	var lists, items []term.Term
	goals := c.apart(func() {
		lists, items = c.columns(p, reads)
		if result := body(); result != nil {
			results = c.fresh("New")
			lists, items = append(lists, results), append(items, result)
		}
	})
	var shared []term.Term
	_, variables := term.Renumber(goals, term.List(items...))
	for _, v := range variables {
		if int(v) < outer && c.solved[v] == nil {
			shared = append(shared, v)
		}
	}
	atom := func(args []term.Term) term.Term { return term.New(name, slices.Concat(args, shared)...) }
	tails := c.rests(lists)
	c.helpers = append(c.helpers,
		c.finish(atom(slices.Repeat([]term.Term{term.Nil}, len(lists)))),
		c.finish(atom(model.Cons(items, tails)), append(term.Flatten(",", goals), atom(tails))...))
	c.goals = append(c.goals, atom(lists))
	return results
}
