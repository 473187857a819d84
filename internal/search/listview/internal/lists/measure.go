package lists

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/terms"
)

// maxCounted is the most cells that one lemma counts: its proof doubles with each.
const maxCounted = 3

// A Reading is the totals of a gauge for a list.
type Reading struct {
	List      term.Term
	Gauge     *Gauge
	Parameter term.Term
}

func (r Reading) is(other Reading) bool {
	return r.Gauge == other.Gauge && term.Equal(r.List, other.List) && term.Equal(r.Parameter, other.Parameter)
}

func (r Reading) of(l term.Term) Reading { return Reading{l, r.Gauge, r.Parameter} }

// reading returns what a fact is a reading of, if it is one.
func (c *Case) reading(fact int) (Reading, bool) {
	g := c.t.gaugeOf[terms.Functor(c.Facts[fact])]
	if g == nil || terms.Functor(c.Facts[fact]) != g.sums {
		return Reading{}, false
	}
	return Reading{c.Arg(fact, 0), g, c.Arg(fact, 1)}, true
}

// Read returns the fact that has a reading, or -1.
func (c *Case) Read(r Reading) int {
	for i := range c.Facts {
		if found, ok := c.reading(i); ok && found.is(r) {
			return i
		}
	}
	return -1
}

// readings returns the facts that are readings of a list.
func (c *Case) readings(l term.Term) (facts []int) {
	for i := range c.Facts {
		if r, ok := c.reading(i); ok && term.Equal(r.List, l) {
			facts = append(facts, i)
		}
	}
	return facts
}

// Measure takes some readings, and those that relate them to each other, and states all that
// follows for them. A list that is only swept gets the gauge spare. It may be called again for new cells.
func (c *Case) Measure(wanted []Reading, spare *Gauge) {
	for i := range c.Facts {
		if r, ok := c.reading(i); ok {
			wanted = append(wanted, r)
		}
	}
	for _, r := range c.spread(wanted, spare) {
		c.take(r)
	}
	for i := range c.Facts {
		switch r, ok := c.reading(i); {
		case ok && r.List == term.Nil && c.Live(i):
			c.become(c.Unfold(i))
		case ok:
			c.bound(i, r)
		case c.note(i).sweep != nil:
			c.total(i)
		case c.note(i).mixer != nil:
			c.balanceMixer(c.note(i).mixer, i)
		case c.linked(i) != nil:
			c.balance(i)
		}
		for part, d := range c.note(i).denials {
			c.exclude(d, part, i)
		}
	}
	for _, fact := range slices.Concat(c.Anchors, c.Ends) {
		c.compare(c.Arg(fact, 0))
	}
}

// spread adds to some readings those of the lists that are linked to theirs.
func (c *Case) spread(wanted []Reading, spare *Gauge) (readings []Reading) {
	var add func(r Reading)
	add = func(r Reading) {
		if slices.ContainsFunc(readings, r.is) {
			return
		}
		readings = append(readings, r)
		for link := range c.Facts {
			lists := c.listsOf(link)
			if r.List == term.Nil || indexOf(lists, r.List) < 0 {
				continue
			}
			for _, l := range lists {
				if c.note(link).sweep == nil || c.passedOn(l) {
					add(r.of(l))
				}
			}
		}
	}
	for _, r := range wanted {
		add(r)
	}
	for link := range c.Facts {
		for _, l := range c.listsOf(link) {
			if c.note(link).sweep != nil && (l == term.Nil || c.Owner(l) < 0) {
				add(Reading{l, spare, NoParameter})
			}
		}
	}
	return readings
}

func (c *Case) listsOf(link int) (lists []term.Term) {
	for _, arg := range c.linked(link) {
		lists = append(lists, c.Arg(link, arg))
	}
	return lists
}

