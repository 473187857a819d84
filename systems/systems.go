// Package systems checks temporal properties of a finite transition system.
//
// A system is a program with init/1 and trans/2 or trans/3. A property is a
// formula of CTL, LTL or the modal mu-calculus. Its meaning is its translation
// into tabled clauses, which [Clauses] returns. [Check] gets the same verdict
// sooner: it explores the states on all cores, once for all claims, and evaluates
// each formula on the graph. It does that on the fly, so a claim that part of the
// graph decides needs no more of it, even if the system is infinite. Where constraints
// leave states open, it decides what can be reached over sets of them instead.
package systems

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/systems/internal/cause"
	"github.com/pleat/pleat/systems/internal/clauses"
	"github.com/pleat/pleat/systems/internal/lint"
	"github.com/pleat/pleat/systems/internal/written"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// Options say which instance to check, and within what limits.
type Options struct {
	Size    *int          // the initial states are those of instance/2; if nil, of init/1
	Claims  []string      // to check beside the one that is named, or in the place of all
	Timeout time.Duration // for each claim; zero for none
	// Memory, if not zero, also ends a claim when the whole process holds more bytes than that.
	// Engine.Memory counts only the clauses, tables, stacks and states.
	Memory int64
	Jobs   int  // how many cores to use; zero for all. No result depends on it.
	Why    bool // whether to justify each verdict
	// Depth, if not nil, keeps the search to runs of at most so many steps. A claim that those do not settle is [Unknown].
	Depth *int
	// Simulate, if not nil, has [Check] take random walks in the place of a search. It then gives no justification.
	Simulate *Simulation
	// NoSymmetry ignores the symmetric directive. Symmetry derives one for a Cubicle model.
	NoSymmetry, Symmetry bool
	// Progress, if not nil, is called now and then while states are explored.
	Progress func(Progress)
	Engine   engine.Options // but for Warn: its warnings are among those of the results
}

// Progress is how far an exploration has got.
type Progress struct {
	States int64
	Depth  int
	Bytes  int64 // that the states and transitions take
	Walked       // by a simulation, which keeps no states
}

// A Verdict is the outcome of a check.
type Verdict string

// The verdicts.
const (
	Holds    Verdict = "holds"
	Fails    Verdict = "fails"
	Unknown  Verdict = "unknown"
	Explored Verdict = "explored" // of [Explore] only
)

// A Result is the outcome for one claim.
type Result struct {
	Claim   string
	Verdict Verdict
	Reason  string // why it is Unknown
	// States are in the exploration by now, which earlier claims may have shared.
	States int64
	// Transitions are the distinct pairs of a state and its successor that have been found.
	Transitions int64
	// Deadlocks, if every reachable state has been explored, is how many have no successor.
	// Where States counts orbits, so does this.
	Deadlocks *int64
	// Symmetry is empty unless one state of each orbit was visited. The counts are then of orbits.
	Symmetry Reduction
	// Walked is nil unless walks were taken. States and Transitions are then 0.
	Walked *Walked
	// Zones is true if constraints left states open. States then counts sets of them, and Transitions is 0.
	Zones bool
	// Run, if the claim fails, shows why as far as one run can. For an invariant
	// it is a shortest one. It has been checked against the model's own clauses.
	Run Run
	// Bindings, if the claim fails and starts with forall, say for which answers.
	Bindings []transform.Binding
	// Why, if asked for, justifies the verdict in the initial states.
	Why []*Step
	// Warnings say why a verdict may mean less than it seems to, or why a justification is missing.
	// Those about the text of the file come with each claim that they concern, even beside an error.
	Warnings []Warning
	Elapsed  time.Duration
}

// A Warning is a doubt about a model: a Message, and the Pos of the clause or claim that it concerns.
type Warning = lint.Warning

