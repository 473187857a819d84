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
	t.shapes, p.recursions = nil, nil
}

func (p *Program) retireSubgoals(subgoals []word) {
	for _, s := range subgoals {
		p.forgetRecord(at[subgoal](s))
		p.retired = append(p.retired, s)
		p.sweepDebt -= 1 + int(at[subgoal](s).count)
	}
}

// abolishTables forgets all subgoals. Open queries keep the answers that they are reading.
func (p *Program) abolishTables() {
	for _, t := range p.tables {
		p.abolish(t)
	}
	p.evaluated, p.allStale = false, false
	p.sweepRetired()
}

// abolishUnifying forgets the subgoals that unify with a goal.
func (m *Machine) abolishUnifying(goal word) {
	f, args := m.callable(goal)
	goal = m.putTogether(m.atoms.text(f), args)
	t := m.userPred(f).table
	if t == nil {
		return
	}
	for _, p := range m.library { // not_exists/1 has tables of its own, which may rest on these
		if p != nil && p.table != nil {
			m.abolish(p.table)
		}
	}
	var dropped []word
	for _, w := range t.subgoals.Slice() {
		top := m.h
		m.fresh = m.fresh[:0]
		if m.tentatively(goal, m.loadSubgoal(at[subgoal](w)), func([]word) {}) {
			dropped = append(dropped, w)
		}
		m.h = top
	}
	m.dropSubgoals(dropped)
}

// dropSubgoals abolishes some subgoals that are not on a completion stack. It needs no memory of the pool's.
func (p *Program) dropSubgoals(dropped []word) {
	var constrained map[*table][]word
	for _, w := range dropped {
		s := at[subgoal](w)
		if t := s.tableOf(); !s.is(constrainedGoal) {
			t.remove(s)
		} else if constrained == nil {
			constrained = map[*table][]word{t: {w}}
		} else {
			constrained[t] = append(constrained[t], w)
		}
	}
	for t, subgoals := range constrained {
		p.forgetCalls(t, subgoals)
		for i := t.subgoals.Len() - 1; i >= 0; i-- {
			s := at[subgoal](*t.subgoals.At(i))
			if _, kept := t.calls.goals[s]; s.is(constrainedGoal) && !kept {
				t.removeAt(i)
			}
		}
	}
	p.retireSubgoals(dropped)
	p.sweepRetired()
}

func (s *subgoal) hash() uint32 { return hashCall(s.args()) }

// slotOf returns a subgoal's slot in its table's index.
func (t *table) slotOf(s *subgoal) *memory.Slot {
	hash := s.hash()
	slot := t.index.First(hash)
	for !slot.Has(hash) || *t.subgoals.At(slot.Entry()) != addressOf(s) {
		slot = t.index.Next(slot)
	}
	return slot
}

func (t *table) remove(s *subgoal) {
	slot := t.slotOf(s)
	i := slot.Entry()
	t.index.Remove(slot)
	t.removeAt(i)
}

// removeAt puts the last subgoal in the place of one that is not in the index.
func (t *table) removeAt(i int) {
	last := t.subgoals.Len() - 1
	if s := at[subgoal](*t.subgoals.At(last)); i < last && !s.is(constrainedGoal) {
		t.slotOf(s).Replace(i)
	}
	*t.subgoals.At(i) = *t.subgoals.At(last)
	t.subgoals.SetLen(last)
}

// sweepRetired frees the abolished subgoals that no open query refers to. It
// waits until there is as much to free as the last sweep had to look at.
func (p *Program) sweepRetired() {
	p.tidyRecords()
	if len(p.retired) == 0 || p.sweepDebt > 0 && len(p.open) > 0 {
		return
	}
	p.sweepDebt = 0
	inUse := p.subgoalsInUse()
	p.retired = slices.Clone(slices.DeleteFunc(p.retired, func(w word) bool {
		if inUse(at[subgoal](w)) {
			p.sweepDebt++
			return false
		}
		p.freeSubgoal(at[subgoal](w))
		return true
	}))
}

// subgoalsInUse returns a test of whether an open query may refer to a subgoal that is not on a completion stack.
func (p *Program) subgoalsInUse() func(*subgoal) bool {
	inUse := map[word]bool{}
	for c := range p.eachOpenChoice {
		p.sweepDebt++
		if c.alt == addressOf(&routines.nextAnswer) || c.alt == addressOf(&subsumption.nextShared) {
			inUse[c.a] = true
		}
	}
	note := func(literals []literal) {
		p.sweepDebt += 1 + len(literals)
		for _, l := range literals {
			if at[subgoal](l.subgoal).status == complete {
				inUse[l.subgoal] = true
			}
		}
	}
	noteConsumers := func(consumers []word) {
		for _, c := range consumers {
			note(at[consumer](c).literals())
		}
	}
	for _, m := range p.open {
		note(m.delays.Slice())
		note(m.residual.Slice())
		noteConsumers(m.waiting.Slice())
		for _, s := range m.pending.Slice() {
			p.sweepDebt++
			noteConsumers(s.consumers.Slice())
		}
	}
	return func(s *subgoal) bool { return inUse[addressOf(s)] }
}

func (p *Program) freeSubgoal(s *subgoal) {
	p.forgetGeneral(s)
	s.clear(p.pool)
	p.pool.Free(uintptr(addressOf(s)), s.tableOf().recordSize())
}
