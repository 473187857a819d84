package listview

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/search/listview/internal/lists"
	"github.com/pleat/pleat/internal/terms"
)

// A quorum is a count of messages. Two quorums meet because each process sends only one of the messages
// that they count, so the view for them has every kind of message and of process, and guesses of the form
//
//	Messages + Messages + Processes that have sent neither =< Length

// maxValues is the most numbers that a field may hold, as a ballot might, to be part of a fine kind.
const maxValues = 3

// fineKinds returns patterns for the elements of a list that show each number which takes few values.
func (m *model) fineKinds(list int) []term.Term {
	elements, values := m.elements(list), map[string][]term.Term{}
	for _, x := range elements {
		walk(x, "", func(path string, part term.Term) term.Term {
			if len(values[path]) <= maxValues {
				values[path] = addNew(values[path], part)
			}
			return part
		})
	}
	kinds := kindsOf(elements, "", func(path string) bool { return len(values[path]) > maxValues })
	if len(kinds) > maxPlaces {
		return nil
	}
	return kinds
}

// specialised splits some cases until no sweep has a parameter that a fine kind would fix.
func (m *model) specialised(starts []start) (cases []start) {
	for _, c := range starts {
		parts, applies := c.Specialise(m.fine)
		if !applies {
			cases = append(cases, c)
		}
		for _, part := range parts {
			for _, next := range part.Follow(false) {
				cases = append(cases, m.specialised([]start{{next, c.reached}})...)
			}
		}
	}
	return cases
}

// noteQuorums notes the counts of messages in a case, which it uses up.
func (s *survey) noteQuorums(m *model, c start) {
	if !slices.Contains(m.processes, true) || !slices.Contains(m.processes, false) {
		return
	}
	for _, c := range m.specialised([]start{c}) {
		var found survey
		found.noteSums(m, c)
		for _, q := range found.sums {
			if !m.processes[q.list] && q.weight != m.Length() && q.weight.Shares[0].Amount == term.Int(1) && !slices.Contains(s.quorums, q) {
				s.quorums = append(s.quorums, q)
			}
		}
	}
}

// quorumSums returns some quorums, the count of each fine kind, and those of the other sums that are simple counts.
func (m *model) quorumSums(quorums, sums []sum) []sum {
	all := slices.Concat(quorums, slices.DeleteFunc(slices.Clone(sums), func(s sum) bool {
		return s.tie.kind == toPosition || s.weight.Shares[0].Amount != term.Int(1)
	}))
	for list, patterns := range m.fine {
		var kinds []*lists.Weight
		for _, pattern := range patterns {
			kind := sum{list: list, weight: m.Count(pattern, nil)}
			kinds, all = append(kinds, kind.weight), append(all, kind)
		}
		all = append(all, sum{list: list, weight: m.Others(kinds)})
		if m.processes[list] {
			all = append(all, sum{list: list, weight: m.Length()})
		}
	}
	return all
}

// counts reports whether one of some quorums may count a kind of element of a list.
func (m *model) counts(quorums []sum, list int, kind term.Term) bool {
	return slices.ContainsFunc(quorums, func(q sum) bool {
		return q.list == list && m.Of(q.weight, kind, draft.Beyond(kind).New()) != term.Int(0)
	})
}

// quorumPlan returns the view for some quorums. If a message names only its sender, it also counts those of one process.
func (m *model) quorumPlan(quorums, sums []sum, processes []int) plan {
	var own []sum
	for list, kinds := range m.fine {
		for _, kind := range kinds {
			if vars := terms.Variables(kind); len(vars) == 1 && m.counts(quorums, list, kind) {
				own = append(own, sum{list, m.Count(kind, vars[0]), tie{toPosition, processes[0]}})
			}
		}
	}
	p := plan{quorums: quorums, sets: own != nil, tallies: m.talliesFor(append(m.quorumSums(quorums, sums), own...))}
	tied := slices.ContainsFunc(quorums, func(q sum) bool { return q.tie.kind == toPosition })
	if tied || p.sets {
		p.watch, p.watched, p.split = 1, processes, !tied
	}
	m.WantsSorted = m.WantsSorted || p.sets || m.Resorts || m.steps.echoes != nil
	return p
}
