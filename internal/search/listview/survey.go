package listview

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/search/listview/internal/lists"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// maxPlaces bounds the kinds of element that are counted in one list.
const maxPlaces = 24

// A survey is what some clauses do with the lists of a model.
type survey struct {
	indexed   bool // a position is stored, or compared with what is stored
	ordered   bool // a condition depends on the order of the elements
	sums      []sum
	quorums   []sum // the counts of messages, for each value of a parameter that has few
	sought    []sum // the counts of the elements that are looked for
	stamps    []sum // the counts of the elements that hold the value of a global, to which they are set or compared
	pointers  []pointer
	echoes    []echo
	queues    []int           // the lists whose front a step looks at
	stepped   []place         // the fields that are counted up or down
	spare     []*lists.Weight // those that are summed over lists which are not the state's
	constants map[string]bool // the numbers that are written in elements, each with its list and place
	ignored   []term.Term
}

// A sum is a weight to be totalled over one list, with the source of its parameter.
type sum struct {
	list   int
	weight *lists.Weight
	tie    tie
}

// A place is a field of the elements of a list.
type place struct {
	list int
	lists.Field
}

func (p place) is(q place) bool { return p.list == q.list && p.Is(q.Field) }

// A pointer is a place that holds positions in another list.
type pointer struct {
	place
	into int
}

// A tie says which value a parameter takes.
type tie struct {
	kind  tieKind
	index int // of the list or the global
}

type tieKind int

const (
	untied     tieKind = iota
	toPosition         // that of each watched element of a list
	toGlobal
)

// surveySteps looks at init and trans.
func (m *model) surveySteps() {
	body := append([]term.Term{m.reached(m.pattern)}, m.proper()...)
	if list := slices.Index(m.processes, true); list >= 0 && slices.Contains(m.processes, false) { // to see what is asked of every process
		fresh := draft.Beyond(m.pattern)
		position := fresh.New()
		body = append(append(body, m.At(m.lists[list], position, fresh.New())), m.Position(position)...)
	}
	for list := range m.lists {
		m.fine = append(m.fine, m.fineKinds(list))
	}
	_, g := m.Claim(new(draft.Block), transform.Clause{Head: transform.False, Body: body}, true)
	m.steps = m.survey(m.enter(g, m.shaped, span(1, len(m.lists))))
	for list := range m.lists {
		var kinds []*lists.Weight
		for _, pattern := range m.places(list) {
			kinds = append(kinds, m.Count(pattern, nil))
		}
		m.kinds, m.others = append(m.kinds, kinds), append(m.others, m.Others(kinds))
	}
	for _, p := range m.steps.stepped {
		for _, s := range m.sumsOf(p) {
			m.steps.add(s)
		}
	}
}

func (m *model) survey(starts []start) survey {
	s := survey{constants: map[string]bool{}}
	for _, first := range starts {
		for _, c := range first.Follow(false) {
			s.ordered, s.ignored = s.ordered || c.Ordered(), append(s.ignored, c.Ignored...)
			s.noteCells(m, start{c, first.reached})
			s.noteStepped(start{c, first.reached})
			s.noteEchoes(m, start{c, first.reached})
			s.noteSums(m, start{c, first.reached})
			s.noteQuorums(m, start{c, first.reached})
		}
	}
	s.indexed = s.indexed || s.ordered
	return s
}

// tieOf says where in a case a value comes from, if it is a position or a global.
func (m *model) tieOf(c start, value term.Term) tie {
	for i, anchor := range c.Anchors {
		if slices.ContainsFunc(c.Cells(c.Arg(anchor, 0)), func(cell int) bool { return c.Arg(cell, 1) == value }) {
			return tie{toPosition, i}
		}
	}
	if c.reached >= 0 {
		parts := m.partsOf(c.Arg(c.reached, 0))
		if i := slices.IndexFunc(m.globals, func(g term.Term) bool { return parts.Apply(g) == value }); i >= 0 {
			return tie{toGlobal, i}
		}
	}
	return tie{}
}

