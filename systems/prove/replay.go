package prove

import (
	"context"
	"io"
	"time"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// Replay checks a trace against the claims that opts chooses, with no search.
// If show is not nil, it prints the derivation there.
//
// The rejections are all the steps that the kernel refused, whichever claims need them.
func Replay(ctx context.Context, file *statement.File, text syntax.Source, show io.Writer, opts Options) (results []Result, rejections []*trace.Rejection, err error) {
	r, err := ReplayAll(ctx, file, text, show, opts)
	if err == nil && len(r.Results) == 0 {
		_, err = file.Select(opts.Claim) // says that there is none
	}
	return r.Results, r.Rejections, err
}

// A Replayed is all that a trace shows of a file.
type Replayed struct {
	Results    []Result
	Programs   []proof.Program
	Rejections []*trace.Rejection
}

// ReplayAll is like [Replay], and also returns the programs that the trace
// concludes. If there are any, the file needs no claim.
func ReplayAll(ctx context.Context, file *statement.File, text syntax.Source, show io.Writer, opts Options) (r Replayed, err error) {
	start := time.Now()
	ctx, release := opts.limit(ctx)
	defer release()
	var theory *statement.Theory
	var tasks []task
	if len(file.Claims) == 0 && opts.Claim == "" && proof.ConcludesProgram(text) {
		theory, err = file.TheoryWithin(budget.NewMeter(ctx).Spend)
	} else {
		theory, tasks, err = state(ctx, file, opts.Claim)
	}
	if err != nil {
		return r, err
	}
	report, err := proof.Replay(ctx, theory.Source(), text, proof.Options{Show: show, Ops: file.Ops})
	if err != nil {
		return r, err
	}
	replayed := map[string]proof.Result{}
	for _, result := range report.Results {
		replayed[result.Claim] = result
	}
	for _, t := range tasks {
		result := restate(file, resultOf(replayed[t.claim]))
		if !t.stated {
			result = Result{Claim: t.claim, Verdict: trace.Missing, Reason: statement.ErrForm.Error()}
		}
		result.Warnings, result.Elapsed = t.doubts, time.Since(start)
		r.Results = append(r.Results, result)
	}
	r.Programs, r.Rejections = report.Programs, report.Rejections
	return r, nil
}
