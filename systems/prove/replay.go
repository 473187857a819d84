package prove

import (
	"context"
	"io"
	"time"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// Replay checks a trace against the claims that opts chooses, with no search.
// If show is not nil, it prints the derivation there.
//
// The rejections are all the steps that the kernel refused, whichever claims need them.
func Replay(ctx context.Context, file *statement.File, text syntax.Source, show io.Writer, opts Options) (results []Result, rejections []*trace.Rejection, err error) {
	start := time.Now()
	ctx, release := opts.limit(ctx)
	defer release()
	theory, tasks, err := state(ctx, file, opts.Claim)
	if err != nil {
		return nil, nil, err
	}
	report, err := trace.Replay(ctx, theory.Source(), text, trace.Options{Show: show, Ops: file.Ops})
	if err != nil {
		return nil, nil, err
	}
	replayed := map[string]trace.Result{}
	for _, r := range report.Results {
		replayed[r.Claim] = r
	}
	for _, t := range tasks {
		result := restate(file, resultOf(replayed[t.claim]))
		if !t.stated {
			result = Result{Claim: t.claim, Verdict: trace.Missing, Reason: statement.ErrForm.Error()}
		}
		result.Elapsed = time.Since(start)
		results = append(results, result)
	}
	return results, report.Rejections, nil
}
