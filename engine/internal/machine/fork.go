package machine

import "slices"

// Fork returns a copy of the program's clauses and declarations, with empty
// tables, that can run at the same time as the original. The two share their
// atoms, their store and their budget, so a stored term means the same in both.
// They share their operators too, so the copy may change nothing.
func (m *Machine) Fork() (*Program, error) {
	q := newProgram(m.budget, m.Ops)
	q.atoms, q.store = m.atoms, m.store.share()
	q.origins, q.tracksReads, q.recentCells = slices.Clone(m.origins), m.tracksReads, new(recentCells)
	q.environment = m.environment.fork()
	q.Untrack()
	q.Forbid(Changes | Chance | Order | Truncation)
	err := m.protect(func() {
		for _, p := range m.preds {
			if p.defined() {
				q.copyPred(p)
			}
		}
	})
	if err != nil {
		q.Close()
		return nil, err
	}
	return q, nil
}

func (q *Program) copyPred(from *pred) {
	p, s := newPred(from.functor), &from.clauses
	q.setDefinition(p, from.definition())
	q.user[p.functor], q.preds = p, append(q.preds, p)
	for id, info := range s.info.Slice() {
		if info.erased != 0 {
			continue
		}
		r := s.rule(id)
		if r != nil {
			r = r.uncompiled()
		}
		p.clauses.add(q.pool, s.row(id).cells(s.arity), r, info)
	}
}
