package prove

import (
	"context"
	"io"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/transform/optimize"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// Optimize is [optimize.Predicate] within the limits of opts.
func Optimize(ctx context.Context, file *statement.File, p term.Functor, opts Options) (*optimize.Result, error) {
	ctx, release := opts.limit(ctx)
	defer release()
	result, err := optimize.Predicate(ctx, file, p)
	if err != nil && ctx.Err() != nil {
		err = budget.Err(ctx)
	}
	return result, err
}

// ReplayPrograms is [Replay] for the programs that a trace concludes. The file needs no claim.
func ReplayPrograms(ctx context.Context, file *statement.File, text syntax.Source, show io.Writer, opts Options) ([]trace.Program, []*trace.Rejection, error) {
	ctx, release := opts.limit(ctx)
	defer release()
	theory, err := file.TheoryWithin(budget.NewMeter(ctx).Spend)
	if err != nil {
		return nil, nil, err
	}
	report, err := trace.Replay(ctx, theory.Source(), text, trace.Options{Show: show, Ops: file.Ops})
	if err != nil {
		return nil, nil, err
	}
	return report.Programs, report.Rejections, nil
}
