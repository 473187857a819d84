package lists

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// An extreme is a result of a sweep that bounds a field of the elements of one list.
type extreme struct {
	list     int
	bound    *draft.Rule        // on the sweep and a cell
	start    *draft.Rule        // if the sweep is given a first value: the result bounds that too
	attained func() *draft.Rule // on the sweep
}

// extremes guesses that what a sweep gathers, unless it is linear, is a maximum or a minimum, and keeps what it can prove.
func (t *Theory) extremes(tr *traversal) []extreme {
	if tr.extremes != nil {
		return tr.extremes
	}
	found := []extreme{}
	for _, arg := range tr.having(changing) {
		c := counter{arg: arg} // with no test, it is compared in the standard order
		if at := slices.IndexFunc(tr.counters, func(c counter) bool { return c.arg == arg }); at >= 0 {
			c = tr.counters[at]
		} else {
			found = append(found, t.latches(tr, arg)...)
		}
		for _, list := range tr.having(walked) {
			for _, f := range tr.fields(c, list) {
				for _, upper := range []bool{true, false} {
					if e := t.extreme(tr, c, list, f, upper); e.bound != nil {
						found = append(found, e)
					}
				}
			}
		}
	}
	tr.extremes = found
	return found
}

// fields returns the parts of the elements that are compared with a counter that is not linear.
func (tr *traversal) fields(c counter, list int) (found []Field) {
	for _, p := range tr.steps() {
		for _, v := range terms.Variables(p.element(list)) {
			compared := slices.ContainsFunc(p.conditions, func(l term.Term) bool {
				return draft.Mentions(v, l) && (draft.Mentions(p.head[c.arg], l) || draft.Mentions(p.call[c.arg], l))
			})
			if f := FieldOf(v, p.element(list)); compared && !c.linear && !slices.ContainsFunc(found, f.Is) {
				found = append(found, f)
			}
		}
	}
	return found
}

func (t *Theory) extreme(tr *traversal, c counter, list int, f Field, upper bool) extreme {
	f = Field{term.Shift(f.Pattern, tr.span), term.Shift(f.Value, tr.span)}
	fresh := draft.Beyond(f.Pattern)
	position, element, low, high := fresh.New(), fresh.New(), fresh.New(), fresh.New()
	within := func(a, b term.Term) term.Term { // Prolog compares nothing with the only element of a list
		if !upper {
			a, b = b, a
		}
		if c.test == "" {
			return transform.Negate(term.New(transform.Before, b, a))
		}
		p := terms.Functor(t.Name("no_more", all(low, high), all(equal(low, high)), all(c.typed(low), c.typed(high), atMost(low, high))))
		return atom(p, a, b)
	}
	e, result := extreme{list: list}, tr.args[c.arg]
	if i := tr.result(c); i >= 0 {
		result = tr.args[i]
		e.start = t.induct("", all(tr.atom), draft.One(within(tr.args[c.arg], result)))
	}
	beyond := t.Name("beyond", all(element, result), all(equal(element, f.Pattern), transform.Negate(within(f.Value, result))))
	premises := all(tr.atom, t.At(tr.args[list], position, element))
	e.bound = t.induct("", premises, draft.One(transform.Negate(beyond)), func() *draft.Rule { return e.start })
	e.attained = func() *draft.Rule {
		reaches := t.Name("reaches", all(element, result), all(equal(element, f.Pattern), equal(f.Value, result)))
		return t.attained(tr, c, list, all(position, element), reaches, result)
	}
	return e
}

// latches returns the extremes of a flag: a step sets it to a constant, and it then stays so.
func (t *Theory) latches(tr *traversal, arg int) (found []extreme) {
	handed := slices.DeleteFunc(tr.having(parameter), func(i int) bool {
		return slices.ContainsFunc(tr.bases(), func(p pass) bool { return !term.Equal(p.head[i], p.head[arg]) })
	})
	fresh, list := draft.Vars(tr.span), tr.having(walked)[0]
	position, element := fresh.New(), fresh.New()
	cell := t.At(tr.args[list], position, element)
	for _, p := range tr.steps() {
		set, result := p.head[arg], tr.args[arg]
		if len(handed) > 0 {
			set, result = p.call[arg], tr.args[handed[0]]
		}
		if _, constant := set.(term.Atom); !constant || set == term.Nil || slices.ContainsFunc(p.conditions, t.Deep) {
			continue
		}
		sets := t.Name("sets", append(all(element), tr.parameters()...), slices.Concat(tr.binding(p), all(equal(element, p.element(list))), tr.tests(p, nil)))
		unless := func(test term.Term) [][]term.Term {
			return draft.One(t.Name("latched", terms.Variables(test, result), all(transform.Negate(test)), all(equal(result, set))))
		}
		e := extreme{list: list}
		causes := [][]term.Term{{transform.Negate(equal(result, set))}, append(all(cell, sets), t.Position(position)...)}
		if len(handed) > 0 {
			e.start = t.induct("", all(tr.atom), unless(equal(tr.args[arg], set)))
			causes = append(causes, all(equal(tr.args[arg], set)))
		}
		e.bound = t.induct("", all(tr.atom, cell), unless(sets), func() *draft.Rule { return e.start })
		e.attained = func() *draft.Rule { return t.induct("attained", all(tr.atom), causes) }
		if e.bound != nil {
			found = append(found, e)
		}
	}
	return found
}

// attained is the lemma that an extreme is what its sweep began with, or else some cell reaches it.
func (t *Theory) attained(tr *traversal, c counter, list int, cell []term.Term, reaches, result term.Term) *draft.Rule {
	cases := [][]term.Term{slices.Concat(all(t.At(tr.args[list], cell[0], cell[1]), reaches), t.Position(cell[0]))}
	for _, p := range tr.bases() {
		switch {
		case tr.result(c) >= 0:
			cases = append(cases, all(equal(result, tr.args[c.arg])))
		case p.element(list) == nil:
			cases = append(cases, append(tr.binding(p), equal(result, p.head[c.arg])))
		}
	}
	return t.induct("attained", all(tr.atom), cases)
}

// Attain returns the cases of c in which each maximum and minimum has a cell that reaches it, if there is one.
func (c *Case) Attain() []*Case {
	cases := []*Case{c}
	for link := range c.Facts {
		tr := c.note(link).sweep
		if tr == nil {
			continue
		}
		for _, e := range c.t.extremes(tr) {
			var next []*Case
			for _, c := range cases {
				next = append(next, c.use(e.attained(), link)...)
			}
			cases = next
		}
	}
	return cases
}
