package listview

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/search/listview/internal/lists"
	"github.com/pleat/pleat/internal/search/sample"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A model is what the claims about one system share.
type model struct {
	*lists.Theory
	reach term.Functor
	shape
	shaped  *draft.Rule   // the lemma that reachable states have the shape
	sorted  []*draft.Rule // the lemmas that some of their lists are sorted; nil until that is asked
	samples []state
	steps   survey            // of init and trans
	kinds   [][]*lists.Weight // for each list, the count of each kind of element
	others  []*lists.Weight   // for each list, the count of the elements that are of no such kind
	fine    [][]term.Term     // for each list, finer kinds for the views of quorums
	learned []*transform.Rule // the lemmas that have been looked at for helpers
	known   []helper
	views   []*view
	lost    []term.Term // literals for want of which a list had to be left out

	suggest func(x term.Var, t term.Term) []string // names for a variable
	numbers term.Atom                              // the type test for what the program computes with
	said    map[string]string                      // the claim for which each sentence of an invariant was first written
}

// A shape is a pattern for the states, whose variables are its parts. A part that is neither
// global nor a list is a list about which nothing could be proved.
type shape struct {
	pattern        term.Term
	globals, lists []term.Term
	processes      []bool // for each list: it has elements from the start, unlike a queue or a set of messages
}

// A state is the value of each part of a shape.
type state = term.Subst

// shapeOf returns the shape that goes just deep enough into some states to show their lists.
func shapeOf(samples []sample.State) (s shape, states []state) {
	var fresh draft.Vars
	var generalise func(values []term.Term) (pattern term.Term, hasList bool)
	generalise = func(values []term.Term) (term.Term, bool) {
		if isList(values) {
			s.lists = append(s.lists, fresh.New())
			return s.lists[len(s.lists)-1], true
		}
		first, globals, next := values[0], len(s.globals), fresh
		if _, compound := first.(*term.Compound); compound && !slices.ContainsFunc(values, func(v term.Term) bool { return terms.Functor(v) != terms.Functor(first) }) {
			args, hasList := term.Args(first), false
			for i := range args {
				column := make([]term.Term, len(values))
				for n, v := range values {
					column[n] = v.(*term.Compound).Arg(i)
				}
				var inner bool
				args[i], inner = generalise(column)
				hasList = hasList || inner
			}
			if hasList {
				return term.New(terms.Functor(first).Name, args...), true
			}
		}
		fresh = next
		s.globals = append(s.globals[:globals], fresh.New())
		return s.globals[globals], false
	}
	values := make([]term.Term, len(samples))
	for i, sample := range samples {
		values[i] = sample.Term
	}
	s.pattern, _ = generalise(values)
	for _, v := range values {
		states = append(states, s.partsOf(v))
	}
	largest := slices.IndexFunc(samples, func(first sample.State) bool { return first.Size == samples[len(samples)-1].Size })
	for _, l := range s.lists {
		s.processes = append(s.processes, states[largest].Apply(l) != term.Nil)
	}
	return s, states
}

// isList reports whether some values are proper lists, and do not all have one positive length.
func isList(values []term.Term) bool {
	first, _ := term.Items(values[0])
	varies := len(first) == 0
	for _, v := range values {
		items, tail := term.Items(v)
		if tail != term.Nil {
			return false
		}
		varies = varies || len(items) != len(first)
	}
	return varies
}

// partsOf returns the parts of a term, or nil if it does not have the shape.
func (s shape) partsOf(t term.Term) state {
	parts := make(state, term.Span(s.pattern))
	if !parts.Match(s.pattern, t) {
		return nil
	}
	return parts
}

// row returns the lists that are as long as the first list of processes in every sample.
func (m *model) row() (row []int) {
	length := func(s state, list int) int {
		items, _ := term.Items(s.Apply(m.lists[list]))
		return len(items)
	}
	first := slices.Index(m.processes, true)
	for list := range m.lists {
		if first >= 0 && !slices.ContainsFunc(m.samples, func(s state) bool { return length(s, list) != length(s, first) }) {
			row = append(row, list)
		}
	}
	return row
}

// proper returns the atoms that say that the lists of the shape are proper.
func (m *model) proper() (atoms []term.Term) {
	for _, l := range m.lists {
		atoms = append(atoms, m.List(l))
	}
	return atoms
}

