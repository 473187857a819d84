// Package prove decides the claims of a file, and replays their traces.
//
// It adds nothing to what has to be trusted. Each claim goes to the search that
// suits it, the search drives the kernel through one recorder for the whole file,
// and a verdict other than [Unknown] is the kernel's own.
package prove

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/systems"
	"github.com/pleat/pleat/systems/internal/lint"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// Options say which claims to decide, and within what limits.
type Options struct {
	Claim    string        // empty for all
	Describe bool          // search again for the invariant of a kept proof, which a trace does not hold in words
	Timeout  time.Duration // for each claim, or for a whole replay; zero for none
	Memory   int64         // bytes in the heap of the process; zero for 4 GiB, or less on a small machine
}

// Unknown is the verdict when a search gives up or reaches a limit. The others
// are those of package trace.
const Unknown trace.Verdict = "unknown"

// A Result is the outcome for one claim.
type Result struct {
	Claim          string
	Verdict        trace.Verdict
	Reason         string              // why it is unknown, rejected or missing
	Unfolds, Folds int                 // steps in the proof
	Basis          []string            // the assumptions that it uses
	Bindings       []transform.Binding // the instance that refutes it
	Run            systems.Run         // the run that breaks an invariant
	Learned        []string            // the invariant that the search found, in words
	Warnings       []systems.Warning   // why a proof may mean less than it seems to
	Kept           bool                // the verdict is from the trace that was resumed
	Elapsed        time.Duration
}

// A Prover decides claims and keeps their proofs.
type Prover struct {
	file      *statement.File
	opts      Options
	tasks     []task
	claims    map[string]statement.Claim // and assumptions
	recorder  *proof.Recorder
	store     *proof.Store      // nil unless a trace was resumed
	pending   []systems.Warning // for the next result
	scheduler *search.Scheduler
	theory    *statement.Theory
	untested  []statement.Claim             // assumptions
	watched   bool                          // the tables of steps
	warned    bool                          // of the clauses of trans
	written   map[syntax.Pos]*syntax.Clause // nil until origins needs it
}

// A task is a chosen claim.
type task struct {
	claim  string
	stated bool              // its formula is one for proof
	doubts []systems.Warning // about the text
}

// New prepares to decide the claims that opts chooses. It fails if one of them
// depends on what is not pure, or is about a system with no initial state.
func New(file *statement.File, opts Options) (*Prover, error) {
	return NewWithin(context.Background(), file, opts)
}

// NewWithin is like [New], but fails too if ctx ends first.
func NewWithin(ctx context.Context, file *statement.File, opts Options) (*Prover, error) {
	ctx, release := opts.loading().limit(ctx)
	defer release()
	theory, tasks, err := state(ctx, file, opts.Claim)
	if err != nil {
		return nil, err
	}
	recorder, err := proof.NewRecorderWithin(ctx, theory.Source())
	if err != nil {
		return nil, err
	}
	p := &Prover{file: file, opts: opts, tasks: tasks, theory: theory, untested: file.Assumptions}
	p.searchWith(recorder)
	p.claims = map[string]statement.Claim{}
	for _, c := range slices.Concat(file.Claims, file.Assumptions) {
		p.claims[c.Name] = c
	}
	return p, nil
}

// searchWith defers the claims that come before the chosen one, in case it needs them.
func (p *Prover) searchWith(recorder *proof.Recorder) {
	p.recorder, p.scheduler = recorder, search.New(strategy.Setting{Recorder: recorder, Text: p.file.Clauses})
	for _, c := range p.file.Claims {
		if c.Name == p.tasks[0].claim {
			break
		}
		if problem, err := p.theory.Problem(c.Name); err == nil && (problem.Invariant() || !p.stores(c.Name)) {
			p.scheduler.Defer(problem)
		}
	}
}

