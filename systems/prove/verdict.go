package prove

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems"
	"github.com/pleat/pleat/systems/prove/internal/finder"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
	"github.com/pleat/pleat/transform/verbatim"
)

// Unknown is the verdict when a search gives up or reaches a limit. The others
// are those of package trace.
const Unknown trace.Verdict = "unknown"

// A Result is the outcome for one claim. A verdict of proved or refuted, its Basis
// and its Bindings are the kernel's. The rest is what the search or the replayer says.
type Result struct {
	Claim          string
	Verdict        trace.Verdict
	Reason         string              // why it is unknown, rejected or missing
	Unfolds, Folds int                 // steps in the proof
	Basis          []string            // the assumptions that it uses
	Bindings       []transform.Binding // the instance that refutes it
	Run            systems.Run         // the run that breaks an invariant
	Learned        []string            // the invariant that the search found, in words
	Model          string              // with Options.Model, the answer to SMT-LIB's get-model, or nothing if the proof gives none
	Warnings       []systems.Warning   // why a proof may mean less than it seems to
	Rational       bool                // it depends on arithmetic that is read over the rationals
	Kept           bool                // the verdict is from the trace that was resumed
	Elapsed        time.Duration
}

// A judge knows what was asked. Untrusted code can reach nothing in it that can be changed.
type judge struct {
	root   transform.Root
	claims []trace.Claim
	file   *statement.File
	plain  func(term.Functor) bool // see [statement.Theory.Plain]

	verbatim *verbatim.File // nil unless root is of that reading
}

// readingFor returns the reading of a file that a trace is about. An earlier trace cannot be
// about a file that the former reader refuses, so its steps are then left to fail.
func readingFor(ctx context.Context, file *statement.File, text syntax.Source) (*statement.File, error) {
	if !finder.Former(text) {
		return file, nil
	}
	former, err := file.Former(finder.Spender(ctx))
	if _, refused := errors.AsType[*syntax.Error](err); refused {
		return file, nil
	}
	return former, err
}

// seal translates a file. The job has a copy of it, so that untrusted code cannot
// change what a later call translates.
func seal(ctx context.Context, file *statement.File, claims []statement.Claim, opts Options) (judge, finder.Job, error) {
	theory, err := file.Theory(finder.Spender(ctx))
	if err != nil {
		return judge{}, finder.Job{}, err
	}
	j := judge{root: theory.Root(), file: file, plain: theory.Plain}
	for _, c := range claims {
		j.claims = append(j.claims, trace.ClaimOf(theory, c.Name))
	}
	return j, finder.Job{File: lend(file), Theory: theory, Claims: cloneClaims(claims), Options: finder.Options(opts)}, nil
}

func lend(file *statement.File) *statement.File {
	lent := *file
	lent.Clauses, lent.Fair = slices.Clone(file.Clauses), cloneClaims(file.Fair)
	lent.FairActions, lent.Symmetric = cloneClaims(file.FairActions), cloneClaims(file.Symmetric)
	lent.Claims, lent.Assumptions = cloneClaims(file.Claims), cloneClaims(file.Assumptions)
	return &lent
}

func cloneClaims(claims []statement.Claim) []statement.Claim {
	claims = slices.Clone(claims)
	for i := range claims {
		claims[i].Names = slices.Clone(claims[i].Names)
	}
	return claims
}

// result gives the verdict of the theorems that were found, or else undecided.
func (j judge) result(claim trace.Claim, found finder.Finding, undecided trace.Verdict, start time.Time) Result {
	r := Result{Claim: claim.Name(), Warnings: found.Warnings, Elapsed: time.Since(start)}
	r.Verdict, r.Basis = trace.Judge(claim, func(statement string) *transform.Theorem {
		if statement == claim.Name() {
			return found.Theorem
		}
		return found.Provisos[statement]
	})
	if r.Verdict == trace.Missing {
		r.Verdict, r.Reason = undecided, found.Reason
		if found.Theorem != nil {
			r.Reason = "the theorems that were offered are about another claim or another file, or leave out a proviso"
		}
		return r
	}
	r.Bindings = found.Theorem.Bindings()
	if r.Verdict == trace.Refuted && j.file.Restate != nil {
		r.Bindings = j.file.Restate(r.Bindings)
	}
	r.Unfolds, r.Folds, r.Run, r.Learned, r.Kept = found.Unfolds, found.Folds, found.Run, found.Learned, found.Kept
	r.Rational, r.Model = found.Rational, found.Model
	return r
}
