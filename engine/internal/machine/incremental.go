package machine

import "slices"

// Which tables must follow a change at once is decided by predicate: the incremental
// ones, and the ordinary ones that they read. So, if any table is incremental, each
// dynamic or tabled predicate notes the tabled predicates that have read it.

func (t *table) isPrompt() bool { return t.pred.incremental || t.feedsIncremental }

// noteReader is called, if any table is incremental, before p is called.
func (m *Machine) noteReader(p *pred) {
	if m.generators.Len() == 0 {
		return
	}
	reader := at[subgoal](m.generators.Last().owner).tableOf()
	if !slices.Contains(p.readers, reader.pred) {
		p.readers = append(p.readers, reader.pred)
	}
	if p.table != nil && !p.table.isPrompt() && reader.isPrompt() {
		m.feedIncremental(p.table)
		m.dropStale(m.stale, (*table).isPrompt)
	}
}

func (p *Program) feedIncremental(t *table) {
	t.feedsIncremental = true
	for _, source := range p.tables {
		if !source.feedsIncremental && slices.Contains(source.pred.readers, t.pred) {
			p.feedIncremental(source)
		}
	}
}

// refuseChangeInUse raises an error if an incremental table that reads p is being evaluated.
func (m *Machine) refuseChangeInUse(p *pred) {
	reached := []*pred{p}
	for i := 0; i < len(reached); i++ {
		for _, r := range reached[i].readers {
			if !slices.Contains(reached, r) {
				reached = append(reached, r)
			}
		}
	}
	reached = slices.DeleteFunc(reached, func(r *pred) bool { return r.table == nil || r.table.pending == 0 || !r.table.isPrompt() })
	for i := 0; len(reached) > 0; i++ {
		if s := at[subgoal](m.pending.At(i).subgoal); slices.Contains(reached, s.tableOf().pred) {
			throw(permissionError("modify", "incomplete_table", m.goalOf(s)))
		}
	}
}
