package lists

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// readSweep makes a link of a sweep, and takes what it says of its numbers.
func (c *Case) readSweep(tr *traversal, call int) []*Case {
	c.note(call).sweep, c.note(call).counters = tr, c.numeric(tr, call)
	c.become(c.Use(c.t.types(tr, c.note(call).counters), call))
	for _, e := range c.t.extremes(tr) {
		c.become(c.Use(e.start, call))
	}
	return []*Case{c}
}

// result returns the parameter in which a sweep hands out the last value of a counter, or -1.
func (tr *traversal) result(c counter) int {
	for _, i := range tr.having(parameter) {
		if terms.IsVar(tr.args[i]) && !slices.ContainsFunc(tr.bases(), func(p pass) bool { return !term.Equal(p.head[i], p.head[c.arg]) }) {
			return i
		}
	}
	return -1
}

// types is the lemma that some counters of a sweep are numbers, and so are their results.
func (t *Theory) types(tr *traversal, counters []counter) *draft.Rule {
	var literals []term.Term
	for _, c := range counters {
		if c.evident {
			literals = append(literals, c.typed(tr.args[c.arg]))
		}
		if i := tr.result(c); i >= 0 {
			literals = append(literals, c.typed(tr.args[i]))
		}
	}
	if literals == nil {
		return nil
	}
	return t.induct("numbers", tr.premises(counters), draft.One(literals...))
}

// tests returns the conditions of a pass that do not depend on what the sweep has gathered,
// but for some counters.
func (tr *traversal) tests(p pass, kept []counter) []term.Term {
	var gathered []term.Term
	for _, i := range tr.having(changing) {
		if !slices.ContainsFunc(kept, func(c counter) bool { return c.arg == i }) {
			gathered = append(gathered, p.head[i])
			if p.call != nil {
				gathered = append(gathered, p.call[i])
			}
		}
	}
	given := tr.given(p)
	return without(p.conditions, func(literal term.Term) bool {
		return slices.ContainsFunc(terms.Variables(literal), func(v term.Term) bool { return draft.Mentions(v, gathered...) && !draft.Mentions(v, given...) })
	})
}

// indexes returns the counters with a stride whose values bear on the elements.
func (tr *traversal) indexes(counters []counter) []counter {
	return slices.DeleteFunc(slices.Clone(counters), func(c counter) bool {
		return c.stride == nil || !slices.ContainsFunc(tr.steps(), func(p pass) bool {
			given, values := tr.given(p), all(p.head[c.arg], p.call[c.arg])
			about := func(ts []term.Term, t term.Term) bool {
				return slices.ContainsFunc(terms.Variables(t), func(v term.Term) bool { return draft.Mentions(v, ts...) })
			}
			return about(values, term.List(given...)) || slices.ContainsFunc(p.conditions, func(l term.Term) bool { return about(values, l) && about(given, l) })
		})
	})
}

func (c *Case) crossSweep(tr *traversal, link, arg, cell int) []*Case {
	t, n := c.t, *c.note(cell)
	for _, e := range t.extremes(tr) {
		if e.list == arg {
			c.become(c.Use(e.bound, link, cell))
		}
	}
	if slices.ContainsFunc(tr.passes, func(p pass) bool { return slices.ContainsFunc(p.conditions, t.Deep) }) {
		if n.depth >= maxDepth {
			return []*Case{c}
		}
		n.depth++
	}
	indexes := tr.indexes(c.note(link).counters)
	lemma := t.remember("visited", append(tr.premises(indexes), term.Int(arg)), func() *draft.Rule { return t.visited(tr, arg, indexes) })
	return c.spawn(c.Use(lemma, link, cell), n)
}

