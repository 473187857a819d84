package systems

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
	"time"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/systems/internal/decide"
	"github.com/pleat/pleat/systems/internal/walk"
)

// A Simulation says which random walks to take in the place of a search.
// They go on until the claim is settled, so set Walks or [Options.Timeout].
type Simulation struct {
	Seed  uint64 // gives the same walks every time
	Walks int64  // the most to take for a claim; zero for no limit
	// Shards, if not zero, deals the seed's walks to so many runs, of which this is number Shard, from 1.
	Shard, Shards int
}

// DefaultDepth is the most steps of a walk, unless [Options.Depth] is set.
const DefaultDepth = 100

// Walked is how much a simulation has done.
type Walked struct{ Walks, Steps int64 }

// simulate tries to settle a claim by random walks.
func (x *exploration) simulate(ctx context.Context, c claim) (Result, error) {
	if s := x.Simulate; s.Shards != 0 && (s.Shard < 1 || s.Shard > s.Shards) {
		return Result{}, fmt.Errorf("there is no shard %d of %d", s.Shard, s.Shards)
	}
	if err := x.startWalks(ctx); err != nil {
		return Result{}, x.needsGround(err)
	}
	watched := walk.NewClaim(c.temporal.Formula, len(x.file.Fair) > 0, x.sample.All)
	if watched == nil {
		return Result{Verdict: Unknown, Reason: "walks cannot settle a claim of this form" + x.sampleNote() + ": check it without --simulate"}, nil
	}
	config := x.walkConfig(watched)
	outcome, err := walk.Search(ctx, config, watched)
	r := Result{Walked: &Walked{outcome.Walks, outcome.Steps}}
	fault, isFault := errors.AsType[*walk.Fault](err)
	switch {
	case isFault:
		err = x.needsGround(x.faultIn(ctx, fault.State, fault.Depth, fault.Labelling, fault.Err))
	case errors.Is(err, walk.ErrUnsteady):
		err = x.unsteady()
	case err == nil && outcome.Holds:
		r.Verdict = Holds
	case err == nil && outcome.Settled:
		r.Verdict = Fails
		err = x.showWalk(ctx, c, outcome, &r)
	}
	if budget.IsLimit(err) || err == nil && !outcome.Settled {
		stop := "not settled"
		if err != nil {
			stop = briefly(err).Error()
		}
		reason := fmt.Sprintf("%s after %s and %s, at most %d in each%s", stop, counted(outcome.Walks, "walk"), counted(outcome.Steps, "step"), config.Depth, x.sampleNote())
		return Result{Verdict: Unknown, Reason: reason, Walked: r.Walked}, nil
	}
	return r, err
}

func counted(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// needsGround explains the fault of a state that constraints leave open. There are no walks over zones.
func (x *exploration) needsGround(err error) error {
	if open, ok := errors.AsType[*openState](err); ok {
		open.reason = "--simulate needs ground states"
		return open.Unwrap()
	}
	return err
}

// startWalks loads the model and chooses the initial states, unless that has been done.
func (x *exploration) startWalks(ctx context.Context) error {
	if x.model != nil {
		return nil
	}
	err := x.loadModel(ctx, func(term.Term) error { return nil })
	if err == nil {
		x.sample.States = x.starts // as the quantifiers have numbered them
	}
	return err
}

func (m *model) sampleNote() string {
	if m.sample.All {
		return ""
	}
	return fmt.Sprintf(", from only %d of the initial states", len(m.sample.States))
}

// engineRoom is by how many bytes a walker's engine may grow, if the limit on memory allows.
const engineRoom = 8 << 20

func (x *exploration) walkConfig(watched *walk.Claim) walk.Config {
	s := x.Simulate
	config := walk.Config{
		Load: x.walkLoader(watched), Atoms: atomsName, Starts: x.sample, Labelled: x.labelled(),
		Depth: DefaultDepth, Seed: s.Seed, Stride: 1, MaxWalks: s.Walks, Jobs: cmp.Or(x.Jobs, runtime.GOMAXPROCS(0)), Room: engineRoom,
	}
	if x.Depth != nil {
		config.Depth = *x.Depth
	}
	if s.Shards != 0 {
		config.First, config.Stride = int64(s.Shard-1), int64(s.Shards)
	}
	if limit := cmp.Or(x.Memory, x.Engine.Memory); limit != 0 {
		config.Room = min(config.Room, limit/int64(8*config.Jobs))
	}
	if x.Progress != nil {
		config.Progress = func(walks, steps int64) { x.Progress(Progress{Walked: Walked{walks, steps}}) }
	}
	return config
}

// walkLoader returns a function that loads the model once more, with the state predicates of one claim.
func (x *exploration) walkLoader(watched *walk.Claim) func(context.Context) (*engine.Engine, error) {
	claims := &claimSet{text: x.claims.text}
	for _, k := range watched.Atoms {
		claims.Atoms, claims.atomPos = append(claims.Atoms, x.claims.Atoms[k]), append(claims.atomPos, x.claims.atomPos[k])
		claims.atomModules = append(claims.atomModules, x.claims.atomModules[k])
	}
	move := "'$move'(S, A, T, 0) :- '$step'(S, A, T)."
	if x.faithful {
		move = "'$move'(S, A, T, K) :- '$fire'(S, A, T, K)."
	}
	var loading, writing sync.Mutex
	return func(ctx context.Context) (*engine.Engine, error) {
		loading.Lock()
		defer loading.Unlock()
		m, loaded := *x.model, false
		e := engine.New(engine.Options{
			Memory: x.Engine.Memory, Output: gate{x.Engine.Output, &loaded, &writing}, ErrorOutput: gate{x.Engine.ErrorOutput, &loaded, &writing},
		})
		added, err := ownClauses(move + walk.Clauses)
		if err == nil {
			err = cmp.Or(m.load(ctx, e, claims), e.Load(ctx, added))
		}
		if err == nil { // init may store facts before its first answer
			_, err = m.collect(ctx, term.New(initialName, term.Var(0)), 1)
		}
		loaded = true
		return e, err
	}
}

// A gate drops what a model writes while it is loaded again, and lets one engine write at a time.
type gate struct {
	to   io.Writer
	open *bool
	turn *sync.Mutex
}

func (g gate) Write(text []byte) (int, error) {
	if g.to == nil || !*g.open {
		return len(text), nil
	}
	g.turn.Lock()
	defer g.turn.Unlock()
	return g.to.Write(text)
}

// grace is the time for checking a counterexample that a limit has kept from being shortened further.
const grace = 500 * time.Millisecond

// showWalk gives a result the counterexample that walks have found.
func (x *exploration) showWalk(ctx context.Context, c claim, outcome walk.Outcome, r *Result) (err error) {
	if outcome.Hurried {
		var cancel func()
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), grace)
		defer cancel()
		r.Warnings = append(r.Warnings, warning(c.Pos, "the run that breaks %s may be longer than it need be: a limit ended its shortening", c.Name))
	}
	for _, instance := range outcome.Instances {
		r.Bindings = append(r.Bindings, instance.Case.Bindings...)
	}
	if r.Run, err = x.retrace(ctx, outcome.Run, decide.Run{Loop: decide.NoLoop}); err == nil && x.file.Concrete != "" {
		r.Run.Concrete, err = x.concrete(ctx, c, r.Run)
	}
	return err
}
