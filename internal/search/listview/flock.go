package listview

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/lists"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A process may keep no record of its vote, and look among the messages instead. Quorums then meet by the
// pigeonhole principle: each message names a process as its sender, and no process has sent two.

// flocksOf groups the kinds of message that some quorums count, so that in the samples no process has two of a group.
func (m *model) flocksOf(quorums []sum) (flocks []*lists.Flock) {
	list := quorums[0].list
	var groups [][]lists.Field
	for _, kind := range m.fine[list] {
		vars := terms.Variables(kind)
		sender := slices.IndexFunc(vars, func(v term.Term) bool { return m.distinct(list, []lists.Field{{Pattern: kind, Value: v}}) })
		if sender < 0 || !m.counts(quorums, list, kind) {
			continue
		}
		field := lists.Field{Pattern: kind, Value: vars[sender]}
		at := slices.IndexFunc(groups, func(group []lists.Field) bool { return m.distinct(list, append(slices.Clip(group), field)) })
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], field)
	}
	for _, group := range groups {
		flocks = append(flocks, m.Flock(group))
	}
	return flocks
}

// distinct reports whether no sample has one value twice in some fields of a list.
func (m *model) distinct(list int, fields []lists.Field) bool {
	return !slices.ContainsFunc(m.samples, func(s state) bool {
		items, _ := term.Items(s.Apply(m.lists[list]))
		m.Spend(100 * len(items) * len(fields))
		var seen []term.Term
		found := 0
		for _, x := range items {
			for _, f := range fields {
				if value := f.In(x); value != nil {
					seen, found = addNew(seen, value), found+1
				}
			}
		}
		return len(seen) < found
	})
}

// flockPlan returns the view for some quorums that has the flocks of their messages.
func (m *model) flockPlan(quorums, sums []sum, processes []int) plan {
	all, flocks := m.quorumSums(quorums, sums), m.flocksOf(quorums)
	for _, f := range flocks {
		for _, w := range append(slices.Clip(f.At), f.UpTo) {
			all = append(all, sum{quorums[0].list, w, tie{toPosition, processes[0]}})
		}
	}
	return plan{watch: 1, watched: processes[:1], quorums: quorums, flocks: flocks, tallies: m.talliesFor(all)}
}

// pigeonholed splits the cases of a query by the pigeonhole principle.
func (d *derivation) pigeonholed(starts []start) (cases []start) {
	if d.flocks == nil {
		return starts
	}
	for _, c := range starts {
		reading := func(list int, by tie) lists.Reading {
			at := slices.IndexFunc(d.tallies, func(t tally) bool { return t.list == list && t.tie == by })
			return lists.Reading{List: c.Arg(c.Anchors[list], 0), Gauge: d.tallies[at].gauge, Parameter: lists.NoParameter}
		}
		birds := reading(d.quorums[0].list, tie{toPosition, d.watched[0]})
		for _, next := range d.follow(c, c.Pigeonhole(reading(d.watched[0], tie{}), birds, d.flocks)...) {
			next.Reconcile(birds.Gauge)
			cases = append(cases, next)
		}
	}
	return cases
}

// holes guesses that no process has sent two messages of a flock, and that all their senders are processes.
func (t tableau) holes() (hints []transform.Clause) {
	position := slices.IndexFunc(t.parts, func(p part) bool { return p.kind == positionPart })
	column := func(w *lists.Weight) term.Term {
		return term.Var(slices.IndexFunc(t.parts, func(p part) bool { return p.weight == w && p.tally.list == t.quorums[0].list }))
	}
	for _, f := range t.flocks {
		var own, whole term.Term = term.Int(0), term.Int(0)
		for _, w := range f.At {
			own, whole = term.New("+", own, column(w)), term.New("+", whole, column(t.Count(w.Shares[0].Element, nil)))
		}
		if position < 0 {
			hints = append(hints, denial(t.atom, none(t.length), lists.Less(term.Int(0), whole)))
			continue
		}
		last := lists.Less(term.New("+", term.Var(t.length), t.First-2), term.Var(position))
		hints = append(hints, denial(t.atom, lists.Less(term.Int(1), own)), denial(t.atom, last, lists.Less(column(f.UpTo), whole)))
	}
	return hints
}
