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
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/cmd/pleat/internal/outfile"
	"github.com/pleat/pleat/internal/budget"
)

const (
	grace     = 700 * time.Millisecond // for work to stop by itself
	lastWords = 100 * time.Millisecond // for a message, since standard error may be blocked too
)

var (
	off     atomic.Bool
	rescue  atomic.Pointer[func()]
	quitter sync.Mutex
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
	go budget.Confine(limit, func() { quit(budget.OutOfMemory(limit)) })
}

// Time ends the process unless done is called soon after a limit. Zero is no limit.
func Time(limit time.Duration) (done func()) {
	if limit <= 0 {
		return func() {}
	}
	// Long work has more to put away when it stops.
	timer := time.AfterFunc(max(limit, limit+limit/50+grace), func() { quit(budget.OutOfTime(limit)) })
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

// Rescue names what is to be saved before the process ends. It runs beside the work.
func Rescue(save func()) { rescue.Store(&save) }

// Dismiss leaves it to a person at the keyboard to end the process.
func Dismiss() { off.Store(true) }

func quit(reason error) {
	if off.Load() {
		return
	}
	quitter.Lock()
	if save := rescue.Load(); save != nil {
		saved := make(chan struct{})
		go func() { (*save)(); close(saved) }()
		select {
		case <-saved:
		case <-time.After(lastWords): // by now it is blocked, or writes a file, for which Settle waits
		}
	}
	outfile.Settle()
	time.AfterFunc(lastWords, func() { os.Exit(int(exit.Undecided)) })
	fmt.Fprintln(os.Stderr, "pleat:", reason)
	os.Exit(int(exit.Undecided))
}
