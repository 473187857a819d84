// Package runs refutes claims about systems that have given literals, by a shortest run
// to a bad state at the smallest size that has one. It proves a claim only by visiting
// every reachable state (finite.go). It also says how far it has searched,
// and what it finds doubtful in a model that others have proved.
//
// The search is package explore's: breadth first, over ground states or zones.
package runs

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/internal/explore"
	"github.com/pleat/pleat/internal/search/internal/flow"
	"github.com/pleat/pleat/internal/search/sample"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/internal/search/system"
	"github.com/pleat/pleat/internal/search/typing"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// The units of these are the explorer's work.
const (
	// allWork is what a problem gets, and turnWork what one reading of it gets at a time.
	allWork, turnWork = 10_000_000_000 / explore.WorkTime, 50_000
	// idleWork is a turn of the search for a clause of trans that has not fired.
	idleWork = 100_000
	// vacuousWork is for showing that no term satisfies a condition.
	vacuousWork = 20_000
)

// doubtSamples is how many states are sampled for the doubts about a model.
const doubtSamples = 300

type refuter struct {
	strategy.Setting
	finder  *system.Finder
	doubted map[term.Functor]strategy.Doubts // by the predicate of the reachable states
	listed  map[term.Functor]*transform.Rule // likewise: the lemma that they are all in a list
}

// New returns the strategy.
func New(setting strategy.Setting) strategy.Strategy {
	return &refuter{setting, system.NewFinder(setting.Recorder), map[term.Functor]strategy.Doubts{}, map[term.Functor]*transform.Rule{}}
}

// views returns the readings of a problem that suits the strategy.
func (st *refuter) views(p *statement.Problem) []*system.View {
	if st.finder.Definite(p) {
		return nil
	}
	if views, loops := st.finder.Views(p); loops {
		return views
	}
	return nil
}

func (st *refuter) Start(p *statement.Problem) strategy.Attempt {
	views := st.views(p)
	if len(views) == 0 {
		return strategy.Attempt{}
	}
	fit := strategy.Refutes
	if p.System == nil { // unrolling finds most counterexamples, and this only the longest
		fit = strategy.Possible
	}
	return strategy.Attempt{Fit: fit, Run: func(ctx context.Context, alone strategy.Turn) (strategy.Outcome, error) {
		return st.search(ctx, alone, p, views)
	}}
}

// A reading is a view with the search of its system.
type reading struct {
	view    *system.View
	program *flow.Program
	system  *explore.System
	search  *explore.Search
}

func read(ctx context.Context, v *system.View) (*reading, error) {
	ctx = budget.Scaled(ctx, explore.WorkTime)
	analysed, err := flow.New(budget.NewMeter(ctx), explore.Clauses(v.Problem))
	if err != nil {
		return nil, err
	}
	s := explore.New(ctx, v.Problem, analysed)
	return &reading{v, analysed, s, s.Search()}, nil
}

// need is less for a reading that deserves the next turn. One whose states are not all
// ground has most likely been read in the wrong direction.
func (r *reading) need() int {
	if r.system.Doubt != "" {
		return 8 * r.system.Work()
	}
	return r.system.Work()
}

