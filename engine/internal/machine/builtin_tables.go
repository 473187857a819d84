package machine

// What the library reads of tables, and of the running branch's conditions.

func init() {
	define("$delay_count", 1, func(m *Machine, a []word) bool { return m.unify(a[0], smallOf(m.delays.Len()-m.delayBase())) })
	// '$delays_since'(Count, Literals)
	define("$delays_since", 2, func(m *Machine, a []word) bool {
		var goals []word
		for _, l := range m.delays.Slice()[m.delayBase()+int(a[0].int()):] {
			m.refuseUndefined() // within a table, the literal may yet be decided
			goals = append(goals, m.literalGoal(l))
		}
		return m.unify(a[1], m.newList(goals, atomNil))
	})
	// '$call_clauses'(Goal) runs a tabled predicate's clauses, and passes over its table.
	defineControl("$call_clauses", 1, func(m *Machine, _ *instr) *instr {
		t := m.tableCalled(0, "explain")
		if t.limitsAnswers() { // its clauses do not give the answers that it has, and may never end
			throw(permissionError("explain", "restrained_procedure", m.atoms.indicator(t.pred.functor).Indicator()))
		}
		return m.scan(t.pred, toCall)
	})
	defineControl("$has_table", 1, func(m *Machine, _ *instr) *instr {
		m.effect(Chance, "asks which tables exist")
		t := m.userPred(m.spread(0)).table
		return m.proceedIf(t != nil && m.findSubgoal(t).status != unevaluated)
	})
	// '$subgoals'(Goals) lists those of the user's tables.
	define("$subgoals", 1, func(m *Machine, a []word) bool {
		m.effect(Chance, "asks which tables exist")
		var goals []word
		for _, p := range m.preds {
			if p.table == nil {
				continue
			}
			for _, w := range p.table.subgoals.Slice() {
				if s := at[subgoal](w); s.status != unevaluated {
					m.fresh = m.fresh[:0]
					goals = append(goals, m.unflatGoal(m.loadSubgoal(s)))
				}
			}
		}
		return m.unify(a[0], m.newList(goals, atomNil))
	})
}

// literalGoal returns a literal as an answer, or as tnot of a subgoal.
func (m *Machine) literalGoal(l literal) word {
	s := at[subgoal](l.subgoal)
	m.fresh = m.fresh[:0]
	if l.answer == noAnswer {
		return m.newTerm(m.atoms.word("tnot"), m.unflatGoal(m.loadSubgoal(s)))
	}
	values, _ := m.loadAnswer(s, int(l.answer))
	m.fresh = append(m.fresh[:0], values...)
	return m.unflatGoal(m.loadSubgoal(s))
}
