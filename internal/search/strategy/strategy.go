// Package strategy says what a way of deciding claims must offer the scheduler.
//
// A strategy needs no argument for its soundness, since the kernel checks its steps.
// But a file must always give the same trace. So it counts its effort on meters of
// package budget, never in time, and does not depend on the order of a map.
package strategy

import (
	"context"
	"errors"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// A Setting is what the strategies for one file share.
type Setting struct {
	// Recorder may be read at any time, but written only in [Strategy.Start] or a [Turn].
	Recorder *proof.Recorder
	// Text has the file's clauses, from whose variables the parts of a state get names.
	Text []syntax.Clause
	// Presenter has the words of a file that is in another language.
	Presenter statement.Presenter
	// Model asks for [Outcome.Model].
	Model bool
}

// A Strategy works on the problems of one file, and may remember what it learns.
type Strategy interface {
	// Start looks at a problem's structure, and returns the zero Attempt to decline.
	// It must be quick: the work is for [Attempt.Run].
	Start(*statement.Problem) Attempt
}

// A Reviewer is a strategy that can add to a verdict from a stored trace what
// the trace does not hold: a run, doubts or, if it is to describe, the invariant.
// The outcome has the known verdict unless the strategy gives up.
type Reviewer interface {
	Review(ctx context.Context, p *statement.Problem, known trace.Verdict, describe bool) (Outcome, error)
}

// A Doubter is a strategy that finds the doubts about an invariant that another has proved.
type Doubter interface {
	Doubts(ctx context.Context, p *statement.Problem) (d Doubts, suits bool)
}

// A Modeller is a strategy that can answer SMT-LIB's get-model for a problem that has been proved.
// It may write to the recorder, and returns "" if it finds no model.
type Modeller interface {
	Model(ctx context.Context, p *statement.Problem) string
}

// An Attempt is a strategy's work on one problem.
type Attempt struct {
	Fit Fit
	// Endless says that Run never gives up.
	Endless bool
	// Run has a goroutine of its own, and is held up whenever a meter of ctx has
	// used its share. A step of those meters should take about a nanosecond: see
	// budget.Scaled. Attempts of one strategy take turns, and others run beside them.
	// If it gives up, it may be called again when there are new lemmas.
	Run func(ctx context.Context, alone Turn) (Outcome, error)
}

// A Fit says how well a problem suits a strategy. The best leads: it starts first,
// gets the most steps, and says why if the problem stays undecided.
type Fit int

// The fits.
const (
	Refutes  Fit = iota - 1 // it proves nothing, and runs beside those that may
	Possible                // it can be applied, but seldom helps
	General                 // as any problem does
	Made                    // the strategy was made for such problems
	Sole                    // and those after it would only waste time, so they do not start
)

// A Turn runs write while all other attempts stand still, so that it may use the kernel.
type Turn func(write func() error) error

// ErrOvertaken is the cause with which an attempt's context ends when nobody will
// ask why it has no verdict.
var ErrOvertaken = errors.New("the attempt is no longer wanted")

// ErrEnough is that cause for an endless attempt, in a search that must end.
var ErrEnough = errors.New("the search has had its steps")

// ErrNoInitialState says that the system of a property has no state, so that anything would hold.
var ErrNoInitialState = errors.New("the system has no initial state: init/1 has no answer")

// An Outcome is what became of a problem.
type Outcome struct {
	// Result is the zero value if the problem is undecided.
	Result proof.Result
	// Reason says why it is undecided.
	Reason string
	// Searched says how far the search for a counterexample has got, if Reason does not.
	Searched string
	// Stuck is then a lemma L => R that passed its tests but was not proved, or nil.
	Stuck term.Term

	// States is a shortest run to a bad state, at the smallest size that has one.
	// With trans/3, Actions are those between them.
	States, Actions []term.Term
	// Clauses says which of the kernel's clauses of trans, from 0, made each step.
	Clauses []int
	// Learned is the invariant that was proved, a sentence a line.
	Learned []string
	// Model is that invariant as the answer to SMT-LIB's get-model, with its last line break.
	Model string
	Doubts
}

// Decided reports whether the kernel has given a verdict.
func (o Outcome) Decided() bool { return o.Result.Verdict != "" }

// Doubts are the signs that a model does not say what its author meant.
type Doubts struct {
	// Idle lists the kernel's clauses of trans, from 0, that never fired in Sampled,
	// which names some sizes.
	Idle    []int
	Sampled string
	// Empty lists the sampled sizes of a translated model that have no initial state. For
	// such a model Idle lists its transitions, from 0.
	Empty []int
	// Samples are some reachable states, of those sizes and the next two.
	Samples []term.Term
	// Vacuous says that no term satisfies the P of ag(not(P)) or ag(implies(P, Q)).
	Vacuous bool
	// Trivial says that the shape of the states gives the property, with no invariant.
	Trivial bool
}
