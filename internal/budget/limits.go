// Package budget bounds the steps, the time and the memory of long work.
//
// [Watch] turns limits on time and memory into the end of a context. A [Meter]
// counts steps and looks at that context now and then. Only the count may decide
// what a search does, so that a file gives the same proof on every machine: the
// clock and the heap can only end it all.
package budget

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Limits bound one piece of work. A field that is zero sets no limit.
type Limits struct {
	Time   time.Duration
	Memory int64 // bytes in the whole process
}

// LoadingTime returns the time for the work before the first claim, given that for a
// claim. A small file is read under the shortest limit, so that each claim gets its verdict.
func LoadingTime(limit time.Duration) time.Duration {
	if limit == 0 {
		return 0
	}
	return max(limit, 500*time.Millisecond)
}

// ErrMemory is wrapped by the error of work that ran out of memory.
var ErrMemory = errors.New("out of memory")

// A stop says in words why work was ended.
type stop struct {
	why    string
	causes []error
}

func (s *stop) Error() string   { return s.why }
func (s *stop) Unwrap() []error { return s.causes }

// Watch returns a context that ends at either limit. Call release when the work is done.
func Watch(parent context.Context, limits Limits) (ctx context.Context, release func()) {
	ctx, cancel := context.WithCancelCause(parent)
	var timers []*time.Timer
	if limits.Time > 0 {
		timers = append(timers, time.AfterFunc(limits.Time, func() { cancel(OutOfTime(limits.Time)) }))
	}
	if limits.Memory > 0 {
		// Most work ends before the first look at the heap, and needs no goroutine.
		timers = append(timers, time.AfterFunc(5*time.Millisecond, func() {
			if awaitExcess(ctx, limits.Memory) {
				cancel(OutOfMemory(limits.Memory))
			}
		}))
	}
	return ctx, func() {
		for _, t := range timers {
			t.Stop()
		}
		cancel(nil)
	}
}

// OutOfTime returns the error of work that needs longer than limit.
func OutOfTime(limit time.Duration) error {
	return &stop{fmt.Sprintf("the time limit of %s was reached", limit), []error{context.DeadlineExceeded}}
}

// OutOfMemory returns the error of work that needs more than limit bytes.
func OutOfMemory(limit int64) error {
	return &stop{fmt.Sprintf("the memory limit of %.4g MiB was reached", float64(limit)/(1<<20)), []error{ErrMemory, context.Canceled}}
}

// Err returns nil until ctx ends, and then an error that says why. That wraps
// [context.DeadlineExceeded] or [context.Canceled], and [ErrMemory] if it applies.
func Err(ctx context.Context) error {
	err := ctx.Err()
	if err == nil {
		return nil
	}
	if s, ok := errors.AsType[*stop](context.Cause(ctx)); ok {
		return s
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return &stop{"the deadline passed", []error{err}}
	}
	return &stop{"interrupted", []error{err}}
}

// Cause is [Err] without the words: nil, [ErrMemory], or one of the context's two errors.
func Cause(ctx context.Context) error {
	if ctx.Err() == nil {
		return nil
	}
	for _, cause := range []error{ErrMemory, context.DeadlineExceeded} {
		if errors.Is(context.Cause(ctx), cause) {
			return cause
		}
	}
	return ctx.Err()
}

// IsLimit reports whether err ended work at a limit on time or memory, or on request.
func IsLimit(err error) bool {
	return errors.Is(err, ErrMemory) || errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled)
}
