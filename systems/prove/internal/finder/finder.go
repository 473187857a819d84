// Package finder looks for the kernel's theorems about a file: by the searches, or in
// a trace. It also words the warnings and the reasons that come with a verdict.
//
// Nothing here is trusted. Package prove makes the verdicts, from the theorems alone.
package finder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search"
	"github.com/pleat/pleat/internal/search/sample"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/systems"
	"github.com/pleat/pleat/systems/internal/lint"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// A Job is a file and what is asked of it.
type Job struct {
	File   *statement.File
	Theory *statement.Theory // for optimize, nil if the file has none
	Claims []statement.Claim // the chosen ones
	// Seal returns a root in the reading of package verbatim. A program must be about the last.
	Seal func(decided []term.Term) (transform.Root, error)
	Options
}

// A Finding is what has become of a claim. The fields are those of a result of package prove.
type Finding struct {
	Theorem        *transform.Theorem            // nil if the claim is undecided
	Provisos       map[string]*transform.Theorem // those that Theorem needs, by name
	Rational       bool
	Rejected       bool // a trace decides it by a step that is refused
	Reason         string
	Unfolds, Folds int
	Run            systems.Run
	Learned        []string
	Model          string
	Warnings       []systems.Warning
	Kept           bool
}

// A Finder searches for the theorems of a job, and keeps their proofs.
type Finder struct {
	file      *statement.File
	opts      Options
	tasks     map[string]task            // by claim
	passed    int                        // how many of the file's claims the scheduler has been told of
	claims    map[string]statement.Claim // and assumptions
	recorder  *proof.Recorder
	store     *proof.Store      // nil unless a trace was resumed
	pending   []systems.Warning // for the next result
	scheduler *search.Scheduler
	theory    *statement.Theory
	untested  []statement.Claim             // assumptions
	watched   bool                          // the rows of tables of steps that never fire have been looked for
	warned    bool                          // the clauses of trans that never fire have been warned of
	sampled   []sample.State                // nil until states needs it
	unshown   map[string]string             // why the search gave up on a proviso
	written   map[syntax.Pos]*syntax.Clause // nil until origins needs it
}

// A task is a chosen claim.
type task struct {
	stated bool              // its formula is one for proof
	doubts []systems.Warning // about the text
}

// New prepares for a job, which must have a claim.
func New(ctx context.Context, job Job) (*Finder, error) {
	tasks, err := job.tasks()
	if err != nil {
		return nil, err
	}
	recorder, err := proof.NewRecorderWithin(ctx, job.Theory.Root(), nil)
	if err != nil {
		return nil, err
	}
	file := job.File
	p := &Finder{file: file, opts: job.Options, tasks: tasks, theory: job.Theory, untested: file.Assumptions}
	p.searchWith(recorder)
	p.claims, p.unshown = map[string]statement.Claim{}, map[string]string{}
	for _, c := range slices.Concat(file.Claims, file.Assumptions) {
		p.claims[c.Name] = c
	}
	return p, nil
}

// searchWith starts a scheduler.
func (p *Finder) searchWith(recorder *proof.Recorder) {
	p.recorder, p.scheduler = recorder, search.New(strategy.Setting{Recorder: recorder, Text: p.file.Clauses, Presenter: p.file.Presenter, Model: p.opts.Model})
}

// passTo tells the scheduler of the claims before a chosen one that are not chosen themselves, since it may need them as lemmas.
func (p *Finder) passTo(claim string) {
	for ; p.passed < len(p.file.Claims) && p.file.Claims[p.passed].Name != claim; p.passed++ {
		name := p.file.Claims[p.passed].Name
		if _, chosen := p.tasks[name]; chosen {
			continue
		}
		if problem, err := p.theory.Problem(name); err == nil && (problem.Invariant() || !p.stores(name)) {
			p.scheduler.Defer(problem)
		}
	}
}

