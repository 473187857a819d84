// Package guard is the last resort of the limits. Work is asked to stop through
// its context. If it cannot, as in a write to a pipe that nobody reads, the
// guard ends the process.
package guard

import (
	"context"
	"fmt"
	"iter"
	"os"
	"os/signal"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/cmd/pleat/internal/outfile"
	"github.com/pleat/pleat/internal/budget"
)

const (
	grace     = 500 * time.Millisecond // for work to stop by itself
	lastWords = 200 * time.Millisecond // for what is still to be written, to streams that may be blocked
)

var (
	off     atomic.Bool
	mu      sync.Mutex // never released once the process is ending
	rescues []*func(reason error)
)

// Signals returns a context that ends at Ctrl-C, SIGTERM or SIGHUP. The process follows within a second.
func Signals() context.Context {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, _ := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, func() {
		time.Sleep(grace)
		quit(budget.Err(ctx))
	})
	return ctx
}

// Memory ends the process if it ever goes well past a limit, in bytes.
func Memory(limit int64) {
	budget.Confine(limit, func() { quit(budget.OutOfMemory(limit)) })
}

// Time ends the process unless done is called soon after a limit. Zero is no limit.
func Time(limit time.Duration) (done func()) {
	if limit <= 0 {
		return func() {}
	}
	// This costs the claims that are left, so it is slow to come. Long work has more to put away.
	timer := time.AfterFunc(max(limit, limit+limit/20+2*grace), func() { quit(budget.OutOfTime(limit)) })
	return func() { timer.Stop() }
}

// Each is [Time] for each step of a sequence. The time that the caller takes does not count.
func Each[T any](steps iter.Seq2[T, error], limit time.Duration) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		done := Time(limit)
		for result, err := range steps {
			done()
			if !yield(result, err) {
				return
			}
			done = Time(limit)
		}
		done()
	}
}

// Rescue adds something to do before the process is ended. It runs beside the work,
// unless it has been withdrawn.
func Rescue(f func(reason error)) (withdraw func()) {
	mu.Lock()
	defer mu.Unlock()
	rescues = append(rescues, &f)
	return func() {
		mu.Lock()
		defer mu.Unlock()
		rescues = slices.DeleteFunc(rescues, func(g *func(error)) bool { return g == &f })
	}
}

// Dismiss leaves it to a person at the keyboard to end the process.
func Dismiss() { off.Store(true) }

func quit(reason error) {
	if off.Load() {
		return
	}
	mu.Lock()
	var rescuers sync.WaitGroup
	for _, f := range rescues {
		rescuers.Go(func() { (*f)(reason) })
	}
	rescuers.Go(func() { fmt.Fprintln(os.Stderr, "pleat:", reason) })
	done := make(chan struct{})
	go func() { rescuers.Wait(); close(done) }()
	select {
	case <-done:
	case <-time.After(lastWords): // by now each is blocked, or is writing a file
	}
	outfile.Settle()
	os.Exit(int(exit.Abandoned()))
}
