package systems

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/systems/internal/graph"
	"github.com/pleat/pleat/systems/internal/lint"
	"github.com/pleat/pleat/systems/internal/orbit"
	"github.com/pleat/pleat/systems/internal/walk"
	"github.com/pleat/pleat/transform/statement"
)

// An exploration is the graph of a model, grown as far as its claims need.
type exploration struct {
	Options
	file   *statement.File
	claims *claimSet
	*model
	graph     *graph.Graph // nil until it has all the initial states
	overgrown bool         // the graph has run into a limit
	warned    bool         // of what concerns the system as a whole
	loading   []Warning    // from the engine, as it ran the directives
	steps     *lint.Steps
	symmetries
}

func newExploration(file *statement.File, claims *claimSet, opts Options) *exploration {
	return &exploration{Options: opts, file: file, claims: claims}
}

func (x *exploration) close() {
	if x.reduced != nil {
		x.reduced.close()
	}
	if x.audit != nil {
		x.audit.Close()
	}
	if x.graph != nil {
		x.graph.Close()
	}
	if x.model != nil {
		x.engine.Close()
	}
	x.claims.fairness.Forget()
	x.graph, x.audit, x.model, x.overgrown = nil, nil, nil, false
}

// start loads the model and finds its initial states, unless that has been done.
func (x *exploration) start(ctx context.Context) error {
	if x.graph != nil {
		return nil
	}
	return x.loadModel(ctx, func(s term.Term) error { return x.addInitial(ctx, s) })
}

// loadModel loads the model, and visits its initial states.
func (x *exploration) loadModel(ctx context.Context, visit func(term.Term) error) error {
	m, err := describe(x.file, x.claims.text, x.Size)
	if err != nil {
		return err
	}
	if x.model = m; x.Simulate != nil {
		m.sample, m.seed = walk.NewStarts(), x.Simulate.Seed+uint64(x.Simulate.Shard)<<40
	}
	found := false
	opts := noteSlowStart(x.Engine, x.Size, func() bool { return found })
	x.loading, x.steps = nil, m.text.Steps(m.trans)
	opts.Warn = func(at syntax.Pos, message string) { x.loading = append(x.loading, Warning{Pos: at, Message: message}) }
	if err = m.load(ctx, engine.New(opts), x.claims); err == nil {
		err = m.engine.Load(ctx, x.steps.Clauses)
	}
	if err == nil {
		err = m.eachInitial(ctx, visit)
	}
	found = true
	if err != nil {
		x.close()
	}
	return err
}

// addInitial makes the graph at the first initial state, so that its workers get what init has stored.
func (x *exploration) addInitial(ctx context.Context, s term.Term) (err error) {
	if x.graph == nil {
		config := graph.Config{
			Next: nextName, Clauses: max(len(x.clauses), 1), Atoms: atomsName, AtomCount: len(x.claims.Atoms), Labelled: labelledName,
			Edges: x.Why || x.claims.needEdges(), Actions: len(x.claims.Actions) > 0,
			Jobs: cmp.Or(x.Jobs, runtime.GOMAXPROCS(0)), Bound: x.bound(), Symmetry: x.form,
		}
		if x.graph, err = graph.New(x.engine, config); err == nil && x.form != nil {
			x.audit, err = orbit.New(x.engine, x.graph, config)
		}
	}
	if err != nil {
		return err
	}
	if x.audit == nil {
		return x.graph.AddInitial(s)
	}
	if err = x.audit.AddInitial(ctx, s); errors.Is(err, orbit.ErrDisorder) {
		return faultAt(x.file.Symmetric[0].Pos, fmt.Errorf("%w in the initial state %s\n  sort it, or write list(T) if its order matters", err, x.show(s)))
	}
	return err
}

func (x *exploration) step(ctx context.Context) error {
	err := x.graph.Step(ctx)
	if effect, ok := errors.AsType[*engine.EffectError](err); ok && effect.Effect == engine.Order {
		// Such a model could tell which states its worker has had before.
		x.graph.GoOnAlone()
		return nil
	}
	if x.Progress != nil {
		x.Progress(Progress{States: int64(x.graph.Len()), Depth: x.graph.Depth(), Bytes: x.graph.Bytes()})
	}
	if failure, ok := errors.AsType[*graph.StateError](err); ok && !budget.IsLimit(err) {
		return x.modellingError(ctx, failure)
	}
	if x.audit != nil && (err == nil || errors.Is(err, graph.ErrBound)) {
		return cmp.Or(x.audited(x.audit.KeepUp(ctx)), err)
	}
	return err
}

// visitAll explores every reachable state, or one of each orbit.
func (x *exploration) visitAll(ctx context.Context) (Result, error) {
	if x.reduced != nil {
		if result, settled, err := x.onOrbits(func(r *exploration) (Result, error) { return r.visitAll(ctx) }); settled {
			return result, err
		}
	}
	err := x.start(ctx)
	for err == nil && !x.graph.Complete() {
		err = x.step(ctx)
	}
	if err == nil {
		err = x.confirm(ctx)
	}
	if err != nil {
		return Result{}, err
	}
	return Result{Verdict: Explored, Warnings: x.systemWarnings(ctx)}, nil
}
