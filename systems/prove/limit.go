package prove

import (
	"cmp"
	"context"
	"time"

	"github.com/pleat/pleat/internal/budget"
)

const (
	// defaultMemory keeps a search that will not succeed from filling a large machine.
	defaultMemory = 4 << 30
	// leastLoading lets a run with a very short limit on time still name its claims.
	leastLoading = 500 * time.Millisecond
)

// limit returns a context that ends at the limits of one claim, or of a replay.
func (o Options) limit(parent context.Context) (ctx context.Context, release func()) {
	memory := cmp.Or(o.Memory, min(defaultMemory, budget.DefaultMemory()))
	return budget.Watch(parent, budget.Limits{Time: o.Timeout, Memory: memory})
}

// loading returns the options for the work that comes before the first claim.
func (o Options) loading() Options {
	if o.Timeout > 0 {
		o.Timeout = max(o.Timeout, leastLoading)
	}
	return o
}
