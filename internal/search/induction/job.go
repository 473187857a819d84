package induction

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// The search alternates between refuting and proving, in slices of steps that
// double from the first.
const (
	firstSlice = 1 << 14
	hardSlice  = 1 << 17 // after which the proof gets more of each
	// stepsPerClause gives a large program a large second slice, so that the work
	// grows with the program, and not in jumps.
	stepsPerClause = 32
	// studySteps is about what it takes to guess the standard lemmas of a few predicates.
	studySteps = 1 << 17
)

// A job is the search for one statement, to be advanced a round at a time.
type job struct {
	*search
	problem  *statement.Problem
	emitter  *emitter
	slice    int       // the steps of the next round
	plain    *approach // with no lemmas
	informed *approach
	todo     []*obligation
	done     []*claim // for each obligation, once it is proved
	// For a view of another statement, these take the place of disprove and conclude.
	counter func(steps int) (strategy.Outcome, error)
	review  func() (strategy.Outcome, error)
}

// An obligation has a task for each approach.
type obligation struct {
	plain, informed *task
	number          int
}

func (p *prover) newJob(ctx context.Context, problem *statement.Problem, alone strategy.Turn) *job {
	j := &job{search: newSearch(ctx, p, problem), problem: problem, slice: firstSlice}
	j.emitter = &emitter{ctx: ctx, alone: alone, recorder: p.recorder, program: j.program, hint: problem.Name + "_case", names: map[*program.Predicate]term.Atom{}}
	j.counter, j.review = j.disprove, j.conclude
	j.plain, j.informed = &approach{failed: map[string]int{}}, new(approach)
	j.done = make([]*claim, len(problem.Obligations))
	for i, o := range problem.Obligations {
		j.todo = append(j.todo, &obligation{number: i, plain: &task{clause: o.Clause, approach: j.plain, bonus: studySteps}})
	}
	return j
}

// inform starts the informed tasks afresh if there are new lemmas for them.
func (j *job) inform(rules []*transform.Rule) {
	if known := j.learn(rules); !slices.EqualFunc(known, j.informed.known, func(a, b *claim) bool { return a.rule == b.rule }) {
		j.informed = &approach{known, map[string]int{}}
		for _, o := range j.todo {
			o.informed = &task{clause: o.plain.clause, approach: j.informed}
		}
	}
}

// share returns the steps of this round for each open obligation.
func (j *job) share() int { return max(j.slice/max(1, len(j.todo)), firstSlice) }

// disprove spends steps on each open obligation, looking for a counterexample.
func (j *job) disprove(steps int) (strategy.Outcome, error) {
	if j.problem.Invariant() { // it is to be refuted by a shortest run
		return strategy.Outcome{}, nil
	}
	j.approach = j.plain
	var clauses []transform.Clause
	for _, o := range j.problem.Refutable {
		clauses = append(clauses, o.Clause)
	}
	for _, o := range j.todo {
		if len(j.problem.Refutable) == 0 {
			clauses = append(clauses, o.plain.clause)
		}
	}
	for _, clause := range clauses {
		if claims := j.refute(clause, steps); claims != nil {
			return j.emitter.conclude(j.emitter.recorder.Refuted, j.problem.Name, claims)
		}
	}
	return strategy.Outcome{}, nil
}

// round spends one slice. The outcome is the zero value if that decides nothing.
// It asks for lemmas only if it fails without.
func (j *job) round(lemmas func() []*transform.Rule) (strategy.Outcome, error) {
	share := j.share()
	aside := share // for counterexamples and for lemmas, which mostly pay off early
	if j.slice > hardSlice {
		aside /= 2
	}
	if j.slice == firstSlice {
		j.takeObvious()
	}
	j.slice = min(2*j.slice, math.MaxInt/64)
	if found, err := j.counter(aside / 2); found.Decided() || err != nil {
		return found, err
	}
	var open []*obligation
	inform := sync.OnceFunc(func() { j.inform(lemmas()) })
	for _, o := range j.todo {
		c := j.deepen(o.plain, share)
		if c == nil {
			inform()
			if o.informed != nil {
				c = j.deepen(o.informed, aside)
			}
		}
		if c == nil {
			open = append(open, o)
		} else {
			j.done[o.number] = c
		}
	}
	j.todo = open
	if len(open) > 0 {
		j.slice = max(j.slice, stepsPerClause*j.scope().clauses)
	}
	return j.review()
}

// conclude ends a round.
func (j *job) conclude() (strategy.Outcome, error) {
	if len(j.todo) > 0 {
		return strategy.Outcome{}, nil
	}
	return j.emitter.conclude(j.emitter.recorder.Proved, j.problem.Name, j.done)
}

// takeObvious proves the obligations, if each takes only a few steps. That spares
// testing them, which takes as long as their derivations are.
func (j *job) takeObvious() {
	var claims []*claim
	j.approach = j.plain
	for _, o := range j.todo {
		if len(o.plain.clause.Body) > maxFacts || !j.definite(terms.Atoms(o.plain.clause)...) {
			return
		}
		steps := obviousSteps
		for _, atom := range o.plain.clause.Body {
			steps = max(steps, stepsPerLink*j.program.Of(atom).Component.Longest)
		}
		j.allow(steps)
		c := j.newClaim(o.plain.clause, -1)
		c.conjecture = exactly(c.Clause)
		if !j.attempt(c, false, 0) {
			return
		}
		claims = append(claims, c)
	}
	j.todo, j.done = nil, claims
}

// giveUp says why j is undecided, and where.
func (j *job) giveUp() strategy.Outcome {
	reason := "the search found neither a proof nor a counterexample"
	if j.ctx.Err() != nil && context.Cause(j.ctx) != strategy.ErrEnough {
		reason = fmt.Sprintf("the search was stopped: %v", context.Cause(j.ctx))
	}
	if len(j.todo) == 0 || j.program.Err() != nil { // it was stopped on the way to the kernel, or while loading
		return strategy.Outcome{Reason: reason}
	}
	return strategy.Outcome{Reason: reason, Stuck: j.stuckOn(j.todo[0])}
}
