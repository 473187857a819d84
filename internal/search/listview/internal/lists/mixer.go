package lists

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/terms"
)

// A mixer is a recursion that moves elements between lists without keeping them in step, as
// sort/2, reverse/2 and ord_union/3 do. Its lemmas are guesses about which list's elements are found in which others.
type mixer struct {
	atom  term.Term // the most general
	lists []int
}

// mixerOf returns nil unless tr builds or takes apart a list out of step with the others.
func (t *Theory) mixerOf(tr *traversal) *mixer {
	general := t.analysed(terms.MostGeneral(terms.Functor(tr.atom)), nil)
	m := &mixer{general.atom, general.listArguments()}
	inStep := tr.kind == sweep || tr.kind == search && tr.having(filtered) == nil
	if len(m.lists) < 2 || inStep && !slices.ContainsFunc(general.having(changing), func(i int) bool { return slices.Contains(m.lists, i) }) {
		return nil
	}
	return m
}

// result returns the argument in which a mixer is taken to hand out its list.
func (m *mixer) result() int { return m.lists[len(m.lists)-1] }

// written reports whether an argument of a fact is written [X|T].
func (c *Case) written(fact, arg int) bool { return terms.Functor(c.Arg(fact, arg)).Name == term.Cons }

// listArguments returns those that some clause writes as a list, or hands such a one over to.
func (tr *traversal) listArguments() (lists []int) {
	isList := func(x term.Term) bool { return x == term.Nil || terms.Functor(x).Name == term.Cons }
	for i := range tr.roles {
		if slices.ContainsFunc(tr.passes, func(p pass) bool {
			return isList(p.head[i]) || p.call != nil && isList(p.call[i]) || p.call == nil && slices.Contains(lists, indexOf(p.head, p.head[i]))
		}) {
			lists = append(lists, i)
		}
	}
	return lists
}

// byCases proves a lemma about a mixer by induction, with the whole theory at work on each of its clauses.
// finish is given the position of the recursive call, or -1.
func (t *Theory) byCases(lemma draft.Lemma, finish func(c *Case, call int, hypothesis *draft.Rule) bool) *draft.Rule {
	return t.Prove(lemma, func(g *draft.Goal, hypothesis *draft.Rule) bool {
		return draft.All(g.Cases(0), func(g *draft.Goal) bool {
			call := len(g.Facts) - 1
			for call >= 0 && !g.Counted(call) {
				call--
			}
			c := t.Open(g, nil, nil)
			c.thorough = true
			return everyCase(c.Follow(false), func(c *Case) bool { return finish(c, call, hypothesis) })
		})
	})
}

func everyCase(cases []*Case, prove func(*Case) bool) bool {
	return !slices.ContainsFunc(cases, func(c *Case) bool { return !prove(c) })
}

// properAll returns the facts that some arguments of a fact are proper lists, or nil.
func (c *Case) properAll(fact int, args []int) (facts []int) {
	for _, arg := range args {
		proper, ok := c.Proper(c.Arg(fact, arg))
		if !ok {
			return nil
		}
		facts = append(facts, proper)
	}
	return facts
}

// staysProper is the lemma that one of a mixer's lists is proper if some others are.
func (t *Theory) staysProper(m *mixer, to int, given []int) *draft.Rule {
	lemma := draft.Lemma{Premises: all(m.atom), Cases: draft.One(t.List(term.Var(to)))}
	for _, arg := range given {
		lemma.Premises = append(lemma.Premises, t.List(term.Var(arg)))
	}
	return t.byCases(lemma, func(c *Case, call int, hypothesis *draft.Rule) bool {
		if call >= 0 {
			on := c.properAll(call, given)
			if len(on) < len(given) {
				return false
			}
			c.Fold(hypothesis, append([]int{call}, on...)...)
		}
		_, ok := c.Proper(c.Arg(0, to))
		return ok && c.Conclude()
	})
}

// properByMixer returns the fact that a list of a mixer is proper, by those of the others that are.
func (c *Case) properByMixer(m *mixer, link, to int, tried map[int]bool) (fact int, ok bool) {
	on, given := []int{link}, []int{}
	for _, arg := range m.lists {
		if arg == to {
			continue
		}
		if proper, ok := c.proper(c.Arg(link, arg), tried); ok {
			on, given = append(on, proper), append(given, arg)
		}
	}
	lemma := c.t.staysProper(m, to, given)
	if lemma == nil {
		return 0, false
	}
	return c.Fold(lemma, on...), true
}

// others returns the sets of lists in which the elements of one might all be found, the smaller first.
func (m *mixer) others(from int) (sets [][]int) {
	rest := slices.DeleteFunc(slices.Clone(m.lists), func(arg int) bool { return arg == from })
	for _, arg := range rest {
		sets = append(sets, []int{arg})
	}
	if len(rest) > 1 {
		sets = append(sets, rest)
	}
	return sets
}

