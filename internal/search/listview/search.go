package listview

import (
	"errors"
	"slices"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/listview/internal/lists"
	"github.com/pleat/pleat/internal/search/numeric"
	"github.com/pleat/pleat/transform"
)

// Steps take about a nanosecond each.
const (
	firstShare = 400e6 // what the first view gets at its first turn
	leastShare = 100e6 // that is worth giving, once the first turn has not been enough
	maxShare   = 7e9
	maxSetUp   = 1.5e9 // for deriving one view
)

// A try is the search for an invariant in one view.
type try struct {
	*view
	query     *query
	invariant *numeric.Invariant // once it has succeeded
	err       error              // why it has not succeeded
}

// plans returns the views that are worth trying for a claim, from coarse to fine.
func (m *model) plans(claim survey) (plans []plan) {
	var processes []int
	for list, is := range m.processes {
		if is {
			processes = append(processes, list)
		}
	}
	everything := span(0, len(m.lists))
	if processes == nil {
		processes = everything
	}
	var censuses, lengths []sum
	for list := range m.lists {
		censuses, lengths = append(censuses, m.census(list)...), append(lengths, sum{list: list, weight: m.Length()})
	}
	sums := crossed(slices.Concat(m.steps.sums, claim.sums))
	ofContainers := slices.DeleteFunc(slices.Clone(claim.sought), func(s sum) bool { return slices.Contains(processes, s.list) })
	if len(processes) > 1 { // they may have one length
		censuses = append(censuses, lengths...)
	}
	few, many := m.talliesFor(slices.Concat(sums, m.steps.sought, ofContainers)), m.talliesFor(append(censuses, sums...))
	var summed []*lists.Weight
	for _, w := range slices.Concat([]*lists.Weight{m.Length()}, m.steps.spare, claim.spare) {
		if !slices.Contains(summed, w) {
			summed = append(summed, w)
		}
	}
	spare := m.Gauge(summed)
	add := func(p plan) {
		p.indexed = p.watch > 0 && (m.steps.indexed || claim.indexed || p.ordered || p.across || p.beside != nil || p.quorums != nil)
		p.tallies = slices.DeleteFunc(slices.Clone(p.tallies), func(t tally) bool { return t.tie.kind == toPosition && !slices.Contains(p.watched, t.tie.index) })
		if p.tallies != nil {
			p.spare = spare
		}
		if !slices.ContainsFunc(plans, p.is) {
			plans = append(plans, p)
		}
	}
	ordered := m.steps.ordered
	if quorums := slices.Concat(m.steps.quorums, claim.quorums); quorums != nil {
		add(m.quorumPlan(quorums, sums, processes))
		if p := m.flockPlan(quorums, sums, processes); p.flocks != nil {
			add(p)
		}
	}
	add(plan{tallies: many})
	if row := m.row(); len(row) > 1 {
		add(plan{watch: 2, watched: row[:1], beside: row[1:], ordered: ordered, tallies: m.talliesFor(slices.Concat(lengths, sums, m.steps.sought))})
	}
	add(plan{watch: 2, watched: processes, ordered: ordered})
	amounts := m.amounts()
	add(plan{tallies: m.talliesFor(slices.Concat(censuses, sums, amounts))})
	if few != nil {
		add(plan{watch: 1, watched: processes, tallies: few})
	}
	if len(m.steps.pointers)+len(m.steps.queues) > 0 {
		add(plan{watch: 2, watched: everything, across: true, tallies: m.talliesFor(append(lengths, sums...))})
	}
	if few != nil {
		add(plan{watch: 2, watched: processes, ordered: ordered, tallies: few})
	}
	add(plan{watch: 1, watched: everything, tallies: m.talliesFor(slices.Concat(censuses, lengths, sums, m.steps.stamps))})
	if amounts != nil {
		add(plan{watch: 1, watched: everything, tallies: m.talliesFor(slices.Concat(censuses, lengths, sums, amounts))})
	}
	add(plan{watch: 2, watched: everything, ordered: true})
	add(plan{watch: 2, watched: processes, ordered: ordered, tallies: many})
	add(plan{watch: 3, watched: everything, ordered: ordered})
	if m.known != nil {
		add(plan{tallies: many, helpers: m.known})
		add(plan{watch: 2, watched: processes, ordered: ordered, tallies: few, helpers: m.known})
		add(plan{watch: 1, watched: everything, tallies: many, helpers: m.known})
	}
	return plans
}

// viewFor returns the view with a plan.
func (m *model) viewFor(p plan) *view {
	at := slices.IndexFunc(m.views, func(v *view) bool { return v.is(p) })
	if at < 0 {
		at, m.views = len(m.views), append(m.views, &view{model: m, plan: p})
	}
	return m.views[at]
}

// search looks for an invariant that gives an obligation. Views take turns, and drop out when they allow a
// bad state. Each gets half the steps of the one before it, and twice as many in the next round.
func (m *model) search(meter *budget.Meter, obligation transform.Clause) (tries []*try) {
	m.Check(m.Within(meter.Sub(maxSetUp), func() {
		_, starts := m.violate(obligation)
		for _, p := range m.plans(m.survey(starts)) {
			tries = append(tries, &try{view: m.viewFor(p)})
		}
		m.proveSorted()
	}))
	if at := slices.IndexFunc(tries, func(t *try) bool { return t.proved && t.helpers == nil }); at > 0 { // its lemmas are there already
		tries = slices.Concat(tries[at:at+1], tries[:at], tries[at+1:])
	}
	for most := int(firstShare); most <= maxShare; most *= 2 {
		share, least := most, int(leastShare)
		if most == firstShare {
			least = firstShare
		}
		for _, t := range tries {
			if share < least || t.over() {
				continue
			}
			t.invariant, t.err = t.run(meter, obligation, share)
			if t.err == nil || meter.Err() != nil {
				return tries
			}
			if t.over() {
				t.forget()
			} else {
				t.prover.Rest()
				share /= 2
			}
		}
	}
	return tries
}

// forget frees the solvers of a view that has proved nothing, which take much memory.
func (v *view) forget() {
	if v.proved {
		return
	}
	v.prover, v.guesses = nil, nil
	for _, f := range v.facets {
		f.sampled = false
	}
}

// release frees what a search has left that the next is unlikely to want.
func (m *model) release() {
	for _, v := range m.views {
		v.forget()
	}
}

// over reports whether more steps would be of no use.
func (t *try) over() bool {
	var stuck *numeric.Stuck
	return t.err != nil && !(errors.As(t.err, &stuck) && errors.Is(t.err, budget.ErrSteps))
}

func (t *try) run(meter *budget.Meter, obligation transform.Clause, share int) (*numeric.Invariant, error) {
	err := t.Within(meter.Sub(maxSetUp), func() {
		if t.query == nil {
			t.query = t.ask(obligation)
		}
		if t.prover == nil {
			t.prover = numeric.New(t.Program)
		}
		for _, f := range t.facets {
			if !f.sampled {
				atoms := t.project(f)
				t.guesses, f.sampled = slices.Concat(t.guesses, t.hints(f, atoms), t.quorumHints(f, atoms)), true
				t.prover.Sample(atoms...)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return t.prover.Solve(meter.Sub(share), t.query.clause, t.guesses...)
}