// visited is the lemma that some pass of a sweep took a cell, with the cells of the other lists that it took then.
// Passes that take from the same lists make one case, so that the solver and not the goal tells them apart.
func (t *Theory) visited(tr *traversal, from int, indexes []counter) *draft.Rule {
	fresh := draft.Vars(tr.span)
	position, elements, positions := fresh.New(), fresh.Many(len(tr.args)), fresh.Many(len(tr.args))
	if tr.roles[from] != walked {
		indexes = nil
	}
	type group struct {
		lists  []int
		bodies [][]term.Term
	}
	var groups []group
	for _, p := range tr.passes {
		if p.element(from) == nil {
			continue
		}
		lists := slices.DeleteFunc(tr.lists(), func(i int) bool { return p.element(i) == nil })
		body := slices.Concat(tr.binding(p), tr.tests(p, indexes))
		for _, i := range lists {
			body = append(body, equal(elements[i], p.element(i)))
		}
		for _, c := range indexes {
			body = append(body, c.typed(p.head[c.arg]), t.advanced(c, tr.args[c.arg], p.head[c.arg], position))
		}
		at := slices.IndexFunc(groups, func(g group) bool { return slices.Equal(g.lists, lists) })
		if at < 0 || slices.ContainsFunc(slices.Concat(body, groups[at].bodies[0]), t.Deep) {
			at, groups = len(groups), append(groups, group{lists: lists})
		}
		groups[at].bodies = append(groups[at].bodies, body)
	}
	var cases [][]term.Term
	for _, g := range groups {
		var literals, args []term.Term
		for _, i := range g.lists {
			args = append(args, elements[i])
			switch {
			case i == from:
			case tr.roles[i] == walked && tr.roles[from] == walked:
				literals = append(literals, t.At(tr.args[i], position, elements[i]))
			default:
				literals = append(append(literals, t.At(tr.args[i], positions[i], elements[i])), t.Position(positions[i])...)
			}
		}
		args = append(args, tr.parameters()...)
		for _, c := range indexes {
			args = append(args, tr.args[c.arg], position)
		}
		test := g.bodies[0]
		if len(g.bodies) > 1 {
			test = all(t.Name("visit", args, g.bodies...))
		}
		if literals == nil && len(groups) == 1 && !slices.ContainsFunc(test, t.Deep) && t.Valid(t.Name("visit", args, g.bodies...)) {
			return nil
		}
		cases = append(cases, append(literals, test...))
	}
	return t.induct("visited", tr.premises(indexes, t.At(tr.args[from], position, elements[from])), cases)
}

// parameters returns the variables of the parameters.
func (tr *traversal) parameters() []term.Term {
	var args []term.Term
	for _, i := range tr.having(parameter) {
		args = append(args, tr.args[i])
	}
	return terms.Variables(args...)
}

// inputs returns the arguments of a sweep that a caller gives, besides its list: the parameters that
// are no results, and the counters that have results.
func (tr *traversal) inputs() (args []int, started []counter) {
	args = tr.having(parameter)
	for _, c := range tr.counters {
		if at := slices.Index(args, tr.result(c)); at >= 0 {
			args[at], started = c.arg, append(started, c)
		}
	}
	return args, started
}

func pick(ts []term.Term, args []int) (picked []term.Term) {
	for _, i := range args {
		picked = append(picked, ts[i])
	}
	return picked
}

// completes is the lemma that a sweep has an answer for a proper list and its inputs, unless
// the list is empty or some element passes no test.
func (t *Theory) completes(tr *traversal, list int) *draft.Rule {
	inputs, started := tr.inputs()
	fresh, given := draft.Vars(tr.span), pick(tr.args, inputs)
	position, element, passed := fresh.New(), fresh.New(), fresh.Many(len(inputs))
	var tests, steps [][]term.Term
	for _, p := range tr.steps() {
		takes := append(tr.binding(p), equal(element, p.element(list)))
		tests = append(tests, slices.Concat(takes, tr.tests(p, nil)))
		steps = append(steps, slices.Concat(takes, tr.tests(p, started),
			all(equal(term.List(given...), term.List(pick(p.head, inputs)...)), equal(term.List(passed...), term.List(pick(p.call, inputs)...)))))
	}
	fixed := without(tr.parameters(), func(v term.Term) bool { return !draft.Mentions(v, given...) })
	fits, step := t.Name("fits", append(all(element), fixed...), tests...), t.Name("passes", slices.Concat(passed, all(element), given), steps...)
	proceeds := terms.Functor(t.Name("proceeds", append(all(element), given...), all(step)))
	l := tr.args[list]
	cases := [][]term.Term{{tr.atom}, append(all(t.At(l, position, element), transform.Negate(fits)), t.Position(position)...)}
	if !slices.ContainsFunc(tr.bases(), func(p pass) bool { return p.element(list) == nil }) {
		cases = append(cases, all(equal(l, term.Nil)))
	}
	lemma := draft.Lemma{Name: "completes", Premises: append(all(t.List(l)), tr.premises(started)[1:]...), Free: given, Cases: cases}
	evident := slices.DeleteFunc(slices.Clone(tr.counters), func(c counter) bool { return !c.evident })
	return t.Prove(lemma, func(g *draft.Goal, hypothesis *draft.Rule) bool {
		return draft.All(g.Unfold(0), func(g *draft.Goal) bool {
			x, _, ok := uncons(g.Arg(0, 0))
			if !ok {
				return g.Conclude()
			}
			tail := g.Last()
			side := g.Split(atom(proceeds, append(all(x), mapTerms(hypothesis.Free, g.Carry)...)...))
			side = side.Unfold(side.Last())[0]
			stepped := side.Last()
			goals := draft.Each(side.Unfold(stepped), func(g *draft.Goal) []*draft.Goal {
				return g.UseFor(hypothesis, term.Args(g.Facts[stepped])[:len(inputs)], tail)
			})
			return g.Conclude() && draft.All(goals, func(g *draft.Goal) bool { return g.Finish(t.types(tr, evident)) })
		})
	})
}
