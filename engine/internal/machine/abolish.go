package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/internal/memory"
)

// abolish forgets a table's subgoals, none of which may be on a completion stack.
func (p *Program) abolish(t *table) {
	p.forgetCalls(t, t.subgoals.Slice())
	p.retireSubgoals(t.subgoals.Slice())
	t.subgoals.Free(p.pool)
	t.index.Free(p.pool)
}

func (p *Program) retireSubgoals(subgoals []word) {
	for _, s := range subgoals {
		p.retired = append(p.retired, s)
		p.sweepDebt -= 1 + int(at[subgoal](s).count)
	}
}

// abolishTables forgets all subgoals. Open queries keep the answers that they are reading.
func (p *Program) abolishTables() {
	for _, t := range p.tables {
		p.abolish(t)
	}
	p.evaluated = false
	p.sweepRetired()
}

// abolishUnifying forgets the subgoals that unify with a goal.
func (m *Machine) abolishUnifying(goal word) {
	_, goal = m.unqualify(0, goal)
	f, _ := m.callable(goal)
	t := m.userPred(f).table
	if t == nil {
		return
	}
	for _, p := range m.library { // not_exists/1 has tables of its own, which may rest on these
		if p != nil && p.table != nil {
			m.abolish(p.table)
		}
	}
	var kept, dropped []word
	for _, w := range t.subgoals.Slice() {
		top := m.h
		m.fresh = m.fresh[:0]
		if m.tentatively(goal, m.loadSubgoal(at[subgoal](w)), func([]word) {}) {
			dropped = append(dropped, w)
		} else {
			kept = append(kept, w)
		}
		m.h = top
	}
	// The new index is made first, in case memory runs out.
	var index memory.Hash
	for i, w := range kept {
		if s := at[subgoal](w); !s.constrained {
			index.Add(m.pool, hashWords(s.key().cells(f.arity())), i)
		}
	}
	t.index.Free(m.pool)
	t.index = index
	t.subgoals.SetLen(copy(t.subgoals.Slice(), kept))
	m.forgetCalls(t, dropped)
	m.retireSubgoals(dropped)
	m.sweepRetired()
}

// sweepRetired frees the abolished subgoals that no open query refers to. It
// waits until there is as much to free as the last sweep had to look at.
func (p *Program) sweepRetired() {
	if len(p.retired) == 0 || p.sweepDebt > 0 && len(p.open) > 0 {
		return
	}
	p.sweepDebt = 0
	inUse := map[word]bool{}
	for c := range p.eachOpenChoice {
		p.sweepDebt++
		if c.alt == addressOf(&routines.nextAnswer) {
			inUse[c.a] = true
		}
	}
	for _, m := range p.open {
		if m.generators.Len() > 0 { // its consumers and residual rules may refer to any
			return
		}
		for _, l := range m.delays.Slice() {
			inUse[l.subgoal] = true
		}
	}
	p.retired = slices.Clone(slices.DeleteFunc(p.retired, func(w word) bool {
		if s := at[subgoal](w); !inUse[w] {
			s.clear(p.pool)
			p.pool.Free(uintptr(w), s.tableOf().recordSize())
		}
		return !inUse[w]
	}))
}
