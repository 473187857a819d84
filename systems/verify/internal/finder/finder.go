// Package finder looks for the kernel's theorems about Go functions: in a trace, or by a search.
//
// Nothing here is trusted. Package verify makes the verdicts, from the theorems alone.
package finder

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/gotest/example"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/code"
	"github.com/pleat/pleat/internal/search/code/refute"
	"github.com/pleat/pleat/systems/verify/internal/book"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/golang/annotation"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/lower"
	"github.com/pleat/pleat/transform/statement"
)

// Options are those of package verify.
type Options struct {
	Replay     bool
	Conditions bool
	Timeout    time.Duration
	Memory     int64
}

// A Job is a function's claim, sealed.
type Job struct {
	Claim   *golang.Claim
	Lowered *lower.Program
	Root    transform.Root
	// Support returns what an assumption of the root rests on, and whether a verdict may use it. It proves it first, if need be.
	Support func(assumption string) (basis []string, stands bool)
}

func (j Job) stands(assumption string) bool {
	_, stands := j.Support(assumption)
	return stands
}

// A Seal makes the job in which a claim assumes some of the package's rules.
type Seal func(rules func(name string) bool) (Job, error)

// A Finding is what has become of a claim.
type Finding struct {
	proof.Result      // with no Theorem if the claim is undecided
	Rejected     bool // a trace decides it by a step that is refused
	Reused       bool
	Why          string            // it is undecided
	Site         *logic.Site       // the check that fails or stays open
	Bindings     []example.Binding // for which it fails
	Setup        []string
	Conditions   []code.Condition
	Warnings     []statement.Warning

	section book.Section
	run     string // the note from which the failure is made again
}

// A Finder is safe for concurrent use.
type Finder struct {
	opts Options
	book *book.Book // nil unless a trace was resumed
	theories
}

// New returns a finder that keeps no proofs.
func New(opts Options) *Finder { return &Finder{opts: opts} }

// Limit returns a context that ends at the limits of one claim.
func (p *Finder) Limit(parent context.Context) (ctx context.Context, release func()) {
	return budget.Watch(parent, budget.Limits{Time: p.opts.Timeout, Memory: cmp.Or(p.opts.Memory, budget.ProofMemory())})
}

// Spender returns the function by which trusted code is stopped when ctx ends.
func Spender(ctx context.Context) func(steps int) error { return budget.NewMeter(ctx).Spend }

// Function looks for a theorem about f. An error is a fault in the source.
func (p *Finder) Function(ctx context.Context, f *golang.Function, seal Seal) (found Finding, err error) {
	title := book.Function + f.ID()
	var theories []*annotation.Theory
	noting := func(rules func(string) bool) (Job, error) {
		job, err := seal(rules)
		if err == nil {
			theories = job.Claim.Theories
		}
		return job, err
	}
	switch stored := p.book.Get(title); {
	case f.Pending:
		return Finding{Why: "its body is still to be written", Site: &logic.Site{Pos: f.Pos, Condition: "pending"}}, nil
	case stored != nil && !p.opts.Conditions:
		found, err = replayAny(ctx, stored, noting)
	case p.opts.Replay:
		found.Why = "the trace has no section for " + f.ID()
	}
	if found.Theorem != nil && !p.opts.Replay {
		found.Warnings = slices.Concat(p.doubts(ctx, theories), found.Warnings)
	} else if err == nil && !p.opts.Replay {
		if found, err = p.search(ctx, seal); found.Theorem != nil {
			p.book.Put(title, found.section)
		}
	}
	if _, inSource := errors.AsType[*syntax.Error](err); err != nil && !inSource {
		found.Why, err = cmp.Or(budget.Err(ctx), err).Error(), nil
	}
	if found.Theorem == nil && found.Site == nil && !p.opts.Replay {
		found.Site = whole(f)
	}
	return found, err
}

// Overdue returns the finding for a function whose work has not stopped at the time limit.
func (p *Finder) Overdue(f *golang.Function) Finding {
	return Finding{Why: budget.OutOfTime(p.opts.Timeout).Error(), Site: whole(f)}
}

// whole stands for a site where no one check is to blame.
func whole(f *golang.Function) *logic.Site {
	return &logic.Site{Pos: f.Pos, Condition: "func " + f.Name}
}

func all(string) bool { return true }

func among(names []string) func(string) bool {
	return func(name string) bool { return slices.Contains(names, name) }
}

// search tries again with just the rules that a proof uses, so that the basis has no others.
func (p *Finder) search(ctx context.Context, seal Seal) (Finding, error) {
	job, err := seal(all)
	if err != nil {
		return Finding{}, err
	}
	warnings := p.doubts(ctx, job.Claim.Theories)
	found, used, err := p.decide(ctx, job)
	if found.Theorem != nil && found.Theorem.Holds() && len(used) < len(job.Claim.Rules) {
		if job, err := seal(among(used)); err == nil {
			if leaner, _, _ := p.decide(ctx, job); leaner.Theorem != nil && leaner.Theorem.Holds() {
				found = leaner
			}
		}
	}
	found.Warnings = slices.Concat(warnings, found.Warnings)
	return found, err
}

func (p *Finder) decide(ctx context.Context, job Job) (found Finding, rules []string, err error) {
	recorder, err := proof.NewRecorderWithin(ctx, job.Root, nil)
	if err != nil {
		return found, nil, err
	}
	var unproved []statement.Warning
	stands := func(name string) bool {
		if p.refuted(job.Claim.Theories, name) {
			return false
		}
		stands := job.stands(name)
		if !stands {
			unproved = append(unproved, p.unproved(job.Claim.Theories, name)...)
		}
		return stands
	}
	outcome, err := code.Decide(ctx, code.Problem{Claim: job.Claim, Lowered: job.Lowered, Recorder: recorder, Stands: stands, Describe: p.opts.Conditions})
	found = Finding{Result: outcome.Result, Why: outcome.Reason, Site: outcome.Site, Conditions: outcome.Conditions, Warnings: slices.Concat(slices.Compact(unproved), outcome.Warnings)}
	if found.Theorem == nil {
		return found, nil, err
	}
	if p.book != nil {
		if found.section, err = book.NewSection(recorder); err != nil {
			return Finding{}, nil, err
		}
	}
	if outcome.Failure == nil {
		found.section.Rules, found.section.Vacuous = job.Claim.Rules, outcome.Warnings != nil
	} else {
		found.show(outcome.Failure)
		found.section.Run = found.run
	}
	rules = outcome.Rules
	for _, name := range found.Theorem.Basis() {
		below, _ := job.Support(name)
		rules = slices.Concat(rules, below)
	}
	return found, slices.DeleteFunc(slices.Clone(job.Claim.Rules), func(rule string) bool { return !slices.Contains(rules, rule) }), nil
}

func (found *Finding) show(failure *refute.Failure) {
	found.Site, found.run = failure.Sites[len(failure.Sites)-1], failure.Note()
	found.Bindings, found.Setup = failure.Example.Bindings, failure.Example.Setup
}