// family returns the lists that are made of one another by writes, cuts and seams.
func (c *Case) family(l term.Term) []term.Term {
	family := all(l)
	for n := 0; n < len(family); n++ {
		for link := range c.Facts {
			if lists := c.listsOf(link); family[n] != term.Nil && c.note(link).sweep == nil && indexOf(lists, family[n]) >= 0 {
				family = append(family, without(lists, func(l term.Term) bool { return l == term.Nil || indexOf(family, l) >= 0 })...)
			}
		}
	}
	return family
}

// Owner returns the first of the anchors and ends that is in the family of a list, or -1.
func (c *Case) Owner(l term.Term) int {
	family := c.family(l)
	for _, fact := range slices.Concat(c.Anchors, c.Ends) {
		if indexOf(family, c.Arg(fact, 0)) >= 0 {
			return fact
		}
	}
	return -1
}

// passedOn reports whether a list is made by one sweep only to be made into another by a second.
func (c *Case) passedOn(l term.Term) bool {
	family, sweeps := c.family(l), 0
	for link := range c.Facts {
		lists := c.listsOf(link)
		if c.note(link).sweep != nil && len(lists) > 1 && slices.ContainsFunc(lists, func(l term.Term) bool { return indexOf(family, l) >= 0 }) {
			sweeps++
		}
	}
	return sweeps > 1 && c.Owner(l) < 0
}

// take makes a reading a fact, if its list is proper.
func (c *Case) take(r Reading) {
	if c.Read(r) >= 0 || c.t.hasSums(r.Gauge) == nil {
		return
	}
	if proper, ok := c.Proper(r.List); ok {
		c.become(c.UseFor(c.t.hasSums(r.Gauge), all(r.Parameter), proper))
	}
}

// weigh returns the fact with the weights of an element.
func (c *Case) weigh(r Reading, element term.Term) int {
	find := func() int {
		for i, fact := range c.Facts {
			if terms.Functor(fact) == r.Gauge.weigh && term.Equal(c.Arg(i, 0), element) && term.Equal(c.Arg(i, 1), r.Parameter) {
				return i
			}
		}
		return -1
	}
	if at := find(); at >= 0 {
		return at
	}
	c.become(c.UseFor(c.t.hasWeights(r.Gauge, element, r.Parameter), all(element, r.Parameter)))
	at := find()
	c.Retire(at) // the facts beside it say the same more simply
	return at
}

// count returns the premises of a census: a reading, some cells and their weights.
func (c *Case) count(fact int, cells []int) []int {
	r, _ := c.reading(fact)
	on := append([]int{fact}, cells...)
	for _, cell := range cells {
		on = append(on, c.weigh(r, c.Arg(cell, 2)))
	}
	return on
}

// toldApart returns the cells of a list if it is an anchor. Those of any other may not differ.
func (c *Case) toldApart(l term.Term) []int {
	if slices.ContainsFunc(c.Anchors, func(anchor int) bool { return term.Equal(c.Arg(anchor, 0), l) }) {
		return c.Cells(l)
	}
	return nil
}

// bound states that a reading includes the cells of its list.
func (c *Case) bound(fact int, r Reading) {
	cells := c.toldApart(r.List)
	if !c.meet(fact, meeting{fact, len(cells)}) {
		return
	}
	for from := 0; from == 0 || from+maxCounted <= len(cells); from++ {
		some := cells[from:min(from+maxCounted, len(cells))]
		on := c.count(fact, some)
		c.become(c.Use(c.t.bounds(r.Gauge, len(some)), on...))
	}
}

// balance relates the readings on the sides of a write, a cut or a seam.
func (c *Case) balance(link int) {
	p, lists := terms.Functor(c.Facts[link]), c.listsOf(link)
	whole := lists[0]
	if p == c.t.seam {
		whole = lists[2]
	}
	for _, fact := range c.readings(whole) {
		r, _ := c.reading(fact)
		on := []int{link}
		for _, l := range lists {
			on = append(on, c.Read(r.of(l)))
		}
		if slices.Contains(on, -1) || !c.meet(link, meeting{fact, -1}) {
			continue
		}
		if p != c.t.seam {
			on = append(on, c.weigh(r, c.Arg(link, 2)))
		}
		if p == c.t.put {
			on = append(on, c.weigh(r, c.Arg(link, 3)))
		}
		c.become(c.Use(c.t.balance(r.Gauge, p), on...))
	}
}

