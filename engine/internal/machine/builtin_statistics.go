package machine

import (
	"time"

	"github.com/pleat/pleat/engine/term"
)

func init() {
	define("statistics", 2, func(m *Machine, a []word) bool { return m.unify(a[1], m.statistic(m.atomArg(a[0]))) })
	define("get_time", 1, func(m *Machine, a []word) bool {
		m.readingClock()
		return m.unify(a[0], m.newFloat(float64(time.Now().UnixMicro())/1e6))
	})
	defineFunction("cputime", 0, func(m *Machine, _, _ word) word { return m.statistic("cputime") })
	defineFunction("realtime", 0, func(m *Machine, _, _ word) word {
		m.readingClock()
		return small(time.Now().Unix())
	})
}

// readingClock keeps a grant that expires from living on in a table.
func (m *Machine) readingClock() {
	m.effect(Chance, "reads the clock")
	m.noteVolatile()
}

func (m *Machine) statistic(key term.Atom) word {
	m.effect(Chance, "reads the engine's statistics")
	pair := func(a, b int64) word { return m.newList([]word{small(a), small(b)}, atomNil) }
	lap := func(now time.Duration, last *time.Duration) word {
		since := now.Milliseconds() - last.Milliseconds()
		*last = now
		return pair(now.Milliseconds(), since)
	}
	switch key {
	case "cputime", "process_cputime":
		return m.newFloat(m.cpuTime().Seconds())
	case "runtime":
		return lap(m.cpuTime(), &m.lastCPU)
	case "walltime":
		return lap(time.Since(m.started), &m.lastWall)
	case "real_time":
		return pair(time.Now().Unix(), int64(time.Since(m.started).Seconds()))
	case "inferences":
		return small(m.calls - int64(m.fuel))
	case "memory":
		return pair(int64(m.budget.Used()), int64(m.budget.Limit()-m.budget.Used()))
	case "globalused":
		return small(int64(m.h) - int64(m.heap.Base))
	case "table_space_used":
		var bytes int64
		for _, t := range m.TableSizes() {
			bytes += t.Bytes
		}
		return small(bytes)
	}
	panic(raised{formal: domainError("key", key)})
}