func (s *survey) noteCells(m *model, c start) {
	stored := []term.Term{c.Facts[0]}
	if c.reached >= 0 {
		stored = append(stored, c.Facts[c.reached])
		for list, anchor := range c.Anchors {
			if terms.Functor(c.Arg(anchor, 0)).Name == term.Cons && !slices.Contains(s.queues, list) {
				s.queues = append(s.queues, list)
			}
		}
	}
	for n, fact := range slices.Concat(c.Anchors, c.Ends) {
		list := n % len(m.lists)
		for _, cell := range c.Cells(c.Arg(fact, 0)) {
			element := c.Arg(cell, 2)
			stored = append(stored, element)
			walk(element, fmt.Sprint(list), func(path string, part term.Term) term.Term {
				s.constants[path+terms.Key(part)] = true
				return part
			})
			for _, v := range terms.Variables(element) {
				from := m.tieOf(c, v)
				for _, other := range c.ComparedWith(v) {
					if global := m.tieOf(c, other); global.kind == toGlobal {
						s.stamps = append(s.stamps, sum{list, m.Count(element, v), global})
					}
				}
				if from.kind != toPosition || from.index == list {
					continue
				}
				p := pointer{place{list, lists.FieldOf(v, element)}, from.index}
				if !slices.ContainsFunc(s.pointers, func(q pointer) bool { return p.is(q.place) }) {
					s.pointers = append(s.pointers, p)
				}
				if !m.processes[list] { // a message that names a process
					s.add(sum{list, m.Count(element, v), from})
				}
			}
		}
	}
	s.indexed = s.indexed || slices.ContainsFunc(c.Positions(), func(i term.Term) bool { return draft.Mentions(i, stored...) })
}

func (s *survey) noteStepped(c start) {
	for list, end := range c.Ends {
		for _, before := range c.Cells(c.Arg(c.Anchors[list], 0)) {
			for _, after := range c.Cells(c.Arg(end, 0)) {
				for _, f := range c.Stepped(before, after) {
					if p := (place{list, f}); !slices.ContainsFunc(s.stepped, p.is) {
						s.stepped = append(s.stepped, p)
					}
				}
			}
		}
	}
}

// sumsOf returns what is worth totalling of a field that is counted up or down. An amount is summed,
// whether or not the program does so. If it is a level, a position in another list, then the
// elements of each kind at a level are counted, and those above it.
func (m *model) sumsOf(p place) (sums []sum) {
	at := slices.IndexFunc(m.steps.pointers, func(q pointer) bool { return p.is(q.place) })
	if at < 0 {
		for _, w := range m.Sums(p.Field) {
			sums = append(sums, sum{list: p.list, weight: w})
		}
		return sums
	}
	level := tie{toPosition, m.steps.pointers[at].into}
	for _, kind := range m.kinds[p.list] {
		if pattern := kind.Shares[0].Element; terms.IsVar(p.In(pattern)) {
			sums = append(sums, sum{p.list, m.Count(pattern, p.In(pattern)), level})
		}
	}
	return append(sums, sum{p.list, m.Above(p.Field), level})
}

// listOf returns the list of the state to whose family one of a case belongs, or -1.
func (m *model) listOf(c start, l term.Term) int {
	n := slices.Index(slices.Concat(c.Anchors, c.Ends), c.Owner(l))
	if n < 0 {
		return n
	}
	return n % len(m.lists)
}

func (s *survey) noteSums(m *model, c start) {
	for _, p := range c.Sought() {
		if n := m.listOf(c, p.List); n >= 0 {
			s.sought = append(s.sought, sum{list: n, weight: p.Weight})
		}
	}
	for _, p := range c.Proposals() {
		switch n := m.listOf(c, p.List); {
		case n < 0 && p.Parameter == nil && p.Weight != m.Length() && !slices.Contains(s.spare, p.Weight):
			s.spare = append(s.spare, p.Weight)
		case n < 0:
		case p.Parameter == nil:
			s.add(sum{list: n, weight: p.Weight})
		case m.tieOf(c, p.Parameter).kind != untied:
			s.add(sum{n, p.Weight, m.tieOf(c, p.Parameter)})
		}
	}
}

func (s *survey) add(one sum) {
	if !slices.Contains(s.sums, one) {
		s.sums, s.indexed = append(s.sums, one), s.indexed || one.tie.kind == toPosition
	}
}

// walk replaces each number and each list in t by what visit gives for it, and for the path to it.
func walk(t term.Term, path string, visit func(path string, part term.Term) term.Term) term.Term {
	p, callable := term.FunctorOf(t)
	if !callable || p.Name == term.Cons || p.Name == term.Nil {
		return visit(path, t)
	}
	args := term.Args(t)
	for i := range args {
		args[i] = walk(args[i], fmt.Sprintf("%s %s/%d.%d", path, string(p.Name), p.Arity, i), visit)
	}
	return term.New(p.Name, args...)
}

