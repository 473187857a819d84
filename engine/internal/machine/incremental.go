package machine

import "slices"

// Incremental tables are tracked by predicate. Each dynamic or tabled predicate
// notes the tabled predicates that have read it. A change abolishes the
// incremental tables that it reaches, and the ordinary ones that they read it through.

// noteRead is called, if any table is incremental, when p is called.
func (m *Machine) noteRead(p *pred) {
	if m.generators.Len() == 0 {
		return
	}
	if reader := at[subgoal](m.generators.Last().owner).tableOf().pred; !slices.Contains(p.readers, reader) {
		p.readers = append(p.readers, reader)
	}
}

// changing is called before a clause of p is added or erased.
func (m *Machine) changing(p *pred) {
	m.changeOfPred(p)
	if p.readers == nil && p.table == nil || !m.tracksReads {
		return
	}
	stale := staleTables(p)
	if len(stale) == 0 {
		return
	}
	if p.incremental && slices.ContainsFunc(stale, func(t *table) bool { return t.pending > 0 }) {
		for _, pending := range m.pending.Slice() {
			if s := at[subgoal](pending.subgoal); slices.Contains(stale, s.tableOf()) {
				throw(permissionError("modify", "incomplete_table", m.goalOf(s)))
			}
		}
	}
	for _, t := range stale {
		// Otherwise the evaluation is keeping notes of its own, such as a count of calls.
		if t.pending == 0 {
			m.abolish(t)
		}
	}
	m.sweepRetired()
}

// staleTables returns the tables, not yet empty, that a change to p invalidates.
func staleTables(p *pred) []*table {
	reached := []*pred{p}
	for i := 0; i < len(reached); i++ {
		for _, r := range reached[i].readers {
			if !slices.Contains(reached, r) {
				reached = append(reached, r)
			}
		}
	}
	feeds := map[*pred]bool{} // an incremental table, or read by one
	for grew := true; grew; {
		grew = false
		for _, r := range reached {
			if r.table != nil && !feeds[r] && (r.incremental || slices.ContainsFunc(r.readers, func(q *pred) bool { return feeds[q] })) {
				feeds[r], grew = true, true
			}
		}
	}
	var stale []*table
	for _, r := range reached {
		if feeds[r] && r.table.subgoals.Len() > 0 {
			stale = append(stale, r.table)
		}
	}
	return stale
}
