// Package typing proves provisos, which say that nothing goes wrong, by types.
//
// An abstract interpretation (analysis.go) gives each predicate, for each tuple of types that it is
// called with, the types of its answers. Reachability is one such predicate, so the states get a
// type like anything else. A proviso holds if its twin has no answer at that type. Within a
// clause (walk.go) the order of goals does not matter: a call is looked at again when another goal
// says more about its variables.
//
// The proof works backwards from that, and shows only what is needed (lemma.go). Types become
// predicates, and a lemma says that one argument of a predicate has a type if some others have theirs.
// Each goal of a lemma walks its clause again, and the reasons that the walk has kept become steps
// (goal.go). Lemmas ask as little of their inputs as will do, so that they are few and are shared,
// also between the provisos of a file.
//
// The signs of integers, and variants of one functor, are told apart only if the proviso needs that.
package typing

import (
	"context"
	"errors"
	"slices"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/internal/search/typing/internal/types"
	"github.com/pleat/pleat/transform/statement"
)

// precisions are tried in order.
var precisions = [...]types.Precision{{}, {Signs: true}, {Signs: true, Variants: true}}

// maxSteps bounds the work at one precision.
const maxSteps = 2e9

type typing struct {
	strategy.Setting
	program *program.Program
	provers [len(precisions)]*prover
	first   int // the precision that last succeeded, whose lemmas may serve again
}

// New returns the strategy for one file.
func New(setting strategy.Setting) strategy.Strategy {
	return &typing{Setting: setting, program: program.NewSolved(program.FromKernel(setting.Recorder.Kernel()))}
}

// Start takes on provisos.
func (t *typing) Start(p *statement.Problem) strategy.Attempt {
	if p.Subject == "" {
		return strategy.Attempt{}
	}
	return strategy.Attempt{Fit: strategy.Made, Run: func(ctx context.Context, alone strategy.Turn) (strategy.Outcome, error) {
		return t.run(budget.NewMeter(ctx), p, alone)
	}}
}

func (t *typing) run(m *budget.Meter, p *statement.Problem, alone strategy.Turn) (strategy.Outcome, error) {
	outcome := strategy.Outcome{Reason: "the types of the reachable states do not rule it out"}
	claim := t.program.Prepare(p.Obligations[0].Clause, nil)
	for _, level := range slices.Compact([]int{t.first, max(t.first, 1), len(precisions) - 1}) {
		// A prover that has been stopped knows things by halves, so it is not put back.
		prover := t.provers[level]
		if t.provers[level] = nil; prover == nil {
			prover = newProver(t.Recorder, newAnalysis(precisions[level]))
		}
		prover.meter = m.Sub(maxSteps)
		refuted := prover.rulesOut(claim)
		err := prover.meter.Err()
		if refuted && err == nil {
			err = alone(func() error {
				lemma, err := prover.proveClaim(claim)
				if err == nil {
					outcome = strategy.Outcome{}
					outcome.Result, err = t.Recorder.Proved(p.Name, lemma)
				}
				return err
			})
		}
		if stopped := prover.meter.Err(); stopped != nil && !outcome.Decided() || errors.Is(err, strategy.ErrOvertaken) {
			return outcome, nil
		}
		if t.provers[level] = prover; refuted {
			t.first = level
			return outcome, err
		}
	}
	return outcome, nil
}