func state(ctx context.Context, file *statement.File, name string) (*statement.Theory, []task, error) {
	claims, err := file.Select(name)
	if err != nil {
		return nil, nil, err
	}
	text := lint.Read(file)
	if err := text.Ambiguity(claims); err != nil {
		return nil, nil, err
	}
	theory, err := file.TheoryWithin(budget.NewMeter(ctx).Spend)
	if err != nil {
		return nil, nil, err
	}
	var tasks []task
	var errs []error
	reported := map[string]bool{} // many claims may share one fault
	checkedInit := false
	doubts := text.Warnings(claims)
	for i, c := range claims {
		problem, err := theory.Problem(c.Name)
		if err == nil && problem.System != nil && !checkedInit {
			err, checkedInit = checkInitial(file.Name, problem), true
		}
		if err != nil && !errors.Is(err, statement.ErrForm) && !reported[err.Error()] {
			errs, reported[err.Error()] = append(errs, err), true
		}
		tasks = append(tasks, task{c.Name, problem != nil, doubts[i]})
	}
	return theory, tasks, errors.Join(errs...)
}

// Prove decides the claims in the file's order. Once ctx is done, the rest are
// [Unknown]. An error is a fault in the file that only a search could find, and
// ends the sequence.
func (p *Prover) Prove(ctx context.Context) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) {
		for _, t := range p.tasks {
			start := time.Now()
			result, err := p.decide(ctx, t)
			result.Claim, result.Elapsed = t.claim, time.Since(start)
			result.Warnings = append(t.doubts, result.Warnings...)
			if !yield(result, err) || err != nil {
				return
			}
		}
	}
}

func (p *Prover) decide(ctx context.Context, t task) (Result, error) {
	if !t.stated {
		return Result{Verdict: Unknown, Reason: statement.ErrForm.Error()}, nil
	}
	problem, err := p.theory.Problem(t.claim)
	if err != nil {
		return Result{}, err
	}
	ctx, release := p.opts.limit(ctx)
	defer release()
	p.recorder.Within(ctx)
	warnings := append(p.pending, p.testAssumptions(ctx)...)
	p.pending = nil
	result, kept := p.kept(ctx, problem)
	if !kept {
		result, err = p.search(ctx, problem)
	}
	if p.store != nil {
		p.store.Collect()
	}
	result.Warnings = append(warnings, result.Warnings...)
	return result, err
}

func (p *Prover) search(ctx context.Context, problem *statement.Problem) (Result, error) {
	found, err := p.scheduler.Decide(ctx, problem)
	result := p.theoremResult(problem, found)
	if problem.Invariant() {
		result = p.invariantResult(ctx, problem, found)
	}
	reason := result.Reason
	switch {
	case result.Verdict != "":
		return restate(p.file, about(problem.Name, result)), nil
	case errors.Is(err, strategy.ErrNoInitialState):
		return Result{}, fmt.Errorf("%s: %w", p.file.Name, err)
	case ctx.Err() != nil && !strings.Contains(reason, context.Cause(ctx).Error()):
		reason = strings.TrimSpace(budget.Err(ctx).Error() + "\n" + reason)
	case ctx.Err() == nil && err != nil:
		reason = "the search failed: " + err.Error()
	}
	return Result{Verdict: Unknown, Reason: reason}, nil
}

// about keeps a search from passing off the kernel's verdict on one claim as that
// on another.
func about(claim string, r Result) Result {
	if r.Claim != claim {
		return Result{Verdict: Unknown, Reason: fmt.Sprintf("the search failed: it decided %q instead", r.Claim)}
	}
	return r
}

// restate gives a counterexample in the words of a file in another language.
func restate(file *statement.File, r Result) Result {
	if file.Restate != nil && r.Verdict == trace.Refuted {
		r.Bindings = file.Restate(r.Bindings)
	}
	return r
}

func resultOf(r proof.Result) Result {
	result := Result{Claim: r.Claim, Verdict: r.Verdict, Unfolds: r.Unfolds, Folds: r.Folds, Basis: r.Basis, Bindings: r.Bindings}
	if r.Reason != nil {
		result.Reason = r.Reason.Error()
	}
	return result
}

// WriteTo writes the trace of the claims decided so far.
func (p *Prover) WriteTo(w io.Writer) (int64, error) {
	if p.store != nil {
		return p.store.WriteTo(w)
	}
	return p.recorder.WriteTo(w)
}
