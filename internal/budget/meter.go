package budget

import (
	"context"
	"errors"
	"math"
)

// ErrSteps is the error of a [Meter] whose steps are spent.
var ErrSteps = errors.New("out of steps")

// pollSteps is how many steps may pass between two looks at the context.
const pollSteps = 256

// A Meter counts the steps of one goroutine's work.
type Meter struct {
	*count
	limit int
}

// A count is shared by a meter and all those made from it.
type count struct {
	ctx         context.Context
	pace        func(steps int)
	steps, poll int
	paced       int // the steps that pace knows of
	stopped     error
}

// NewMeter returns a meter with no limit on steps, which stops when ctx ends.
func NewMeter(ctx context.Context) *Meter {
	return &Meter{&count{ctx: ctx, pace: paceOf(ctx)}, math.MaxInt}
}

// Sub returns a meter for a part of m's work, with at most that many of m's steps.
func (m *Meter) Sub(steps int) *Meter {
	return &Meter{m.count, m.steps + min(steps, m.limit-m.steps)}
}

// Spend counts steps, and returns [Meter.Err]. As a method value it is what a
// reader or the kernel takes in order to be stopped.
func (m *Meter) Spend(steps int) error {
	m.steps += steps
	if m.steps >= m.poll {
		if done := collecting.Load(); done != nil {
			done.Wait()
		}
		m.pace(m.steps - m.paced)
		m.paced, m.poll, m.stopped = m.steps, m.steps+pollSteps, Err(m.ctx)
	}
	return m.Err()
}

// Err returns why the work must end: the context's reason as [Err] gives it, or
// [ErrSteps]. It is nil if the work may go on.
func (m *Meter) Err() error {
	if m.stopped == nil && m.steps > m.limit {
		return ErrSteps
	}
	return m.stopped
}

// Steps returns the steps spent so far, by m and all the meters that share its count.
func (m *Meter) Steps() int { return m.steps }