// exclude states which totals are zero because of a condition on all cells. If that names
// the position of a cell, it may make an exception there.
func (c *Case) exclude(d *denial, part, guard int) {
	if d.trigger == nil || terms.Functor(d.trigger) != c.t.at || c.t.Deep(d.rest) || !c.applies(d, guard) {
		return
	}
	l := d.instance(c.Facts[guard]).Apply(d.list)
	exceptions := [][]int{nil}
	for _, cell := range c.Cells(l) {
		if draft.Mentions(c.Arg(cell, 1), c.Facts[guard]) {
			exceptions = append(exceptions, []int{cell})
		}
	}
	for _, fact := range c.readings(l) {
		if !c.meet(fact, meeting{guard, part}) {
			continue
		}
		r, _ := c.reading(fact)
		for _, cells := range exceptions {
			census := c.t.census(r.Gauge, len(cells))
			apart := term.Subst(mapTerms(new(draft.Vars).Many(int(*census.fresh)), func(v term.Term) term.Term {
				return term.Shift(v, term.Span(term.List(c.Facts[guard], r.Parameter)))
			}))
			apart[vL], apart[vP] = l, r.Parameter
			for _, cell := range cells {
				apart[census.positions[0].(term.Var)] = c.Arg(cell, 1)
			}
			premises := append(mapTerms(census.premises, apart.Apply), c.Facts[guard])
			lemma := c.t.remember("excluded", append(all(d.rest), premises...), func() *draft.Rule { return c.t.excluded(d, r.Gauge, premises) })
			if lemma != nil {
				on := append(c.count(fact, cells), guard)
				c.become(c.Use(lemma, on...))
			}
		}
	}
}

// excluded is the lemma that some totals come from the cells of a census alone, since a condition
// forbids all others that have those weights. Its premises are the census and the condition.
func (t *Theory) excluded(d *denial, g *Gauge, premises []term.Term) *draft.Rule {
	guard, cells := len(premises)-1, (len(premises)-2)/2
	l, parameter, fresh := term.Args(premises[0])[0], term.Args(premises[0])[1], draft.Beyond(premises...)
	position, element, amount := fresh.New(), fresh.New(), fresh.New()
	s := d.instance(premises[guard])
	s.Match(d.trigger, t.At(l, position, element))
	body := append(t.Position(position), integer(amount), Differ(amount, term.Int(0)))
	if cells > 0 {
		exception := term.Args(premises[1])[1]
		body = append(body, integer(exception), Differ(exception, position))
	}
	var chosen []int
	var equations []term.Term
	for j, w := range g.Weights {
		if !t.Valid(s.Apply(d.rest), append(all(atom(w.value, element, parameter, amount)), body...)...) {
			continue
		}
		known := term.Term(term.Int(0))
		if cells > 0 {
			known = Totals(premises[2])[j]
		}
		chosen, equations = append(chosen, j), append(equations, same(Totals(premises[0])[j], known))
	}
	if chosen == nil {
		return nil
	}
	if d.sorted {
		premises = append(slices.Clip(premises), t.Sorted(l))
	}
	return t.Prove(draft.Lemma{Name: "none", Premises: premises, Cases: draft.One(equations...)}, func(goal *draft.Goal, _ *draft.Rule) bool {
		on := []int{0, 1, 2}[:guard]
		goals := draft.Each(goal.Apply(t.placed(t.at)), func(goal *draft.Goal) []*draft.Goal { return goal.Use(t.witness(g, cells, chosen), on...) })
		return draft.All(goals, func(goal *draft.Goal) bool {
			for cell := guard + 1; cell < len(goal.Facts); cell++ {
				if s := d.instance(goal.Facts[guard]); s.Match(d.trigger, goal.Facts[cell]) {
					t.denyAt(goal, d, s, guard, cell)
				}
			}
			return goal.Conclude()
		})
	})
}
