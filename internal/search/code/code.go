// Package code decides the claim of a Go function, by turns of refuting and proving.
//
// Each turn has more steps than the one before. It starts with runs on random inputs, which
// refute most false claims and give samples of the true ones. Then each attempt at a proof
// (attempt.go) guesses more invariants, and the loops are unrolled further. The attempts differ in
// which callees they take by their contracts. When the last turn is over the claim is given up,
// so a package does not wait for the time limit on each function that is out of reach.
// A proof is checked for assumptions that cannot hold (vacuity.go), and its conditions can be listed (describe.go).
//
// Nothing here is trusted: a verdict is a theorem of the kernel.
package code

import (
	"context"
	"errors"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/code/facts"
	"github.com/pleat/pleat/internal/search/code/refute"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/lower"
	"github.com/pleat/pleat/transform/statement"
)

// A Problem is a claim, and a recorder whose root has its clauses.
type Problem struct {
	Claim    *golang.Claim
	Lowered  *lower.Program
	Recorder *proof.Recorder
	// Stands reports whether a contract or a theory's theorem has a proof. It may be slow the first time.
	Stands func(assumption string) bool
	// Describe asks for [Outcome.Conditions].
	Describe bool
}

// An Outcome is what has become of a claim.
type Outcome struct {
	// Result has no Theorem if the claim is still open.
	Result proof.Result
	// Failure is the run that refutes it.
	Failure *refute.Failure
	// Site is the check or the construct at which an open claim is stuck, if there is one, and Reason says why.
	Site   *logic.Site
	Reason string
	// Rules names the package's rules that a proof uses.
	Rules      []string
	Warnings   []statement.Warning
	Conditions []Condition
}

// A turn has the steps for each kind of work. A step is about a nanosecond.
type turn struct {
	test, prove, unroll int
	effort              int // of the solver
}

// maxCalls bounds the calls and iterations in the evaluation of a guess.
const maxCalls = 300

const ms = 1_000_000

var turns = [...]turn{
	{test: 15 * ms, prove: 800 * ms, unroll: 100 * ms, effort: 0},
	{test: 60 * ms, prove: 4000 * ms, unroll: 400 * ms, effort: 1},
	{test: 200 * ms, prove: 5000 * ms, unroll: 1500 * ms, effort: 2},
}

type search struct {
	Problem
	Outcome
	meter    *budget.Meter
	context  *smt.Context
	facts    *facts.Facts
	machine  *run.Machine
	refuter  *refute.Search
	attempts []*attempt
	// uncertified says that the solver has found a proof, but has not found it again for the kernel.
	uncertified bool
	// owed is the steps of unrolling that this turn has still to give. They are overdue once the meter passes due.
	owed, due int
}

// Decide tries to conclude a claim's statement on the recorder. If ctx ends, it returns what it knows with the error.
func Decide(ctx context.Context, problem Problem) (Outcome, error) {
	m := budget.NewMeter(ctx)
	s := &search{Problem: problem, meter: m, context: smt.New(problem.Lowered, problem.Recorder)}
	s.facts = facts.New(m, s.Claim, s.context, s.Stands)
	s.refuter = refute.New(m, s.Claim, s.context)
	var theory *program.Program
	if len(s.Claim.Theories) > 0 {
		theory = program.New(program.FromKernel(s.Recorder.Kernel()))
	}
	s.machine = run.New(m, theory)
	s.machine.MaxCalls = maxCalls
	s.attempts = s.plan()
	err := s.takeTurns()
	if s.Result.Theorem == nil {
		s.explain()
	}
	if err == nil && s.Describe {
		err = s.describe()
	}
	return s.Outcome, err
}

func (s *search) takeTurns() error {
	defer func() { s.owed = 0 }()
	for i, t := range turns {
		if done, err := s.refute(s.refuter.Test, t.test); done || err != nil {
			return err
		}
		s.owed, s.due = t.unroll, s.meter.Steps()+2*t.unroll
		// An obstacle rules out a proof, and a failure is then worth only a short search.
		switch obstacle := s.refuter.Obstacle(); {
		case obstacle == nil:
			if done, err := s.prove(t); done || err != nil {
				return err
			}
		case i > 0:
			return nil
		case obstacle.Ends == logic.Outside:
			return s.glance()
		}
		if done, err := s.unroll(); done || err != nil {
			return err
		}
	}
	return nil
}

// unroll does the turn's unrolling, unless it has been done.
func (s *search) unroll() (done bool, err error) {
	steps := s.owed
	if steps == 0 {
		return false, nil
	}
	s.owed = 0
	return s.refute(s.refuter.Unroll, steps)
}

// glance looks briefly for a failure of a function that leaves the subset. A package has many such.
func (s *search) glance() error {
	done, err := s.refute(s.refuter.Unroll, 20*ms)
	if !done && err == nil {
		_, err = s.refute(s.refuter.Test, 15*ms)
	}
	return err
}

// refute gives one of the searches for a failing run so many steps.
func (s *search) refute(find func(*budget.Meter) (*refute.Failure, error), steps int) (done bool, err error) {
	failure, err := find(s.meter.Sub(steps))
	if failure == nil {
		return false, s.fatal(err)
	}
	if s.Result, err = s.refuter.Conclude(failure); err != nil {
		return false, err
	}
	s.Failure = failure
	return true, nil
}

// fatal returns an error unless it only says that a part of the work has spent its steps.
func (s *search) fatal(err error) error {
	if errors.Is(err, budget.ErrSteps) {
		return s.meter.Err()
	}
	return err
}

// explain says where and why the claim is stuck.
func (s *search) explain() {
	s.Site, s.Reason = s.refuter.Obstacle(), "a run fails here, but it is too long to check, or no test can set it up"
	if s.Site != nil && (s.Site.Kind == logic.Capacity || s.Site.Kind == logic.MapOrder) {
		s.Reason = "a run fails, but only by a choice that Go makes here and a test cannot"
	}
	if s.Site == nil {
		s.Reason = "no proof was found, and no run that fails"
		if a := s.nearest(); a != nil && len(a.open) > 0 {
			s.Site = a.open[0].Cut.Steps[a.open[0].Step].Site
		} else if s.uncertified {
			s.Reason = "a proof was found, but could not be written out for the kernel"
		} else if a == nil && s.meter.Err() == nil {
			s.Reason = "it calls too much code, and no run that fails was found"
		}
	}
	if s.Site != nil && s.Site.Ends == logic.Outside {
		s.Reason = "this is outside the subset of Go that pleat verifies"
	}
}