// elements returns those that a list has in the samples, each once.
func (m *model) elements(list int) (elements []term.Term) {
	seen := map[string]bool{}
	for _, s := range m.samples {
		items, _ := term.Items(s.Apply(m.lists[list]))
		for _, x := range items {
			if key := terms.Key(x); !seen[key] {
				elements, seen[key] = append(elements, x), true
			}
		}
	}
	m.Spend(300*len(m.samples) + 2000*len(elements))
	return elements
}

// kindsOf returns the patterns of some elements, with a variable at each path that holds data.
func kindsOf(elements []term.Term, root string, data func(path string) bool) (kinds []term.Term) {
	for _, x := range elements {
		var fresh draft.Vars
		kinds = addNew(kinds, walk(x, root, func(path string, part term.Term) term.Term {
			if data(path) {
				return fresh.New()
			}
			return part
		}))
	}
	return kinds
}

// places returns patterns for the kinds of element that a list has in the samples. A number is
// part of a kind only if the clauses write out every value that occurs there, as with line numbers.
func (m *model) places(list int) []term.Term {
	elements, data := m.elements(list), map[string]bool{}
	for _, x := range elements {
		walk(x, fmt.Sprint(list), func(path string, part term.Term) term.Term {
			data[path] = data[path] || !m.steps.constants[path+terms.Key(part)]
			return part
		})
	}
	kinds := kindsOf(elements, fmt.Sprint(list), func(path string) bool { return data[path] })
	if len(kinds) > maxPlaces {
		kinds = byField(kinds)
	}
	return kinds[:min(len(kinds), maxPlaces)]
}

// byField returns patterns that each show one field of one of some kinds.
func byField(kinds []term.Term) (patterns []term.Term) {
	for _, kind := range kinds {
		for i, field := range term.Args(kind) {
			if terms.IsVar(field) {
				continue
			}
			args := draft.Beyond(kind).Many(len(term.Args(kind)))
			args[i] = field
			renamed, _ := term.Renumber(term.New(terms.Functor(kind).Name, args...))
			patterns = addNew(patterns, renamed[0])
		}
		if term.Args(kind) == nil {
			patterns = addNew(patterns, kind)
		}
	}
	return patterns
}

func addNew(ts []term.Term, t term.Term) []term.Term {
	if slices.ContainsFunc(ts, func(u term.Term) bool { return term.Equal(t, u) }) {
		return ts
	}
	return append(ts, t)
}

// A tally is a gauge on one list, with the source of its parameter.
type tally struct {
	list  int
	gauge *lists.Gauge
	tie   tie
}

// census returns the sums that say how many elements of each kind a list has.
func (m *model) census(list int) (sums []sum) {
	for _, w := range append(slices.Clip(m.kinds[list]), m.others[list]) {
		sums = append(sums, sum{list: list, weight: w})
	}
	return sums
}

// amounts returns the sum of each field that holds numbers, for a program that passes amounts around.
func (m *model) amounts() (sums []sum) {
	for list, kinds := range m.kinds {
		for _, kind := range kinds {
			pattern := kind.Shares[0].Element
			for _, v := range terms.Variables(pattern) {
				for _, w := range m.Sums(lists.FieldOf(v, pattern)) {
					sums = append(sums, sum{list: list, weight: w})
				}
			}
		}
	}
	return sums
}

// crossed adds to some sums each weight of a list for every global that another is tied to. One
// global may be given the value of the other, and what was known for that should not be lost.
func crossed(sums []sum) []sum {
	all := slices.Clone(sums)
	for _, a := range sums {
		for _, b := range sums {
			if a.list == b.list && a.tie.kind == toGlobal && b.tie.kind == toGlobal {
				all = append(all, sum{a.list, a.weight, b.tie})
			}
		}
	}
	return all
}

// talliesFor gathers some sums into gauges.
func (m *model) talliesFor(all []sum) (tallies []tally) {
	for n, first := range all {
		together := func(s sum) bool { return s.list == first.list && s.tie == first.tie }
		if slices.ContainsFunc(all[:n], together) {
			continue
		}
		var weights []*lists.Weight
		for _, s := range all[n:] {
			if together(s) && !slices.Contains(weights, s.weight) {
				weights = append(weights, s.weight)
			}
		}
		tallies = append(tallies, tally{first.list, m.Gauge(weights), first.tie})
	}
	return tallies
}
