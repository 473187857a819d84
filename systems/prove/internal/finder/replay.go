package finder

import (
	"context"
	"io"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// A Report is what the steps of a trace have given.
type Report struct {
	Findings   map[string]Finding // by claim
	Programs   []Program
	Rejections []*trace.Rejection
}

// ConcludesProgram reports whether a trace has a `program` step.
func ConcludesProgram(text syntax.Source) bool { return proof.ConcludesProgram(text) }

// Former reports whether a trace has a version that is about [statement.File.Former].
func Former(text syntax.Source) bool { return proof.Former(text) }

// Replay feeds a trace to the kernel. If show is not nil, it prints the derivation there.
func Replay(ctx context.Context, job Job, text syntax.Source, show io.Writer) (Report, error) {
	tasks, err := job.tasks()
	if err != nil {
		return Report{}, err
	}
	replayed, err := proof.Replay(ctx, job.Theory.Root(), text, proof.Options{Show: show, Ops: job.File.Ops})
	if err != nil {
		return Report{}, err
	}
	report := Report{Findings: map[string]Finding{}, Rejections: replayed.Rejections}
	for _, result := range replayed.Results {
		report.Findings[result.Claim] = findingOf(result)
	}
	for claim, t := range tasks {
		found := Finding{Reason: statement.ErrForm.Error()}
		if problem, err := job.Theory.Problem(claim); err == nil {
			found = report.Findings[claim].with(job.Theory, problem, func(proviso *statement.Problem) Finding {
				return replayedProviso(proviso, report.Findings[proviso.Name])
			})
		}
		found.Warnings = t.doubts
		report.Findings[claim] = found
	}
	for _, p := range replayed.Programs {
		report.Programs = append(report.Programs, programOf(ctx, p, nil))
	}
	return report, nil
}
