package prove

import (
	"cmp"
	"context"

	"github.com/pleat/pleat/internal/budget"
)

// limit returns a context that ends at the limits of one claim, or of a replay.
func (o Options) limit(parent context.Context) (ctx context.Context, release func()) {
	memory := cmp.Or(o.Memory, budget.ProofMemory())
	return budget.Watch(parent, budget.Limits{Time: o.Timeout, Memory: memory})
}

// loading returns the options for the work that comes before the first claim.
func (o Options) loading() Options {
	o.Timeout = budget.LoadingTime(o.Timeout)
	return o
}
