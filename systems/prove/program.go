package prove

import (
	"cmp"
	"context"
	"io"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/optimize"
	"github.com/pleat/pleat/transform/statement"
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

// OptimizeInto is like [Optimize], and adds the steps to what stands of a stored
// trace, which may be empty. The new predicates avoid the names that it defines.
func OptimizeInto(ctx context.Context, file *statement.File, p term.Functor, text syntax.Source, opts Options) (result *optimize.Result, store *proof.Store, err error) {
	ctx, release := opts.limit(ctx)
	defer release()
	theory, err := file.TheoryWithin(budget.NewMeter(ctx).Spend)
	if err == nil {
		store, err = proof.OpenStore(ctx, theory.Source(), text)
	}
	if err == nil {
		err = store.SetProgram(ctx, p, func(taken []term.Functor) (steps io.WriterTo, err error) {
			if result, err = optimize.Predicate(ctx, file, p, taken...); err != nil {
				return nil, err
			}
			return result.Trace, nil
		})
	}
	if err != nil {
		return nil, nil, cmp.Or(budget.Err(ctx), err)
	}
	return result, store, nil
}
