package search

import (
	"context"
	"fmt"
	"runtime/debug"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/strategy"
)

// A runner is an attempt as a coroutine. Between resume and await its fields belong
// to its own goroutine, and at all other times to the scheduler's.
type runner struct {
	strategy.Attempt
	recorder *proof.Recorder
	ctx      context.Context
	cancel   context.CancelCauseFunc

	state          state
	spent, allowed int // steps
	writing        bool
	wake, asleep   chan struct{}

	outcome strategy.Outcome
	err     error
	fault   error // a panic
}

type state int

const (
	unstarted state = iota
	tired           // it has used its steps
	waiting         // for a turn
	finished
)

func newRunner(ctx context.Context, recorder *proof.Recorder, a strategy.Attempt) *runner {
	r := &runner{Attempt: a, recorder: recorder, wake: make(chan struct{}), asleep: make(chan struct{})}
	r.ctx, r.cancel = context.WithCancelCause(ctx)
	return r
}

// resume lets the attempt go on, beside the caller.
func (r *runner) resume() {
	if r.state == unstarted {
		go r.run()
	} else {
		r.wake <- struct{}{}
	}
}

// await returns when the attempt stands still again.
func (r *runner) await() { <-r.asleep }

// step lets the attempt go on while nothing else does.
func (r *runner) step() {
	r.resume()
	r.await()
}

// stop ends the attempt, wherever it stands.
func (r *runner) stop(cause error) {
	r.cancel(cause)
	for r.state != unstarted && r.state != finished {
		r.step()
	}
	r.state = finished
}

func (r *runner) run() {
	defer func() {
		if fault := recover(); fault != nil {
			r.fault = fmt.Errorf("%v\n%s", fault, debug.Stack())
		}
		r.state = finished
		r.asleep <- struct{}{}
	}()
	r.outcome, r.err = r.Run(budget.Paced(r.ctx, r.pace), r.alone)
}

func (r *runner) sleep(as state) {
	r.state = as
	r.asleep <- struct{}{}
	<-r.wake
}

func (r *runner) pace(steps int) {
	r.spent += steps
	if r.spent >= r.allowed && !r.writing && r.ctx.Err() == nil {
		r.sleep(tired)
	}
}

// alone is the attempt's [strategy.Turn].
func (r *runner) alone(write func() error) error {
	r.sleep(waiting)
	if err := budget.Err(r.ctx); err != nil {
		return err
	}
	r.writing = true
	defer func() { r.writing = false }()
	defer r.recorder.Abandon()
	return write()
}
