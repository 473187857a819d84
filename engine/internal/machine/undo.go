package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/internal/memory"
)

// Rollback ends the transaction, and leaves the program as it was before. It needs no memory.
// The other queries that ran in the transaction must have been released.
func (m *Machine) Rollback() {
	m.abandonFrom(0)
	m.reset()
	tx := m.tx
	m.tx, m.Ops = nil, tx.ops
	if tx.reshaped {
		m.abolishTables()
		m.forgetAllCode()
	}
	for g, value := range tx.globals {
		if value == 0 {
			m.putGlobal(g, 0)
		} else if !memory.Try(func() { m.putGlobal(g, value) }) {
			m.globals[g] = value // uncharged, rather than lost
		}
	}
	m.globalsChanged = m.globalsChanged || tx.globals != nil
	for _, p := range tx.touched {
		was := p.committed
		p.committed = nil
		m.restoreClauses(p, was)
		if tx.reshaped {
			m.setDefinition(p, was.definition)
		}
		m.sweepIfDue(p)
	}
	m.origins, m.latest = m.origins[:tx.origins], 0
}

func (m *Machine) restoreClauses(p *pred, was *committed) {
	s := &p.clauses
	for id := s.firstUncommitted(); id < s.len(); id++ {
		if s.info.At(id).erased == 0 {
			m.noteChange(p, s.keysOf(id))
		}
	}
	if was.clauses != nil {
		m.freeClauses(s)
		*s = *was.clauses
	} else {
		s.discardUncommitted(was.erased)
	}
	revived := make([]int, len(was.gone))
	for i, serial := range was.gone {
		revived[i] = s.from(serial)
		m.noteChange(p, s.keysOf(revived[i]))
	}
	if was.clauses == nil {
		s.revive(revived)
	}
}

// discardUncommitted erases the clauses that are not committed, as if they were the only ones erased since so many had been.
func (s *clauseSet) discardUncommitted(erased uint32) {
	s.releaseSerials()
	first := s.firstUncommitted()
	for id := first; id < s.len(); id++ {
		erased++
		s.info.At(id).erased = erased
	}
	s.erased = erased
	s.number(first)
}

// revive undoes the erasure of clauses. Those that an index has dropped from the
// front of a chain are put back there, last first.
func (s *clauseSet) revive(ids []int) {
	slices.SortFunc(ids, func(a, b int) int { return s.rank(b) - s.rank(a) })
	for _, ix := range s.indexes {
		for _, id := range ids {
			c := ix.chainOf(s.row(id))
			for c.first != 0 && s.info.At(int(c.first-1)).erased != 0 {
				c.first = *ix.next.At(int(c.first - 1))
			}
		}
	}
	for _, id := range ids {
		s.info.At(id).erased = 0
		for _, ix := range s.indexes {
			switch c, l := ix.chainOf(s.row(id)), link(id+1); {
			case c.first == 0:
				*ix.next.At(id), *c = 0, chain{l, l}
			case s.rank(id) < s.rank(int(c.first-1)):
				*ix.next.At(id), c.first = c.first, l
			}
		}
	}
}
