package machine

import (
	"github.com/pleat/pleat/engine/internal/memory"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/budget"
)

// How a query is stopped: by its context, by its budget, or by a cycle.

// Stopped reports a query that reached a limit.
type Stopped struct {
	Cause  error // budget.ErrMemory, or the context's error
	Tables []TableSize
	Stacks int64 // bytes
	Pos    syntax.Pos
}

func (s *Stopped) Error() string { return s.Cause.Error() }

// fatal is a panic that ends the query with an error that Prolog cannot catch.
type fatal struct{ error }

// protect turns the panics by which the machine leaves a computation into errors.
func (m *Machine) protect(f func()) (err error) {
	defer func() {
		r := recover()
		if r == nil {
			return
		}
		m.unnumber()
		m.scratch, m.copyFrom = m.scratch[:0], 0
		switch r := r.(type) {
		case *Thrown:
			err = r
		case raised:
			err = m.thrown(r)
		case memory.Exhausted:
			err, m.exhausted = m.stopped(budget.ErrMemory), true
		case fatal:
			err = r.error
		default:
			panic(r)
		}
	}()
	f()
	return nil
}

func (m *Machine) stopped(cause error) *Stopped {
	s := &Stopped{cause, m.TableSizes(), int64(m.heap.Size() + m.frames.Size() + m.choices.Size()), m.position()}
	if m.sampler != nil {
		m.sampler.Stopped(s.Tables)
	}
	return s
}

// poll stops the query if its context has ended.
func (m *Machine) poll() {
	if err := budget.Cause(m.ctx); err != nil {
		panic(fatal{m.stopped(err)})
	}
	if m.Host != nil {
		stopOn(m.Host.Poll())
	}
}

// affordText ends the query unless there is time for a long text, and room for
// the copies of it that a built-in makes on Go's heap.
func (m *Machine) affordText(length int) {
	const long, copies = 1 << 12, 6
	if length > long {
		m.poll()
		m.afford(uintptr(length) * copies)
	}
}

const (
	pollEvery = 1 << 15 // calls
	// A loop over a cyclic list needs no memory and walks no whole term, so after
	// this many polls, and each time that number doubles, the live terms are checked.
	firstCycleCheck = 1 << 9
)

// attend does what calls and returns put off. The first n registers are live, and
// the frame as site describes it. It returns false if a constraint is violated.
func (m *Machine) attend(n int, site word) bool {
	if m.constrained && !m.wake() {
		return false
	}
	if m.fuel < 0 {
		m.fuel, m.calls = pollEvery, m.calls+pollEvery
		m.poll()
		stopOn(m.closeCursors())
		if m.sampler != nil {
			m.sample(n, site)
		}
		m.watchMemory()
		m.afford(m.constraints.size()) // they and the trail can grow while the heap does not
		if m.Progress != nil {
			m.Progress()
		}
		if m.polls++; m.polls >= firstCycleCheck && m.polls&(m.polls-1) == 0 {
			m.refuseCycles(n, site)
		}
		if m.deadline != 0 {
			m.ringAlarm()
		}
	}
	if m.h >= m.collectAt+minHeap && !m.postponed {
		// One built-in made all that, as findall/3 does, and it is about to be used.
		m.collectAt, m.postponed = m.h+(m.h-m.collectAt)/2, true
	} else if m.h >= m.collectAt {
		m.collect(n, site)
	}
	if m.alarmed {
		m.tidy(m, n)
	}
	m.growHeap(m.h + heapSlack)
	m.limit = min(m.collectAt, word(m.heap.End)-heapSlack)
	if m.constrained || m.alarmed {
		m.limit = 0
	}
	return true
}

func (m *Machine) refuseCycles(n int, site word) {
	var roots []word
	m.eachRoot(n, site, func(root *word) {
		if w := root.deref(); w.hasCells() && !w.isCanonical() {
			roots = append(roots, w)
		}
	})
	if !m.acyclic(roots) {
		throw(cyclicError())
	}
}

// Reserve charges the budget, or refunds it if bytes is negative.
func (m *Machine) Reserve(bytes int64) error {
	m.at = 0
	if bytes < 0 {
		m.budget.Refund(uintptr(-bytes))
		return nil
	}
	return m.protect(func() { m.budget.Charge(uintptr(bytes)) })
}

// Charged returns the bytes that count against the limit on memory.
func (m *Machine) Charged() int64 { return m.budget.Used() }