// search searches the views of a problem in turn.
func (st *refuter) search(ctx context.Context, alone strategy.Turn, p *statement.Problem, views []*system.View) (o strategy.Outcome, err error) {
	var readings []*reading
	for _, v := range views {
		r, err := read(ctx, v)
		if err != nil {
			return o, nil // it is too large, or the time is up
		}
		defer r.system.Close()
		if p.System != nil && v.Native() {
			r.system.RunAsProlog(st.Text)
		}
		readings = append(readings, r)
	}
	r := readings[0]
	for work := 0; work < allWork && err == nil && !r.search.Found() && !r.search.Ended(); work += turnWork {
		r = slices.MinFunc(readings, func(a, b *reading) int { return cmp.Compare(a.need(), b.need()) })
		err = r.search.Continue(turnWork)
		if r.search.Ended() && len(readings) > 1 && r.system.Doubt != "" {
			readings = slices.DeleteFunc(readings, func(other *reading) bool { return other == r })
			r = readings[0]
		}
	}
	if err == nil && r.search.Found() {
		var run []explore.Move
		if run, err = r.search.Run(); err == nil {
			err = st.vouch(ctx, alone, p, run[0].State)
		}
		if err == nil {
			o, err = r.system.Refute(alone, r.view, run)
		}
	} else if states := r.search.Reachable(); err == nil && states != nil {
		o, err = st.prove(ctx, alone, r.view, states)
	}
	switch {
	case o.Decided() || err != nil && ctx.Err() == nil && !errors.Is(err, eval.ErrUnbounded) && !errors.Is(err, budget.ErrSteps):
		return o, err
	case r.search.Found():
		return strategy.Outcome{Searched: "a bad state was reached, but the kernel has not checked the run to it"}, nil
	case r.view.Native() && (p.System == nil || p.System.Parts == nil): // a model's author never saw these states
		return strategy.Outcome{Searched: r.search.Extent(false)}, nil
	}
	return strategy.Outcome{}, nil
}

// vouch proves that init never goes wrong, where evaluation cannot show that even of the start
// of a run. So it is when init chooses any number, and only then builds a state of that size.
func (st *refuter) vouch(ctx context.Context, alone strategy.Turn, p *statement.Problem, start term.Term) error {
	for _, proviso := range p.Provisos {
		if proviso.System != nil || st.Recorder.Result(proviso.Name).Theorem != nil {
			continue
		}
		wrong := term.New(terms.Functor(proviso.Obligations[0].Body[0]).Name, start)
		if eval.Try(budget.NewMeter(ctx), program.New(program.FromClauses(proviso.Clauses())), wrong) != eval.Undecided {
			continue
		}
		if _, err := typing.New(st.Setting).Start(proviso).Run(ctx, alone); err != nil {
			return err
		}
	}
	return nil
}

// Review makes the strategy a [strategy.Reviewer]. It finds the run that refutes a property.
func (st *refuter) Review(ctx context.Context, p *statement.Problem, known trace.Verdict, _ bool) (strategy.Outcome, error) {
	views := st.views(p)
	switch {
	case len(views) == 0:
		return strategy.Outcome{}, nil
	case known == trace.Refuted:
		return st.search(ctx, func(write func() error) error { return write() }, p, views)
	}
	return strategy.Outcome{Result: proof.Result{Claim: p.Name, Verdict: known}}, nil
}

// Doubts makes the strategy a [strategy.Doubter].
func (st *refuter) Doubts(ctx context.Context, p *statement.Problem) (strategy.Doubts, bool) {
	views := st.views(p)
	if len(views) == 0 {
		return strategy.Doubts{}, false
	}
	reading, err := read(ctx, views[0])
	if err != nil {
		return strategy.Doubts{}, false
	}
	defer reading.system.Close()
	doubts, known := st.doubted[p.System.Reach]
	if !known {
		doubts = reading.doubts()
		st.doubted[p.System.Reach] = doubts
	}
	if condition := p.System.If; condition.Name != "" {
		m := budget.NewMeter(ctx).Sub(vacuousWork)
		doubts.Vacuous = eval.Try(m, reading.program.Source, term.New(condition.Name, term.Var(0))) == eval.False
	}
	return doubts, true
}

func (r *reading) doubts() strategy.Doubts {
	states, err := sample.Of(r.system, r.view.Clauses(), sample.Options{States: doubtSamples})
	if err != nil || len(states) == 0 {
		return strategy.Doubts{}
	}
	samples := make([]term.Term, len(states))
	for i, s := range states {
		samples[i] = s.Term
	}
	return r.search.Doubts(samples, idleWork)
}
