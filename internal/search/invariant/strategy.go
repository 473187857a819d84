package invariant

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/invariant/internal/tupling"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/internal/search/system"
	"github.com/pleat/pleat/transform/statement"
)

// stepTime is about how many nanoseconds a step of the proof takes.
const stepTime = 18

// invariants is the strategy. It has a prover for each system of a file.
type invariants struct {
	strategy.Setting
	finder  *system.Finder
	provers map[term.Functor]*prover // by the predicate of the reachable states
}

// New returns the strategy.
func New(setting strategy.Setting) strategy.Strategy {
	return &invariants{setting, system.NewFinder(setting.Recorder), map[term.Functor]*prover{}}
}

func (st *invariants) Start(p *statement.Problem) strategy.Attempt {
	if !st.finder.Definite(p) {
		return strategy.Attempt{}
	}
	views, loops := st.finder.Views(p)
	if len(views) == 0 {
		return strategy.Attempt{}
	}
	a := strategy.Attempt{Fit: strategy.Possible}
	if loops {
		a.Fit = strategy.Made
	}
	a.Run = func(ctx context.Context, alone strategy.Turn) (o strategy.Outcome, err error) {
		ctx = budget.Scaled(ctx, stepTime)
		if len(views) == 2 && st.starts(ctx, views[1]) < st.starts(ctx, views[0]) {
			slices.Reverse(views)
		}
		for i, v := range views {
			found, err := st.attempt(ctx, alone, v, loops && i == 0)
			if errors.Is(err, strategy.ErrNoInitialState) && !p.Invariant() {
				continue // the theorem is true, as induction will show
			}
			if found.Decided() || v.Met() || err != nil || ctx.Err() != nil {
				return found, err
			}
			if o.Reason == "" {
				o = found
			}
		}
		return o, nil
	}
	return a
}

// starts counts the small initial states of a view, up to a limit. A system has few
// of them, and the same system read backwards has many: all its bad states.
func (st *invariants) starts(ctx context.Context, v *system.View) (n int) {
	const sizes, most = 5, 20
	st.proverFor(v).search(ctx, nil, v, func(s *search) (strategy.Outcome, error) {
		for size := 0; size < sizes && n < most; size++ {
			g, _ := s.system.Initial(size, most) // an error leaves fewer
			n += len(g.States)
		}
		if s.system.Doubt != "" || n <= 1 { // a lone state, such as the name of a query, tells nothing
			n = math.MaxInt
		}
		return strategy.Outcome{}, nil
	})
	return n
}

// attempt works on one view. Unless that is likely to be meant as a system, it
// declines one that does not behave as such: it has no state, or one that is not ground.
func (st *invariants) attempt(ctx context.Context, alone strategy.Turn, v *system.View, likely bool) (strategy.Outcome, error) {
	for {
		odd := false
		o, err := st.proverFor(v).search(ctx, alone, v, func(s *search) (strategy.Outcome, error) {
			if err := s.sample(); err != nil {
				return strategy.Outcome{}, err
			}
			odd = s.system.Doubt != "" || len(s.samples) == 0
			if odd && !likely && !s.bugs.Found() {
				return strategy.Outcome{}, nil
			}
			return s.decide()
		})
		if odd && !v.Native() { // the reason would speak of a system that the author may never have meant
			o.Reason = ""
		}
		if !errors.Is(err, errOutdated) {
			return o, err
		}
	}
}

func (st *invariants) proverFor(v *system.View) *prover {
	reach := v.System.Reach
	if st.provers[reach] == nil {
		st.provers[reach] = &prover{rec: st.Recorder, clauses: st.Text, emitter: tupling.NewEmitter(st.Recorder)}
	}
	return st.provers[reach]
}
