package budget

import "context"

// A Rationed context ends after it has been polled so many times. That bounds a query
// on the engine by its steps, where a deadline would let the clock decide a result.
type Rationed struct {
	context.Context
	Left int // polls
}

// Ration returns a context for one goroutine, which ends with ctx or after so many polls.
func Ration(ctx context.Context, polls int) *Rationed { return &Rationed{ctx, polls} }

// Err takes one poll.
func (r *Rationed) Err() error {
	r.Left--
	if r.Left < 0 {
		return context.Canceled
	}
	return r.Context.Err()
}