func (m *model) reached(t term.Term) term.Term { return term.New(m.reach.Name, t) }

// proveShape proves that the reachable states have the shape, less the lists that cannot be shown to stay proper.
func (m *model) proveShape() {
	for m.shaped == nil && len(m.lists) > 0 {
		whole, improper := term.Var(term.Span(m.pattern)), -1
		lemma := draft.Lemma{Name: "shaped", Premises: []term.Term{m.reached(whole)}, Cases: draft.One(append(m.proper(), term.New("=", whole, m.pattern))...)}
		m.shaped = m.Prove(lemma, func(g *draft.Goal, hypothesis *draft.Rule) bool {
			for _, s := range m.enter(g, hypothesis, nil) {
				for _, c := range s.Expand() {
					parts := m.partsOf(c.Arg(0, 0))
					if parts == nil {
						m.lost = append(m.lost, c.Ignored...)
						return false
					}
					improper = slices.IndexFunc(m.lists, func(l term.Term) bool {
						_, ok := c.Proper(parts.Apply(l))
						return !ok
					})
					if improper >= 0 || !c.Conclude() {
						m.lost = append(m.lost, c.Ignored...)
						return false
					}
				}
			}
			return true
		})
		if m.shaped == nil && improper < 0 {
			return
		}
		if m.shaped == nil {
			m.lists, m.processes = slices.Delete(m.lists, improper, improper+1), slices.Delete(m.processes, improper, improper+1)
		}
	}
}

// proveSorted proves of as many lists as it can that they stay sorted, once that is wanted.
func (m *model) proveSorted() {
	if !m.WantsSorted || m.sorted != nil {
		return
	}
	lemmas := []*draft.Rule{}
	for _, l := range m.lists {
		lemma := draft.Lemma{Premises: []term.Term{m.reached(m.pattern)}, Cases: draft.One(m.Sorted(l))}
		r := m.Prove(lemma, func(g *draft.Goal, hypothesis *draft.Rule) bool {
			for _, s := range m.enter(g, m.shaped, nil) {
				if s.reached >= 0 {
					s.Fold(hypothesis, s.reached)
				}
				if slices.ContainsFunc(s.Expand(), func(c *lists.Case) bool { return !c.Conclude(m.KeepSorted(c.Goal)...) }) {
					return false
				}
			}
			return true
		})
		if r != nil {
			lemmas = append(lemmas, r)
		}
	}
	m.sorted = lemmas
}

// A start is a case whose lists are to be followed back to those of a reachable state, its anchors.
type start struct {
	*lists.Case
	reached int // the fact that says so; -1 for an initial state, whose own lists are the anchors
}

// enter unfolds the first fact of a goal, that a state is reachable. ends are the facts that its lists are proper.
func (m *model) enter(g *draft.Goal, shaped *draft.Rule, ends []int) (starts []start) {
	for _, g := range g.Unfold(0) {
		before := slices.IndexFunc(g.Facts[1:], func(fact term.Term) bool { return terms.Functor(fact) == m.reach })
		if before < 0 {
			starts = append(starts, start{m.Open(g, ends, nil), -1})
		} else {
			starts = append(starts, m.anchor(g, shaped, before+1, ends)...)
		}
	}
	return starts
}

// anchor gives a reachable state its shape.
func (m *model) anchor(g *draft.Goal, shaped *draft.Rule, reached int, ends []int) (starts []start) {
	for _, g := range g.Use(shaped, reached) {
		c := m.Open(g, span(len(g.Facts)-len(m.lists), len(m.lists)), ends)
		c.Leave(reached)
		starts = append(starts, start{c, reached})
	}
	return starts
}

// violate starts the proof of an invariant's obligation, in the cases in which its head is false.
func (m *model) violate(obligation transform.Clause) (*draft.Rule, []start) {
	claim, g := m.Claim(new(draft.Block), obligation, false)
	if g.Head != transform.False {
		g.Split(g.Head).Close()
	}
	return claim, m.anchor(g, m.shaped, 0, nil)
}

// span returns n positions in a row.
func span(from, n int) []int {
	positions := make([]int, n)
	for i := range positions {
		positions[i] = from + i
	}
	return positions
}
