// Package refute looks for a run that breaks a claim about a Go function.
//
// It tests random states, and mutants of those that have come furthest (test.go, progress.go). Where chance is
// not enough, it unrolls the code for a state of some shape, and asks the solver for the numbers in
// it (unroll.go, solve.go). Either way the state is run by the interpreter, and made as simple as it can be.
//
// A failure is offered only if a Go test would show it, and the kernel has checked it (failure.go).
package refute

import (
	"errors"
	"math/rand/v2"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/code/input"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/golang/logic"
)

// A Search goes on where it left off. No block may be open when it is called.
type Search struct {
	meter   *budget.Meter
	claim   *golang.Claim
	context *smt.Context
	machine *run.Machine
	space   *input.Space
	random  *rand.Rand

	tester
	round    int                  // the next of the rounds
	asked    map[*logic.Expr]bool // of the solver
	obstacle *logic.Site
	// refused counts, for each Check, its failures that could not be offered.
	refused map[*logic.Site]int
}

// New returns a search. A failure that has been found is simplified and checked at the cost of m.
func New(m *budget.Meter, claim *golang.Claim, context *smt.Context) *Search {
	machine := newMachine(m, context.Recorder)
	return &Search{
		meter: m, claim: claim, context: context, machine: machine, space: input.New(claim, machine),
		random: rand.New(rand.NewPCG(1, 2)), refused: map[*logic.Site]int{}, asked: map[*logic.Expr]bool{},
		tester: tester{seen: map[input.Key]bool{}, covered: map[ending]bool{}},
	}
}

func newMachine(m *budget.Meter, recorder *proof.Recorder) *run.Machine {
	return run.New(m, program.New(program.FromKernel(recorder.Kernel())))
}

// Samples returns varied runs from states that meet the precondition, most of them with small numbers. Some were cut off.
func (s *Search) Samples() []*run.Run { return s.samples }

// Obstacle returns a place that no proof can get past, or nil. A run has left the subset there, or has
// failed there in a way that cannot be offered, or has made a choice there on which its failure depends.
func (s *Search) Obstacle() *logic.Site { return s.obstacle }

func (s *Search) obstruct(t *trial, site *logic.Site) {
	if s.obstacle == nil && !t.guessed {
		s.obstacle = site
	}
}

// within does some work on the steps of m. That they run out is no error.
func (s *Search) within(m *budget.Meter, work func() (*Failure, error)) (*Failure, error) {
	s.machine.Meter = m
	f, err := work()
	s.machine.Meter = s.meter
	if errors.Is(err, budget.ErrSteps) {
		return nil, s.meter.Err()
	}
	return f, err
}
