package finder

import (
	"cmp"
	"context"
	"time"

	"github.com/pleat/pleat/internal/budget"
)

// Options are those of package prove.
type Options struct {
	Claim    string
	Claims   []string
	Describe bool
	Model    bool
	Timeout  time.Duration
	Memory   int64
}

// Limit returns a context that ends at the limits of one claim, or of a replay.
func (o Options) Limit(parent context.Context) (ctx context.Context, release func()) {
	memory := cmp.Or(o.Memory, budget.ProofMemory())
	return budget.Watch(parent, budget.Limits{Time: o.Timeout, Memory: memory})
}

// Loading returns the options for the work that comes before the first claim.
func (o Options) Loading() Options {
	o.Timeout = budget.LoadingTime(o.Timeout)
	return o
}

// Spender returns the function by which trusted code is stopped when ctx ends.
func Spender(ctx context.Context) func(steps int) error { return budget.NewMeter(ctx).Spend }
