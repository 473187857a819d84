package search

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/transform/statement"
)

// Steps take about a nanosecond each.
const (
	millisecond = 1_000_000
	// glance is what every attempt with a full share gets at once, in case it finds the problem trivial.
	glance = millisecond
	// headStart is what the leading attempt gets to itself. That settles most problems on one core.
	headStart = 30 * millisecond
	// An attempt that only refutes keeps pace with the leader for a sprint, in which most bugs are
	// found. Then it gets half, so that all but the leader fit on one more core. After the
	// hunt it gets a quarter. After the longest hunt it ends, once all others have given up.
	sprint, hunt, longestHunt = 100 * millisecond, 5000 * millisecond, 10_000 * millisecond
)

// A race is all the attempts on one problem. They run side by side, in laps of
// so many steps. Between laps all stand still, and those that have found something
// take their turns at the kernel, in order. So the cores decide nothing but the time.
type race struct {
	ctx      context.Context
	problem  *statement.Problem
	runners  []*runner // the leader first
	patience int       // the steps for an attempt that never gives up
	clock    int       // the steps that the leader has been allowed
	winner   *runner
}

func (s *Scheduler) start(ctx context.Context, p *statement.Problem, patience int) *race {
	r := &race{ctx: ctx, problem: p, patience: patience}
	for _, st := range s.strategies {
		a := st.Start(p)
		if a.Run != nil {
			r.runners = append(r.runners, newRunner(ctx, s.recorder, a))
		}
		if a.Fit == strategy.Sole {
			break
		}
	}
	slices.SortStableFunc(r.runners, func(a, b *runner) int { return int(b.Fit - a.Fit) })
	return r
}

// revive starts the attempts that have given up again, for the sake of new lemmas.
func (r *race) revive() {
	for i, a := range r.runners {
		if a.state == finished && a.Fit != strategy.Refutes && a.Fit != strategy.Sole {
			r.runners[i] = newRunner(r.ctx, a.recorder, a.Attempt)
		}
	}
}

func (r *race) over() bool {
	return !slices.ContainsFunc(r.runners, func(a *runner) bool { return a.state != finished })
}

// advance runs laps for about so many steps, or until the race is over. It returns the steps.
func (r *race) advance(steps int) (spent int) {
	for spent < steps && !r.over() {
		// A winner waits for the others to end the lap, so laps are short beside the whole.
		lap := min(max(r.clock/16, millisecond), steps-spent)
		if r.clock >= glance && r.clock < headStart {
			lap = min(headStart-r.clock, steps-spent)
		}
		before := r.runners[0].spent
		r.clock += lap
		r.lap()
		if r.over() {
			lap = min(lap, r.runners[0].spent-before)
		}
		spent += lap
	}
	return spent
}

func (r *race) lap() {
	var running []*runner
	for i, a := range r.runners {
		a.allowed = r.share(i)
		if a.Endless && a.spent >= r.patience || a.Fit == strategy.Refutes && a.spent >= longestHunt && !r.provable() {
			a.stop(strategy.ErrEnough)
		}
		if a.state != finished && a.spent < a.allowed {
			running = append(running, a)
			a.resume()
		}
	}
	for _, a := range running {
		a.await()
	}
	for _, a := range running {
		for a.state == waiting {
			a.step()
		}
		if a.fault != nil {
			r.stop(strategy.ErrOvertaken)
			panic(a.fault)
		}
		if a.state == finished && (a.outcome.Decided() || errors.Is(a.err, strategy.ErrNoInitialState)) {
			r.winner = a
			r.stop(strategy.ErrOvertaken)
		}
	}
}

// share returns the steps that runner i is allowed so far.
func (r *race) share(i int) int {
	const handicap = 4
	since := r.clock - headStart
	switch fit := r.runners[i].Fit; {
	case i == 0:
		return r.clock
	case fit == strategy.Refutes && (r.problem.Invariant() || r.runners[0].Fit == strategy.Made):
		return max(min(since, (since+sprint)/2, (since+2*hunt)/handicap), min(r.clock, glance))
	case fit <= strategy.Possible || r.problem.Invariant():
		return since / handicap
	}
	return max(since, min(r.clock, glance))
}

// provable reports whether some attempt may still prove the problem.
func (r *race) provable() bool {
	return slices.ContainsFunc(r.runners, func(a *runner) bool { return a.Fit != strategy.Refutes && a.state != finished })
}

func (r *race) stop(cause error) {
	for _, a := range r.runners {
		a.stop(cause)
	}
}

// result is the winner's, or else that of the best attempt that has something to say.
func (r *race) result() (o strategy.Outcome, err error) {
	if r.winner != nil {
		return r.winner.outcome, r.winner.err
	}
	for _, a := range r.runners {
		if o.Reason == "" && err == nil {
			o, err = a.outcome, a.err
		}
		if o.Stuck == nil {
			o.Stuck = a.outcome.Stuck
		}
	}
	for _, a := range r.runners {
		if a.outcome.Searched != "" {
			o.Reason = strings.TrimSpace(o.Reason + "\n" + a.outcome.Searched)
		}
	}
	return o, err
}

func (r *race) decided() bool { return r.winner != nil && r.winner.outcome.Decided() }
