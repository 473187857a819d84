package listview

import (
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/search/listview/internal/lists"
	"github.com/pleat/pleat/internal/search/numeric"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// maxLiterals bounds the size of a view. Each takes some kilobytes in the search for an invariant.
const maxLiterals = 12_000

var errTooLarge = errors.New("the view has too many cases")

// A plan says what a view keeps of the lists.
type plan struct {
	watch   int   // how many elements at once
	watched []int // the lists from which they come
	beside  []int // the lists that have a further element for each position of the one that is watched
	across  bool  // it takes one from each of those, and looks up the positions that elements hold
	indexed bool  // it keeps their positions
	ordered bool  // and has those of one list in order
	tallies []tally
	quorums []sum          // if it is made for those: see quorum.go
	sets    bool           // it knows that a sorted list has no element twice
	split   bool           // the facet for an element has only the totals that are tied to it
	flocks  []*lists.Flock // of the messages that they count: see flock.go
	helpers []helper       // what it takes to be true of the state before a step
	spare   *lists.Gauge   // for the lists that are not the state's
}

func (p plan) is(q plan) bool {
	return p.watch == q.watch && slices.Equal(p.beside, q.beside) && p.across == q.across &&
		slices.Equal(p.watched, q.watched) && p.indexed == q.indexed && p.ordered == q.ordered &&
		slices.Equal(p.tallies, q.tallies) && p.spare == q.spare && slices.Equal(p.quorums, q.quorums) && p.sets == q.sets && len(p.flocks) == len(q.flocks) && p.split == q.split && slices.Equal(p.helpers, q.helpers)
}

// A view is a set of Horn clauses without lists, which every reachable state satisfies.
type view struct {
	*model
	plan
	facets  []*facet
	prover  *numeric.Prover
	guesses []transform.Clause // for the prover
	proved  bool               // some claim has been proved by it
}

// A facet is the predicate of a view for elements of given lists. Its claim is
//
//	facet(Globals, Totals, Elements) :- reach(State), the lists are proper, they have those elements and totals.
type facet struct {
	lists     []int
	predicate term.Functor
	claim     *draft.Rule
	parts     []part // one for each argument
	sampled   bool
}

// A part says what an argument of a facet is.
type part struct {
	kind   partKind
	index  int // of the global or the element; -1 for a total that is not tied to an element
	list   int // of an element that is beside another
	tally  tally
	weight *lists.Weight
}

type partKind int

const (
	globalPart partKind = iota
	positionPart
	elementPart
	besidePart // the element at the same position of another list
	totalPart
)

// A tied reading is one that a facet has, for one of its elements or for none.
type tied struct {
	lists.Reading
	tally   tally
	element int
}

// readings returns those that a facet has for some parts of a state, and for elements at some positions.
func (v *view) readings(parts state, from []int, positions []term.Term) (readings []tied) {
	for _, t := range v.tallies {
		add := func(parameter term.Term, element int) {
			readings = append(readings, tied{lists.Reading{List: parts.Apply(v.lists[t.list]), Gauge: t.gauge, Parameter: parameter}, t, element})
		}
		if v.split && len(from) > 0 && t.tie.kind != toPosition {
			continue
		}
		switch t.tie.kind {
		case untied:
			add(lists.NoParameter, -1)
		case toGlobal:
			add(parts.Apply(v.globals[t.tie.index]), -1)
		case toPosition:
			for n, list := range from {
				if list == t.tie.index {
					add(positions[n], n)
				}
			}
		}
	}
	return readings
}

// A derivation is the clauses of some new facets, and of a query, while they are being found.
type derivation struct {
	*view
	block    *draft.Block
	facets   []*facet
	goals    []*draft.Goal // of those facets
	clauses  []transform.Clause
	numbered map[string]int // of each clause, among those of its predicate
	size     int            // in literals
	leaves   []leaf
	ignored  []term.Term
}

// A leaf is a goal that will be closed by folding a clause.
type leaf struct {
	*draft.Goal
	head   term.Term
	clause int
	body   []int
}

// A query is a predicate of a view that is true if a claim is false.
type query struct {
	clause  transform.Clause // false :- query
	refuted *draft.Rule      // that clause, which is yet to be proved
	claim   *draft.Rule      // the obligation, by way of it
	ignored []term.Term
}

// ask derives the query for an obligation, and the facets that it needs.
func (v *view) ask(obligation transform.Clause) *query {
	d := &derivation{view: v, block: new(draft.Block), numbered: map[string]int{}}
	head := v.Fresh("violated", 0).Name
	claim, starts := v.violate(obligation)
	for _, s := range d.attained(starts) {
		for _, c := range d.pigeonholed(d.cases(s, d.counted)) {
			d.finish(c, head)
		}
	}
	for n := 0; n < len(d.goals); n++ {
		for _, s := range v.enter(d.goals[n], v.shaped, span(1, len(v.lists))) {
			for _, c := range d.cases(s, d.retied) {
				d.finish(c, nil)
			}
		}
	}
	heads := []term.Term{head}
	for _, g := range d.goals {
		heads = append(heads, g.Head)
	}
	for _, h := range heads { // the kernel knows a predicate only by a clause
		if !slices.ContainsFunc(d.clauses, func(c transform.Clause) bool { return terms.Functor(c.Head) == terms.Functor(h) }) {
			d.clauses = append(d.clauses, transform.Clause{Head: h, Body: []term.Term{transform.False}})
		}
	}
	v.Define(d.clauses...)
	q := &query{clause: transform.Clause{Head: transform.False, Body: []term.Term{head}}, claim: claim, ignored: d.ignored}
	q.refuted = draft.Promise(q.clause)
	for _, l := range d.leaves {
		at := l.FoldGiving(l.head, v.Clause(terms.Functor(l.head), l.clause), l.body...)
		if l.head == term.Term(head) {
			l.Fold(q.refuted, at)
		}
		l.Close()
	}
	v.facets = append(v.facets, d.facets...)
	return q
}

// facetFor returns the facet for elements of some lists, and claims it if it is new.
func (d *derivation) facetFor(from []int) *facet {
	for _, f := range slices.Concat(d.view.facets, d.facets) {
		if slices.Equal(f.lists, from) {
			return f
		}
	}
	f, fresh := &facet{lists: from}, draft.Beyond(d.pattern)
	var args, conditions []term.Term
	add := func(arg term.Term, p part) { args, f.parts = append(args, arg), append(f.parts, p) }
	for i, g := range d.globals {
		add(g, part{kind: globalPart, index: i})
	}
	body, positions := append([]term.Term{d.reached(d.pattern)}, d.proper()...), fresh.Many(len(from))
	for n, list := range from {
		element := fresh.New()
		if d.indexed {
			add(positions[n], part{kind: positionPart, index: n})
		}
		add(element, part{kind: elementPart, index: n})
		body, conditions = append(body, d.At(d.lists[list], positions[n], element)), append(conditions, d.Position(positions[n])...)
		for _, other := range d.beside {
			x := fresh.New()
			add(x, part{kind: besidePart, index: n, list: other})
			body = append(body, d.At(d.lists[other], positions[n], x))
		}
		for k := range n {
			switch {
			case from[k] != list:
			case !d.ordered:
				conditions = append(conditions, lists.Differ(positions[k], positions[n]))
			case k == n-1:
				conditions = append(conditions, lists.Less(positions[k], positions[n]))
			}
		}
	}
	for _, r := range d.readings(nil, from, positions) {
		totals := fresh.Many(len(r.Gauge.Weights))
		body = append(body, r.Gauge.Sums(r.List, r.Parameter, totals))
		for j, w := range r.Gauge.Weights {
			add(totals[j], part{kind: totalPart, index: r.element, tally: r.tally, weight: w})
		}
	}
	f.predicate = d.Fresh([]string{"state_view", "element_view", "pair_view", "triple_view"}[len(from)], len(args))
	var g *draft.Goal
	f.claim, g = d.Claim(d.block, transform.Clause{Head: term.New(f.predicate.Name, args...), Body: append(body, conditions...)}, true)
	d.facets, d.goals = append(d.facets, f), append(d.goals, g)
	return f
}

// A cell is a fact about an element of a watched list.
type cell struct {
	list, fact int
	beside     []int // the facts for the same position in the lists beside it
}

// cells returns those of the anchors that are watched, by list, and in order if the view is.
func (d *derivation) cells(c start) (cells []cell) {
	for _, list := range d.watched {
		facts := c.Cells(c.Arg(c.Anchors[list], 0))
		if d.ordered {
			slices.SortStableFunc(facts, func(a, b int) int {
				if c.Entails(lists.Less(c.Arg(a, 1), c.Arg(b, 1))) {
					return -1
				}
				return 1
			})
		}
		for _, fact := range facts {
			row := cell{list: list, fact: fact}
			for _, other := range d.beside {
				row.beside = append(row.beside, c.CellAt(c.Arg(c.Anchors[other], 0), c.Arg(fact, 1)))
			}
			if !slices.Contains(row.beside, -1) {
				cells = append(cells, row)
			}
		}
	}
	return cells
}

// readingsAt returns the readings for some cells of the state before a step.
func (d *derivation) readingsAt(c start, cells []cell) []tied {
	from, positions := make([]int, len(cells)), make([]term.Term, len(cells))
	for n, cell := range cells {
		from[n], positions[n] = cell.list, c.Arg(cell.fact, 1)
	}
	return d.readings(d.partsOf(c.Arg(max(c.reached, 0), 0)), from, positions)
}

func (d *derivation) measure(c start, cells []cell) {
	if d.tallies == nil {
		return
	}
	var wanted []lists.Reading
	for _, r := range d.readingsAt(c, cells) {
		wanted = append(wanted, r.Reading)
	}
	c.Measure(wanted, d.spare)
}

// tuples returns the largest sets of some cells that the view watches at once.
func (d *derivation) tuples(cells []cell) [][]cell {
	if !d.across {
		return subsets(cells, min(d.watch, len(cells)))
	}
	present := func(cells []cell) int {
		return len(slices.CompactFunc(slices.Clone(cells), func(a, b cell) bool { return a.list == b.list }))
	}
	return slices.DeleteFunc(subsets(cells, min(d.watch, present(cells))), func(some []cell) bool { return present(some) < len(some) })
}

// ofElement reports whether a case is one of a facet that has elements.
func (d *derivation) ofElement(c start) bool {
	return slices.ContainsFunc(d.facets, func(f *facet) bool { return len(f.lists) > 0 && f.predicate == terms.Functor(c.Head) })
}

// finish makes a clause of a case, with its own head unless one is given. Its body has the
// view of the state before, for each set of as many known elements as it watches, and all the flat facts.
func (d *derivation) finish(c start, head term.Term) {
	cells := d.cells(c)
	tuples := d.tuples(cells)
	d.measure(c, cells)
	if d.split && len(cells) > 0 && !d.ofElement(c) {
		tuples = append(tuples, nil)
		d.measure(c, nil)
	}
	if d.sets {
		c.BoundSets()
	}
	if d.tallies != nil && c.Refute() {
		return
	}
	d.ignored = append(d.ignored, c.Ignored...)
	var body []int
	if c.reached >= 0 {
		for _, some := range tuples {
			body = append(body, d.suppose(c, some)...)
		}
	}
	if head == nil {
		head = c.Head
	}
	kept := append(c.At(body), head)
	for _, fact := range c.At(c.Known()) {
		if d.Owns(fact) {
			kept = append(kept, fact)
		}
	}
	idle := slices.DeleteFunc(c.Positions(), func(i term.Term) bool { return d.indexed || draft.Mentions(i, kept...) })
	for _, fact := range c.Known() {
		if !slices.Contains(body, fact) && !slices.ContainsFunc(idle, func(i term.Term) bool { return draft.Mentions(i, c.Facts[fact]) }) {
			body = append(body, fact)
		}
	}
	d.size += len(body)
	if d.size > maxLiterals {
		d.Check(errTooLarge)
	}
	atoms, _ := term.Renumber(append([]term.Term{head}, c.At(body)...)...)
	key := terms.Key(atoms...)
	number, known := d.numbered[key]
	if !known {
		for _, other := range d.clauses {
			if terms.Functor(other.Head) == terms.Functor(head) {
				number++
			}
		}
		d.clauses, d.numbered[key] = append(d.clauses, transform.Clause{Head: atoms[0], Body: atoms[1:]}), number
	}
	d.leaves = append(d.leaves, leaf{c.Goal, head, number, body})
}

// suppose folds the claim for some cells of the state before, and returns the new fact, if that can be done.
func (d *derivation) suppose(c start, cells []cell) []int {
	on, from := append([]int{c.reached}, c.Anchors...), []int{}
	for _, cell := range cells {
		on, from = append(append(on, cell.fact), cell.beside...), append(from, cell.list)
	}
	for _, r := range d.readingsAt(c, cells) {
		on = append(on, c.Read(r.Reading))
	}
	if slices.Contains(on, -1) {
		return nil
	}
	f := d.facetFor(from)
	c.Use(f.claim, on...)
	if terms.Functor(c.Facts[c.Last()]) != f.predicate {
		return nil
	}
	return []int{c.Last()}
}

// subsets returns the ways to choose n items, in their order.
func subsets[T any](items []T, n int) (all [][]T) {
	if n == 0 {
		return [][]T{nil}
	}
	for i := range items {
		for _, rest := range subsets(items[i+1:], n-1) {
			all = append(all, append([]T{items[i]}, rest...))
		}
	}
	return all
}