// tasks fails if a claim is ambiguous, depends on a goal that is refused, or is about a
// system with no initial state.
func (job Job) tasks() (map[string]task, error) {
	file, theory, claims := job.File, job.Theory, job.Claims
	if len(claims) == 0 {
		return nil, nil
	}
	text := lint.Read(file)
	if err := cmp.Or(text.Ambiguity(claims), text.LateAmbiguity(claims, text.MayAssert)); err != nil {
		return nil, err
	}
	tasks := map[string]task{}
	var errs []error
	checkedInit := false
	doubts := text.Warnings(claims)
	for i, c := range claims {
		problem, err := theory.Problem(c.Name)
		if err == nil && problem.System != nil && !checkedInit && !file.Translated() { // whose init may be proved empty, with a warning
			err, checkedInit = checkInitial(file.Name, problem), true
		}
		if err != nil && !errors.Is(err, statement.ErrForm) {
			errs = append(errs, err)
		}
		tasks[c.Name] = task{problem != nil, doubts[i]}
	}
	return tasks, statement.Join(errs...)
}

// Find looks for a theorem about a chosen claim. An error is a fault in the file.
func (p *Finder) Find(ctx context.Context, claim string) (Finding, error) {
	t := p.tasks[claim]
	if !t.stated {
		return Finding{Reason: statement.ErrForm.Error(), Warnings: t.doubts}, nil
	}
	problem, err := p.theory.Problem(claim)
	if err != nil {
		return Finding{}, err
	}
	ctx, release := p.opts.Limit(ctx)
	defer release()
	p.recorder.Within(ctx)
	p.passTo(claim)
	warnings := slices.Concat(t.doubts, p.pending, p.testAssumptions(ctx))
	p.pending = nil
	result, kept := p.kept(ctx, problem)
	if !kept {
		result, err = p.search(ctx, problem)
	}
	if err == nil {
		result, err = p.provide(ctx, problem, result)
	}
	if err == nil {
		err = p.compare(ctx, problem, result)
	}
	if err != nil {
		result = Finding{}
	}
	if p.store != nil {
		p.store.Collect()
	}
	result.Warnings = append(warnings, result.Warnings...)
	return result, err
}

func (p *Finder) search(ctx context.Context, problem *statement.Problem) (Finding, error) {
	found, err := p.decide(ctx, problem)
	result := p.theoremResult(problem, found)
	if problem.Invariant() {
		result = p.invariantResult(ctx, problem, found)
		p.blame(ctx, problem, &result.Run)
	}
	switch {
	case result.Theorem != nil:
		return result, nil
	case errors.Is(err, strategy.ErrNoInitialState):
		return Finding{}, fmt.Errorf("%s: %w", p.file.Name, err)
	}
	return Finding{Reason: failure(ctx, found, result.Reason, err)}, nil
}

func (p *Finder) decide(ctx context.Context, problem *statement.Problem) (strategy.Outcome, error) {
	found, err := p.scheduler.Decide(ctx, problem)
	if !found.Decided() { // a limit may have struck between the kernel's theorem and the end of the attempt
		found.Result = p.recorder.Result(problem.Name)
	}
	return found, err
}

// failure says why a search has no theorem. reason is its own account.
func failure(ctx context.Context, found strategy.Outcome, reason string, err error) string {
	switch {
	case found.Decided():
		return "the search failed: it gave a verdict with no theorem"
	case ctx.Err() != nil && !strings.Contains(reason, context.Cause(ctx).Error()):
		return strings.TrimSpace(budget.Err(ctx).Error() + "\n" + reason)
	case ctx.Err() == nil && err != nil:
		return "the search failed: " + err.Error()
	}
	return reason
}

func findingOf(r proof.Result) Finding {
	result := Finding{Theorem: r.Theorem, Rejected: r.Verdict == trace.Rejected, Unfolds: r.Unfolds, Folds: r.Folds}
	if r.Reason != nil {
		result.Reason = r.Reason.Error()
	}
	return result
}

// WriteTo writes the trace of the claims decided so far.
func (p *Finder) WriteTo(w io.Writer) (int64, error) {
	if p.store != nil {
		return p.store.WriteTo(w)
	}
	return p.recorder.WriteTo(w)
}
