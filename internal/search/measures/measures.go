// Package measures proves Horn clauses over data types by removing the data types. Nothing here is trusted.
//
// Each list, tree or numeral is replaced by its image: a few integers, such as its size and the
// sum of its elements, which every constructor computes from those of its fields (measure.go,
// gauge.go). That turns each predicate into a shadow over numbers (abstract.go), and package
// numeric looks for the invariants of the shadows. A counterexample there only says that the
// measures are too coarse, so the next set of them is tried.
//
// One block of claims shows that every true atom has images, and that its shadow is true of them
// (certify.go). The kernel has no induction on terms, so that needs well sorted clauses: each
// variable of a data type in a head must be in a call too, if only of a guard.
//
// Each query that is proved is shared through package tidy, so induction may see to the rest.
package measures

import (
	"context"
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/internal/tidy"
	"github.com/pleat/pleat/internal/search/numeric"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// tiers has the sets of measures, in the order in which they are tried. The steps of a try grow
// fourfold from firstShare, while the tier has the patience.
var tiers = [...]struct {
	measures []measure
	patience int
}{
	{[]measure{size}, 4000 * millisecond},
	{[]measure{size, sum}, 4000 * millisecond},
	{[]measure{size, count}, 1000 * millisecond},
	{[]measure{size, least, greatest, disorder}, 1000 * millisecond},
}

const (
	millisecond = 1_000_000
	firstShare  = 60 * millisecond
	// handicap keeps a long try from holding up induction, which runs in step with it.
	handicap = 2
	// maxKeys bounds the integers of a query that are tried as the element to count.
	maxKeys = 2
	// maxAtom bounds the symbols of an atom, since finding the images of its parts takes the square of that.
	maxAtom = 2000
)

type remover struct{ strategy.Setting }

// New returns the strategy.
func New(setting strategy.Setting) strategy.Strategy { return remover{setting} }

func (st remover) Start(problem *statement.Problem) strategy.Attempt {
	queries := tidy.Queries(st.Setting, problem)
	if queries == nil {
		return strategy.Attempt{}
	}
	return strategy.Attempt{Fit: strategy.General, Run: func(ctx context.Context, alone strategy.Turn) (strategy.Outcome, error) {
		a := &attempt{Setting: st.Setting, meter: budget.NewMeter(budget.Scaled(ctx, handicap)), alone: alone}
		o, err := a.run(problem.Name, queries)
		if err != nil && (ctx.Err() != nil || errors.Is(err, errUncertified) || errors.Is(err, numeric.ErrUncertified)) {
			return strategy.Outcome{}, nil
		}
		return o, err
	}}
}

// An attempt is the work on one problem.
type attempt struct {
	strategy.Setting
	meter  *budget.Meter
	alone  strategy.Turn
	view   *tidy.View
	survey *survey
	levels [len(tiers)]*level // nil until it is tried
}

// A level is the abstraction for a tier, with what has been proved of it.
type level struct {
	*abstraction
	prover    *numeric.Prover
	simulated bool
}

// A query is one of the view's, with the tries that may still refute it.
type query struct {
	number int
	tries  []try
}

type try struct {
	tier int
	key  term.Term
}

func (a *attempt) program() *program.Program {
	return program.New(program.FromKernel(a.Recorder.Kernel()))
}

// run goes on when a query is beyond it, since another strategy may settle that one.
func (a *attempt) run(name string, clauses []transform.Clause) (o strategy.Outcome, err error) {
	if !tidy.Suits(a.program(), clauses) {
		return o, nil
	}
	if a.view, err = tidy.New(a.meter, a.Recorder, clauses, tidy.Keep); err != nil {
		return o, err
	}
	if err := a.alone(a.view.Define); err != nil {
		return o, err
	}
	a.survey = newSurvey(a.program(), a.view.Queries)
	if len(a.survey.dataSorts()) == 0 || a.isOversized() {
		return o, nil
	}
	var open []*query
	for i, c := range a.view.Queries {
		open = append(open, &query{i, a.triesFor(c)})
	}
	for share := firstShare; len(open) > 0; share *= 4 {
		for _, q := range open {
			if o.Result, err = a.round(name, q, share); o.Decided() || err != nil {
				return o, err
			}
		}
		open = slices.DeleteFunc(open, func(q *query) bool { return len(q.tries) == 0 })
	}
	return o, nil
}

// isOversized reports whether some atom that would be abstracted has more than maxAtom symbols.
func (a *attempt) isOversized() bool {
	var atoms []term.Term
	for _, q := range a.view.Queries {
		atoms = append(atoms, q.Body...)
	}
	for _, pred := range a.survey.measured {
		for _, c := range pred.Clauses {
			atoms = append(atoms, terms.Atoms(c.Clause)...)
		}
	}
	return slices.ContainsFunc(atoms, func(atom term.Term) bool { return a.survey.hasData(terms.Functor(atom)) && term.Size(atom) > maxAtom })
}

func (a *attempt) triesFor(c transform.Clause) (tries []try) {
	elements, keys := slices.ContainsFunc(a.survey.dataSorts(), a.survey.hasElements), a.survey.keys(c)
	for i, tier := range tiers {
		switch {
		case slices.Contains(tier.measures, count):
			for _, key := range keys[:min(len(keys), maxKeys)] {
				tries = append(tries, try{i, key})
			}
		case i == 0 || elements:
			tries = append(tries, try{tier: i})
		}
	}
	return tries
}

// round gives each try of q a share, and keeps those that only lacked steps.
func (a *attempt) round(name string, q *query, share int) (result proof.Result, _ error) {
	tries := q.tries
	q.tries = nil
	for _, try := range tries {
		if a.view.Settled(q.number) {
			break
		}
		l, err := a.level(try.tier)
		if err != nil {
			return result, err
		}
		t := l.translate(a.view.Queries[q.number], try.key)
		invariant, err := l.prover.Solve(a.meter.Sub(share), t.Clause)
		if err == nil {
			err = a.alone(func() error {
				err := a.certify(q, l, t, invariant)
				if err == nil {
					result, err = a.view.Conclude(name)
				}
				return err
			})
			return result, err
		}
		if errors.Is(err, budget.ErrSteps) && 4*share <= tiers[try.tier].patience {
			q.tries = append(q.tries, try)
		}
	}
	return result, a.meter.Err()
}

func (a *attempt) level(tier int) (_ *level, err error) {
	if a.levels[tier] == nil {
		err = a.alone(func() error {
			abstraction, err := newAbstraction(a.survey, a.Recorder, tiers[tier].measures)
			a.levels[tier] = &level{abstraction: abstraction, prover: numeric.New(a.program())}
			return err
		})
	}
	return a.levels[tier], err
}

func (a *attempt) certify(q *query, l *level, t *translation, invariant *numeric.Invariant) (err error) {
	if !l.simulated {
		if err := l.simulate(a.meter); err != nil {
			return err
		}
		l.simulated = true
	}
	if t.rule, err = invariant.Certify(a.meter, a.Recorder); err != nil {
		return err
	}
	lemma, err := l.conclude(a.meter, t)
	if err != nil {
		return err
	}
	return a.view.Share(q.number, lemma)
}
