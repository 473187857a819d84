package machine

import "github.com/pleat/pleat/engine/internal/clp"

func init() {
	defineControl("catch", 3, catch)
	define("throw", 1, func(m *Machine, a []word) bool {
		if a[0].isRef() {
			throw(instantiationError)
		}
		if m.MaxZones != 0 && !m.isCertain() {
			return false
		}
		goals, possible := m.lastingGoals(a[0])
		if possible {
			e := exporter{m: m}
			panic(&Thrown{Ball: e.term(a[0]), Pos: m.position(), goals: e.term(goals)})
		}
		return false
	})
}

// isCertain reports whether the running branch has a solution, and raises an error if that is in doubt.
// A search of zones ends with a throw when it finds its target, so that throw must not rest on a doubt.
func (m *Machine) isCertain() bool {
	thrower := m.at
	m.at = 0 // the doubt is not throw/1's
	if m.constrained && !m.solvable(0, clp.Feasible) {
		return false
	} else if m.delays.Len() > m.delayBase() {
		panic(fatal{ErrUndefined})
	}
	m.at = thrower
	return true
}

// catch makes a choice point that saves the catcher, the recovery, and a variable
// that is bound while the goal has exited and may yet be resumed.
func catch(m *Machine, _ *instr) *instr {
	m.x[3] = m.newVar()
	m.pushChoice(&routines.catcher, m.x[1:4]).a = word(len(m.bags.starts))
	m.pushFrame(2)
	*m.e.slot(0), *m.e.slot(1), m.cp = m.b|tagInt, m.x[3], addressOf(&routines.leaveCatch[0])
	return m.call(0)
}

func leaveCatch(m *Machine, _ *instr) *instr {
	if m.e.slot(0).address() == m.b {
		m.popChoice()
	} else {
		m.bind(*m.e.slot(1), atomTrue)
	}
	m.popFrame()
	return m.proceed()
}

// unwind returns the recovery for an exception, or throws it on.
func (m *Machine) unwind(t *Thrown) *instr {
	if m.constrained && !m.constraints.changing && !m.wake() { // the branch had failed already
		return nil
	} else if m.constrained {
		m.constraints.changing = false
	}
	if t.spoils {
		for leader := m.generators.At(m.newestLeader()).choice; m.b > leader; m.popChoice() {
			m.passCleaner(t)
		}
		m.leaveComponent()
	}
	for ; m.choice().prev != 0; m.popChoice() {
		m.passCleaner(t)
		c := m.choice()
		if c.alt != addressOf(&routines.catcher) || c.hasExited() {
			continue
		}
		splits := !m.abandonAbove(m.b)
		m.restore()
		m.truncateBags(int(c.a))
		m.dropCaptures()
		if m.catches(c.saved()[0], t) {
			if splits {
				panic(raised{
					formal:  permissionError("catch", "incomplete_table", m.goalOf(at[subgoal](m.generators.Last().subgoal))),
					message: "it threw " + m.describe(m.buildFresh(t.Ball)) + ", but depends on the caller that would catch that; catch it outside the recursion",
					spoils:  true,
				})
			}
			if m.level > 0 {
				m.noteInspection("catches an exception")
			}
			m.popChoice()
			if m.x[0] = m.afterDue(c.saved()[1]); m.owed != nil {
				return m.payOwed(m.newList(m.x[:1], atomNil))
			}
			return &routines.callGoal
		}
	}
	return m.giveUp(t)
}

func (m *Machine) catches(catcher word, t *Thrown) bool {
	ball := m.buildFresh(t.Ball)
	return (t.goals == nil || m.postGoals(m.build(t.goals))) && m.unify(catcher, ball) && (!m.constrained || m.wake())
}
