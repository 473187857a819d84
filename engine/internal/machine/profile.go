package machine

import (
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/pleat/pleat/engine/term"
)

// A Profiler is told what a program spends. It must not use the program.
type Profiler interface {
	// Spent gives a predicate some time. The zero functor stands for a query's own goals.
	Spent(predicate term.Functor, time time.Duration)
	// Stopped gives the tables of a query that has reached a limit, before they are given up.
	Stopped(tables []TableSize)
}

// A sampler gives the time since the last sample to the predicate that is running. A timer makes a sample
// due. It is taken at the next poll, or at once after a built-in or foreign predicate during which the
// timer fired: polls come by the count of calls, and would miss a few slow ones among many.
type sampler struct {
	Profiler
	due   atomic.Bool
	timer *time.Timer
	since time.Time     // when the query last went on, or was sampled
	owed  time.Duration // from before that
}

const sampleEvery = time.Millisecond

// Profile makes the program report to a profiler from now on.
func (p *Program) Profile(to Profiler) {
	s := &sampler{Profiler: to}
	s.timer = time.AfterFunc(sampleEvery, func() { s.due.Store(true) })
	p.sampler = s
}

func (s *sampler) resume() { s.since = time.Now() }
func (s *sampler) pause()  { s.owed += time.Since(s.since) }

func (s *sampler) take(running term.Functor) {
	s.pause()
	s.Spent(Shown(running), s.owed)
	s.owed = 0
	s.due.Store(false)
	s.timer.Reset(sampleEvery)
	s.resume()
}

// sample is called at each poll, with the arguments of [Machine.attend].
func (m *Machine) sample(n int, site word) {
	// A fixed number of calls between polls could meet a loop at the same place every time.
	early := rand.Int32N(pollEvery / 2)
	m.fuel, m.calls = m.fuel-early, m.calls-int64(early)
	if !m.sampler.due.Load() {
		return
	} else if m.at == 0 || n == 0 && at[instr](site).flags == answerSite {
		m.sampler.take(m.running(site))
	} else if p := at[instr](m.at).pred; p != nil && p.table == nil && p.clauses.rules != nil && m.user[p.functor] == p {
		m.sampler.take(m.atoms.indicator(p.functor))
	} else {
		m.sampler.take(m.running(m.at))
	}
}

func (m *Machine) runSampled(in *instr, args []word) bool {
	before := m.sampler.due.Load()
	holds := in.builtin.run(m, args)
	if !before && m.sampler.due.Load() {
		m.sampler.take(m.running(addressOf(in)))
	}
	return holds
}

// running returns the innermost of the user's predicates at an instruction. If none is
// near, as after a last call, it returns the outermost of the library's that is.
func (m *Machine) running(in word) (found term.Functor) {
	const near = 64 // frames
	e, site := m.e, m.cp
	for i := range near {
		if r := at[instr](in).rule; r != nil {
			if f, _ := term.FunctorOf(r.head); f.Name != "call" && !r.library {
				return f
			} else if f.Name != "call" && !isInternal(f) {
				found = f
			}
		}
		if i > 0 {
			if e == 0 {
				break
			} else if at[instr](site).flags == answerSite {
				return m.atoms.indicator(at[subgoal](e.slot(0).address()).tableOf().pred.functor)
			}
			e, site = e.callerFrame(), e.callerSite()
		}
		in = site
	}
	return found
}