// foundIn is the lemma that an element of one of a mixer's lists is in one of some others.
func (t *Theory) foundIn(m *mixer, from int, others []int) *draft.Rule {
	fresh := draft.Beyond(m.atom)
	here, there, x := fresh.New(), fresh.New(), fresh.New()
	lemma := draft.Lemma{Name: "found", Premises: all(m.atom, t.At(term.Var(from), here, x))}
	for _, arg := range others {
		lemma.Cases = append(lemma.Cases, append(all(t.At(term.Var(arg), there, x)), t.Position(there)...))
	}
	return t.byCases(lemma, func(c *Case, call int, hypothesis *draft.Rule) bool {
		cases := []*Case{c}
		cell := slices.IndexFunc(c.Facts, func(fact term.Term) bool {
			return call >= 0 && terms.Functor(fact) == t.at && term.Equal(term.Args(fact)[0], c.Arg(call, from)) && term.Equal(term.Args(fact)[2], c.Arg(1, 2))
		})
		if cell >= 0 {
			cases = nil
			for _, next := range c.spawn(c.Use(hypothesis, call, cell), note{}) {
				cases = append(cases, next.Follow(false)...)
			}
		}
		return everyCase(cases, func(c *Case) bool { return c.Finish(t.placed(t.at)) })
	})
}

// crossMixer follows a cell into the fewest other lists of a mixer in which it is sure to be found.
func (c *Case) crossMixer(m *mixer, link, from, cell int) []*Case {
	for _, others := range m.others(from) {
		if lemma := c.t.foundIn(m, from, others); lemma != nil {
			return c.spawn(c.Use(lemma, link, cell), *c.note(cell))
		}
	}
	return []*Case{c}
}

// A relation between the totals of a mixer's lists says how one compares with the sum of some others.
type relation func(t *Theory, one, others term.Term) term.Term

// relations are for totals that are not negative. Each implies the next.
var relations = [...]relation{
	func(_ *Theory, one, others term.Term) term.Term { return same(one, others) },
	func(_ *Theory, one, others term.Term) term.Term { return atMost(one, others) },
	func(t *Theory, one, others term.Term) term.Term {
		return t.Name("present", terms.Variables(one, others), all(same(one, term.Int(0))), all(atMost(term.Int(1), others)))
	},
}

// mixed is the lemma that each total of one of a mixer's lists is in a relation to those of some
// others. Its premises are the mixer, that its lists are proper, and their totals.
func (t *Theory) mixed(m *mixer, g *Gauge, from int, others []int, related relation) *draft.Rule {
	fresh := draft.Beyond(m.atom)
	parameter, totals := fresh.New(), map[int][]term.Term{}
	var proper, readings, conclusions []term.Term
	for _, arg := range m.lists {
		totals[arg] = fresh.Many(len(g.Weights))
		proper, readings = append(proper, t.List(term.Var(arg))), append(readings, g.Sums(term.Var(arg), parameter, totals[arg]))
	}
	for j, w := range g.Weights {
		var parts []term.Term
		for _, arg := range others {
			parts = append(parts, totals[arg][j])
		}
		one, rest := totals[from][j], sum(parts...)
		if w.Negative {
			one, rest = minus(term.Int(0), one), minus(term.Int(0), rest)
		}
		conclusions = append(conclusions, related(t, one, rest))
	}
	lemma := draft.Lemma{Name: "mixed", Premises: slices.Concat(all(m.atom), proper, readings), Cases: draft.One(conclusions...)}
	return t.byCases(lemma, func(c *Case, call int, hypothesis *draft.Rule) bool {
		c.become(c.Apply(t.sameSums(g)))
		r := Reading{Gauge: g, Parameter: c.Arg(1+len(m.lists), 1)}
		if call < 0 {
			c.Measure(nil, g)
			return c.Conclude()
		}
		c.Anchors = c.properAll(call, m.lists)
		if c.Anchors == nil {
			return false
		}
		var wanted []Reading
		for _, arg := range m.lists {
			wanted = append(wanted, r.of(c.Arg(call, arg)))
		}
		c.Measure(wanted, g)
		on := append([]int{call}, c.Anchors...)
		for _, r := range wanted {
			on = append(on, c.Read(r))
		}
		return !slices.Contains(on, -1) && c.Use(hypothesis, on...)[0].Conclude()
	})
}

// balanceMixer relates the readings of a mixer's lists. It finds the relations for the count of
// one arbitrary element, which is quicker, and then proves them for each gauge.
func (c *Case) balanceMixer(m *mixer, link int) {
	t, proper := c.t, c.properAll(link, m.lists)
	probe := t.Gauge([]*Weight{t.Count(vX, vX)})
	for _, fact := range c.readings(c.Arg(link, m.lists[0])) {
		r, _ := c.reading(fact)
		on := append([]int{link}, proper...)
		for _, arg := range m.lists {
			on = append(on, c.Read(r.of(c.Arg(link, arg))))
		}
		if proper == nil || slices.Contains(on, -1) || !c.meet(link, meeting{fact, -1}) {
			continue
		}
		for _, from := range m.lists {
			for _, others := range m.others(from) {
				if t.foundIn(m, from, others) == nil {
					continue
				}
				for _, related := range relations {
					if t.mixed(m, probe, from, others, related) != nil {
						c.become(c.Use(t.mixed(m, r.Gauge, from, others, related), on...))
						break
					}
				}
			}
		}
	}
}
