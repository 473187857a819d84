package systems

import (
	"cmp"
	"context"
	"errors"
	"runtime"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/systems/internal/decide"
	"github.com/pleat/pleat/systems/internal/graph"
)

// A claim is evaluated on the partial graph each time that has grown by this
// factor, so all the early tries together cost a fraction of the last.
const growthBetweenTries = 8

// check explores until the graph decides a claim.
func (x *exploration) check(ctx context.Context, c claim) (Result, error) {
	if c.temporal == nil {
		return Result{Verdict: Unknown, Reason: "a theorem is not about one instance; use `pleat prove`"}, nil
	}
	if x.Simulate != nil {
		return x.simulate(ctx, c)
	}
	if result, settled, err := x.checkOrbits(ctx, c); settled {
		return result, err
	}
	if _, isInvariant := c.target(); x.overgrown && (!isInvariant || x.Why) && !x.graph.Complete() {
		// Evaluating so much could take all the time or memory, where a few states may do.
		x.close()
		runtime.GC()
	}
	if err := x.start(ctx); err != nil {
		return Result{}, err
	}
	g := x.graph
	wanted, isInvariant := c.target() // by now a quantifier has its instances
	watch := watcher{target: wanted, graph: g}
	tried, triedForTarget := -1, -1 // how many states had been expanded
	var failure error
	for {
		// What was found before a failure may yet decide the claim.
		found, last := watch.next(), g.Complete() || failure != nil
		checker := decide.NewChecker(ctx, g, c.temporal)
		switch {
		case isInvariant && found:
			return x.report(ctx, c, checker, false, g.PathTo(watch.at-1))
		case isInvariant && g.Complete():
			return x.report(ctx, c, checker, true, nil)
		case isInvariant || !g.Settled() || budget.IsLimit(failure):
		case last || g.Expanded() > tried*growthBetweenTries || found && g.Expanded() > 2*triedForTarget:
			tried = g.Expanded()
			if found {
				triedForTarget = tried
			}
			if holds, decided, err := checker.Decide(); errors.Is(err, graph.ErrUnsteady) {
				return Result{}, x.unsteady()
			} else if err != nil {
				return Result{}, cmp.Or(failure, err)
			} else if decided {
				return x.report(ctx, c, checker, holds, nil)
			}
		}
		if failure != nil {
			return Result{}, failure
		}
		failure = x.step(ctx)
	}
}

// report gathers the evidence for a verdict. For a broken invariant, path is the run.
func (x *exploration) report(ctx context.Context, c claim, checker *decide.Checker, holds bool, path []graph.State) (r Result, err error) {
	if err := x.confirm(ctx); err != nil {
		return Result{}, err
	}
	if holds {
		r.Verdict = Holds
		r.Warnings = x.warnings(ctx, c, checker)
	} else {
		r.Verdict = Fails
		run := decide.Run{States: path, Loop: decide.NoLoop}
		if path == nil {
			run, err = checker.Counterexample()
		}
		if err == nil {
			r.Run, err = x.follow(ctx, run)
		}
		for _, instance := range run.Instances {
			r.Bindings = append(r.Bindings, instance.Case.Bindings...)
		}
		if err == nil && path != nil {
			r.Bindings, err = x.culprit(ctx, c, r.Run)
		}
		if err == nil && x.file.Concrete != "" {
			r.Run.Concrete, err = x.concrete(ctx, c, r.Run)
		}
	}
	r.Warnings = append(r.Warnings, x.unmatchedActions(c, checker)...)
	switch {
	case err != nil || !x.Why:
	case x.graph.Settled():
		if r.Why, err = x.justify(ctx, c, checker, holds); budget.IsLimit(err) {
			r.Warnings, err = append(r.Warnings, warning(c.Pos, "%s has no justification: %v", c.Name, briefly(err))), nil
		}
	default:
		r.Warnings = append(r.Warnings, warning(c.Pos, "%s has no justification but its run: a state predicate could not be evaluated in a later state", c.Name))
	}
	return r, err
}
