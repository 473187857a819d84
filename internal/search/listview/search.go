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
	firstShare = 300e6 // what each view gets in the first round
	rounds     = 3     // each gives four times as much as the last
	maxSetUp   = 4e9   // for deriving one view
)

// A try is the search for an invariant in one view.
type try struct {
	*view
	query *query
	err   error // why it has not succeeded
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
	sums := slices.Concat(m.steps.sums, claim.sums)
	tallies, spare := m.talliesFor(sums), m.Gauge(append([]*lists.Weight{m.Length()}, slices.Concat(m.steps.spare, claim.spare)...))
	tiedToElements := func(t tally) bool { return t.tie.kind == toPosition }
	add := func(watch int, watched []int, ordered bool, tallies []tally) {
		p := plan{watch: watch, tallies: tallies}
		if watch > 0 {
			p.watched, p.indexed, p.ordered = watched, m.steps.indexed || claim.indexed || ordered, ordered && watch > 1
		} else {
			p.tallies = slices.DeleteFunc(slices.Clone(tallies), tiedToElements)
		}
		if tallies != nil {
			p.spare = spare
		}
		if !slices.ContainsFunc(plans, p.is) {
			plans = append(plans, p)
		}
	}
	ordered := m.steps.ordered
	add(0, nil, false, tallies)
	add(2, processes, ordered, nil)
	add(1, processes, false, tallies)
	add(2, processes, ordered, tallies)
	add(2, processes, true, nil)
	add(2, everything, ordered, nil)
	add(2, everything, true, tallies)
	add(3, everything, ordered, nil)
	return plans
}

// viewFor returns the view with a plan.
func (m *model) viewFor(p plan) *view {
	at := slices.IndexFunc(m.views, func(v *view) bool { return v.is(p) })
	if at < 0 {
		at, m.views = len(m.views), append(m.views, &view{model: m, plan: p, prover: numeric.New(m.Program)})
	}
	return m.views[at]
}

// search looks for an invariant that gives an obligation. Views take turns, with more steps in
// each round, and drop out when they allow a bad state. It returns those that it has tried.
func (m *model) search(meter *budget.Meter, obligation transform.Clause) (found *numeric.Invariant, tries []*try) {
	_, starts := m.violate(obligation)
	for _, p := range m.plans(m.survey(starts)) {
		tries = append(tries, &try{view: m.viewFor(p)})
	}
	if at := slices.IndexFunc(tries, func(t *try) bool { return t.proved }); at > 0 { // its lemmas are there already
		tries = slices.Concat(tries[at:at+1], tries[:at], tries[at+1:])
	}
	for round, share := 0, int(firstShare); round < rounds; round, share = round+1, 4*share {
		for n, t := range tries {
			var stuck *numeric.Stuck
			if t.err != nil && !(errors.As(t.err, &stuck) && errors.Is(t.err, budget.ErrSteps)) {
				continue
			}
			if found, t.err = t.run(meter, obligation, share); t.err == nil {
				return found, tries[:n+1]
			}
			if meter.Err() != nil {
				return nil, tries
			}
		}
	}
	return nil, tries
}

func (t *try) run(meter *budget.Meter, obligation transform.Clause, share int) (*numeric.Invariant, error) {
	err := t.Within(meter.Sub(maxSetUp), func() {
		if t.query == nil {
			t.query = t.ask(obligation)
		}
		for _, f := range t.facets {
			if !f.sampled {
				t.prover.Sample(t.project(f)...)
				f.sampled = true
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return t.prover.Solve(meter.Sub(share), t.query.clause)
}
