package prove

import (
	"context"
	"io"
	"time"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems/prove/internal/finder"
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
		_, err = file.Select(opts.names()...) // says that there is none
	}
	return r.Results, r.Rejections, err
}

// A Replayed is all that a trace shows of a file.
type Replayed struct {
	Results    []Result
	Programs   []Program
	Rejections []*trace.Rejection
	File       *statement.File // the reading of the file that the trace is about, which can present its results
}

// ReplayAll is like [Replay], and also returns the programs that the trace
// concludes. If there are any, the file needs no claim.
func ReplayAll(ctx context.Context, file *statement.File, text syntax.Source, show io.Writer, opts Options) (Replayed, error) {
	start := time.Now()
	ctx, release := finder.Options(opts).Limit(ctx)
	defer release()
	file, err := readingFor(ctx, file, text)
	if err != nil {
		return Replayed{}, err
	}
	if file.Fault() != nil && !finder.Verbatim(text) {
		return Replayed{}, file.Fault()
	}
	claims, err := file.Select(opts.names()...)
	if err != nil && (opts.Claim != "" || opts.Claims != nil || !finder.ConcludesProgram(text)) {
		return Replayed{}, err
	}
	if finder.Verbatim(text) && !file.Translated() {
		return replayVerbatim(ctx, file, claims, text, show, start)
	}
	j, job, err := seal(ctx, file, claims, opts)
	if err != nil {
		return Replayed{}, err
	}
	report, err := finder.Replay(ctx, job, text, show)
	if err != nil {
		return Replayed{}, err
	}
	return j.replayed(report, start), nil
}

func (j judge) replayed(report finder.Report, start time.Time) Replayed {
	r := Replayed{Rejections: report.Rejections, File: j.file}
	for _, claim := range j.claims {
		found, undecided := report.Findings[claim.Name()], trace.Missing
		if found.Rejected {
			undecided = trace.Rejected
		}
		r.Results = append(r.Results, j.result(claim, found, undecided, start))
	}
	for _, found := range report.Programs {
		r.Programs = append(r.Programs, j.program(found.Predicate, found))
	}
	return r
}