// A Run is a path of states. A counterexample starts in an initial state.
//
// Step i leads from States[i] to the next state, or from the last one of a lasso
// to States[*Loop]. A lasso that ends in a state with no successor has no last
// step: that state just repeats.
type Run struct {
	States  []term.Term
	Actions []term.Term  // of each step, if the system has actions
	Clauses []syntax.Pos // of the trans clause that made each step, if that is known
	Loop    *int         // nil unless the run is a lasso
	// Fairness has the conditions on actions that some state of a fair loop enables. The loop meets the others for that reason.
	Fairness []FairAction
	// Concrete is nil unless the States of a translated model stand for many. It then has one of each, and is a run too.
	Concrete []term.Term
	// Causes say what is wrong with the last state of a run that breaks an invariant, as far as that is known.
	Causes []Cause
}

// Shown returns the states to show.
func (r Run) Shown() []term.Term {
	if r.Concrete != nil {
		return r.Concrete
	}
	return r.States
}

// A Step of a justification says that a formula has a value in a state, and why.
// Steps are shared, and one for a greatest fixpoint may be among its own reasons.
type Step struct {
	State   term.Term
	Formula string
	Value   bool
	Note    string // how the reasons add up, where the operator does not say
	Path    Run    // that the reasons lie along, if they do
	Reasons []*Step
	Cut     bool // there are too many reasons to give all
}

// Check checks the claim with the given name, or all claims if name is empty.
// A limit that is reached gives the verdict [Unknown]. An error is a fault in the
// file, and ends the sequence.
func Check(ctx context.Context, file *statement.File, name string, opts Options) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) {
		file, err := file.Program(budget.NewMeter(ctx).Spend)
		if err != nil {
			yield(Result{}, err)
			return
		}
		claims, err := readClaims(file, append([]string{name}, opts.Claims...)...)
		if err != nil {
			yield(Result{}, err)
			return
		}
		x := newExploration(file, claims, opts)
		defer x.close()
		if err := x.reduce(); err != nil {
			yield(Result{}, err)
			return
		}
		for _, c := range claims.list {
			result, err := x.timed(ctx, func(ctx context.Context) (Result, error) {
				result, err := x.check(ctx, c)
				if open, ok := errors.AsType[*openState](err); ok {
					return x.checkZones(ctx, c, open)
				}
				return result, err
			})
			result.Warnings = slices.Concat(c.doubts, x.loading, c.rangeWarnings(), result.Warnings)
			result.Claim = c.Name
			if result.Run.Loop == nil {
				result.Run.Causes = cause.Find(ctx, file, c.Claim, result.Bindings, result.Run.Shown())
			}
			if !yield(result, err) || err != nil {
				return
			}
		}
	}
}

// Explore visits every reachable state, and checks no claim.
func Explore(ctx context.Context, file *statement.File, opts Options) (Result, error) {
	file, err := file.Program(budget.NewMeter(ctx).Spend)
	if err != nil {
		return Result{}, err
	}
	opts.Simulate = nil
	x := newExploration(file, &claimSet{text: lint.Read(file)}, opts)
	defer x.close()
	if err := x.reduce(); err != nil {
		return Result{}, err
	}
	result, err := x.timed(ctx, x.visitAll)
	doubts := x.claims.text.Warnings([]statement.Claim{{Kind: statement.Property, Clause: syntax.Clause{Term: term.Atom("true")}}})
	result.Warnings = slices.Concat(doubts[0], x.loading, result.Warnings)
	return result, err
}

// Clauses returns a program that has the model's clauses and the translation of
// the claim with the given name, or of all properties. Its first line says which
// goal gives the verdicts: verdict(Claim, Verdict), unless the model has that name.
func Clauses(file *statement.File, name string, opts Options) (string, error) {
	file, err := file.Program(nil)
	if err != nil {
		return "", err
	}
	claims, err := readClaims(file, append([]string{name}, opts.Claims...)...)
	if err != nil {
		return "", err
	}
	m, err := describe(file, claims.text, opts.Size)
	if err != nil {
		return "", err
	}
	if written.Ambiguous(file) {
		return "", fmt.Errorf("%s has modules that differ on a name, so its clauses cannot be written as one file: rename one predicate", file.Name)
	}
	program := clauses.New(file.Clauses, m.initial, m.step)
	for _, c := range claims.list {
		if c.temporal != nil {
			program.Add(c.Name, c.temporal)
		}
	}
	return program.String(), nil
}
