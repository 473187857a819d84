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

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/internal/search/typing/internal/types"
	"github.com/pleat/pleat/transform/statement"
)

// precisions are tried in order.
var precisions = [...]types.Precision{{}, {Signs: true}, {Signs: true, Variants: true}}

// maxSteps bounds the work at one precision.
const maxSteps = 1e9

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

func (t *typing) run(m *budget.Meter, p *statement.Problem, alone strategy.Turn) (outcome strategy.Outcome, err error) {
	claim := t.program.Prepare(p.Obligations[0].Clause, nil)
	for level := t.first; level < len(precisions); level++ {
		if t.provers[level] == nil {
			t.provers[level] = newProver(t.Recorder, newAnalysis(precisions[level]))
		}
		prover := t.provers[level]
		prover.meter = m.Sub(maxSteps)
		ruledOut := prover.rulesOut(claim) && prover.meter.Err() == nil
		if ruledOut {
			err = alone(func() error {
				lemma, err := prover.proveClaim(claim)
				if err == nil {
					outcome.Result, err = t.Recorder.Proved(p.Name, lemma)
				}
				return err
			})
		}
		switch {
		case outcome.Decided():
			t.first = level
			return outcome, nil
		case prover.meter.Err() != nil: // it knows things by halves
			t.provers[level] = nil
			return strategy.Outcome{Reason: "the types of the states were not found within the limits"}, nil
		case errors.Is(err, errUnproved): // the search for products may not find a proof twice
			return strategy.Outcome{Reason: errUnproved.Error()}, nil
		case ruledOut:
			return outcome, err
		}
	}
	return strategy.Outcome{Reason: "the types of the states do not rule it out"}, nil
}
