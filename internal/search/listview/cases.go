package listview

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/lists"
)

// A doubt is a total about which the view may know more by way of an element that adds to it.
type doubt struct {
	lists.Reading
	weight *lists.Weight
}

// cases splits a start until each case has all the elements that the view should be asked about.
func (d *derivation) cases(s start, doubts func(start) []doubt) (cases []start) {
	echoes := d.quorums != nil && d.steps.echoes != nil && s.reached > 0
	for _, sorted := range d.sorted {
		if s.reached >= 0 {
			s.Fold(sorted, s.reached)
		}
		if echoes || d.sets && s.reached > 0 {
			s.Fold(sorted, 0)
		}
	}
	for _, h := range d.helpers {
		h.apply(s)
	}
	s.Bags = d.quorums != nil
	followed := d.follow(s, s.Case)
	if echoes {
		followed = slices.DeleteFunc(followed, d.repeats)
	}
	if d.quorums != nil && !(d.split && d.ofElement(s)) {
		followed = d.specialised(followed)
	}
	for _, c := range followed {
		for _, c := range d.witnessed(c, func(c start) []doubt { return append(doubts(c), d.inhabited(c)...) }, 0) {
			cases = append(cases, d.lookedUp(c)...)
		}
	}
	return cases
}

// attained splits some starts so that they have the elements that are the largest and the least.
func (d *derivation) attained(starts []start) (split []start) {
	if d.watch == 0 {
		return starts
	}
	for _, s := range starts {
		for _, c := range s.Expand() {
			for _, c := range c.Attain() {
				split = append(split, start{c, s.reached})
			}
		}
	}
	return split
}

// follow follows the cells of some cases that come from a start.
func (d *derivation) follow(s start, cases ...*lists.Case) (starts []start) {
	for _, c := range cases {
		for _, next := range c.Follow(d.ordered) {
			starts = append(starts, start{next, s.reached})
		}
	}
	return starts
}

// counted returns the totals that a query reckons with, while it has fewer elements than the view watches.
func (d *derivation) counted(c start) (doubts []doubt) {
	if len(d.cells(c)) >= d.watch {
		return nil
	}
	for _, p := range c.Proposals() {
		for _, r := range d.readingsAt(c, nil) {
			if p.Weight != d.Length() && slices.Contains(d.watched, r.tally.list) && c.Owner(p.List) == c.Anchors[r.tally.list] {
				doubts = append(doubts, doubt{r.Reading, p.Weight})
			}
		}
	}
	return doubts
}

// retied returns the totals for the new value of a global, of which the state before says nothing.
func (d *derivation) retied(c start) (doubts []doubt) {
	const most = 3 // elements
	if c.reached < 0 || len(d.cells(c)) >= most {
		return nil
	}
	after := d.readings(d.partsOf(c.Arg(0, 0)), nil, nil)
	for i, r := range d.readingsAt(c, nil) {
		for _, w := range r.Gauge.Weights {
			if slices.Contains(d.watched, r.tally.list) && !term.Equal(r.Parameter, after[i].Parameter) {
				doubts = append(doubts, doubt{lists.Reading{List: r.List, Gauge: r.Gauge, Parameter: after[i].Parameter}, w})
			}
		}
	}
	return doubts
}

// inhabited returns the lengths of the queues and sets, while no element is known at all.
func (d *derivation) inhabited(c start) (doubts []doubt) {
	if c.reached < 0 || len(d.cells(c)) > 0 {
		return nil
	}
	for _, r := range d.readingsAt(c, nil) {
		if slices.Contains(d.watched, r.tally.list) && !d.processes[r.tally.list] {
			doubts = append(doubts, doubt{r.Reading, d.Length()})
		}
	}
	return doubts
}

// witnessed splits a case on whether its known elements account for each doubt, but for so many that are settled.
func (d *derivation) witnessed(c start, doubts func(start) []doubt, settled int) (cases []start) {
	if d.tallies == nil || settled >= len(doubts(c)) {
		return []start{c}
	}
	d.measure(c, d.cells(c))
	next := doubts(c)[settled]
	accounted, another := c.Witness(next.Reading, next.weight)
	for _, known := range accounted {
		cases = append(cases, d.witnessed(start{known, c.reached}, doubts, settled+1)...)
	}
	for _, more := range d.follow(c, another...) {
		cases = append(cases, d.witnessed(more, doubts, settled)...)
	}
	return cases
}

// lookedUp splits a case so that it has the cells that go with those it has: those beside them, or in a
// view across lists, those to which the touched cells point and the front of each queue.
func (d *derivation) lookedUp(c start) []start {
	if c.reached < 0 || !d.across && d.beside == nil {
		return []start{c}
	}
	cases := []*lists.Case{c.Case}
	lookUp := func(list int, position func(*lists.Case) term.Term) {
		gauge := d.tallies[slices.IndexFunc(d.tallies, func(t tally) bool { return t.list == list && t.tie.kind == untied })].gauge
		var next []*lists.Case
		for _, c := range cases {
			next = append(next, c.LookUp(lists.Reading{List: c.Arg(c.Anchors[list], 0), Gauge: gauge, Parameter: lists.NoParameter}, position(c))...)
		}
		cases = next
	}
	if !d.across {
		row := slices.Concat(d.watched, d.beside)
		for _, from := range row {
			for _, cell := range c.Cells(c.Arg(c.Anchors[from], 0)) {
				for _, list := range row {
					lookUp(list, func(c *lists.Case) term.Term { return c.Arg(cell, 1) })
				}
			}
		}
		return d.follow(c, cases...)
	}
	for _, p := range d.steps.pointers {
		for _, cell := range c.Cells(c.Arg(c.Anchors[p.list], 0)) {
			if c.Touched(cell) && p.In(c.Arg(cell, 2)) != nil {
				lookUp(p.into, func(c *lists.Case) term.Term { return p.In(c.Arg(cell, 2)) })
			}
		}
	}
	for _, list := range d.steps.queues {
		lookUp(list, func(*lists.Case) term.Term { return d.First })
	}
	return d.follow(c, cases...)
}
