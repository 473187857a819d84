package machine

import (
	"maps"
	"slices"
)

// freeze/2 and when/2 wait among the constraints, as dif/2 does. Once its condition holds a goal is due,
// and the next instruction that reads the trail is interrupted to run it. No choice point is made while a goal is due.

func init() {
	// '$wait'(Goal), for a goal of freeze/2 or when/2.
	define("$wait", 1, func(m *Machine, a []word) bool {
		return m.change(func(*constraints) bool { return m.postSuspended(a[0]) })
	})
	defineLogical("$holds_now", 1, func(m *Machine, a []word) bool {
		rest, _ := m.unmet(a[0], a[0], 0)
		return rest == atomTrue
	})
	define("unifiable", 3, func(m *Machine, a []word) bool {
		bindings, ok := m.unifier(a[0], a[1])
		var equations []word
		for _, b := range slices.Backward(bindings) {
			equations = append(equations, m.newTerm(atomEqual, b.variable, b.value))
		}
		return ok && m.unify(a[2], m.newList(equations, atomNil))
	})
}

func isDif(goal word) bool { return goal.principal() == functor(atomDif, 2) }

// postSuspended posts dif/2, freeze/2 or when/2, at first or again.
func (m *Machine) postSuspended(goal word) bool {
	if isDif(goal) {
		return m.postDif(goal)
	}
	c, name, condition := m.constraints, goal.principal().name(), goal.arg(0)
	c.hasFrozen = true
	if name == m.atoms.word("freeze") {
		if condition.isRef() {
			m.suspendOn(goal, condition)
			return true
		}
	} else if rest, variables := m.unmet(condition, condition, 0); rest != atomTrue {
		m.suspendOn(m.newTerm(name, rest, goal.arg(1)), variables...)
		return true
	}
	c.due = append(c.due, goal.arg(1))
	return true
}

// unmet returns the part of a condition of when/2 that does not hold yet, or true, and variables of which one must change first.
func (m *Machine) unmet(condition, whole word, p path) (rest word, variables []word) {
	switch f := condition.principal(); {
	case condition.isRef():
		throw(instantiationError)
	case f == functor(atomComma, 2), f == functor(atomOr, 2):
		left, first := m.unmet(condition.arg(0), whole, m.step(p)+nested)
		if left == atomTrue && f.name() == atomOr {
			return atomTrue, nil
		}
		right, second := m.unmet(condition.arg(1), whole, m.step(p)+nested)
		switch {
		case left == atomTrue, right == atomTrue && f.name() == atomOr:
			return right, second
		case right == atomTrue:
			return left, first
		case f.name() == atomOr:
			first = append(first, second...)
		}
		return m.newTerm(f.name(), left, right), first
	case f == functor(m.atoms.word("nonvar"), 1):
		if v := condition.arg(0); v.isRef() {
			variables = []word{v}
		}
	case f == functor(m.atoms.word("ground"), 1):
		m.eachVar(condition, 0, func(v word) bool { variables = []word{v}; return false })
	case f == functor(m.atoms.word("?="), 2):
		bindings, _ := m.unifier(condition.arg(0), condition.arg(1))
		for _, b := range bindings {
			variables = append(variables, m.variables(m.newTerm(atomEqual, b.variable, b.value))...)
		}
	default:
		throw(domainError("when_condition", m.export(whole)))
	}
	if variables == nil {
		return atomTrue, nil
	}
	return condition, variables
}

// hasDue is for a constrained query.
func (m *Machine) hasDue() bool { return len(m.current().due) > 0 }

// takeDue returns the list of the goals that are due, which the caller must run.
func (m *Machine) takeDue() (goals word) {
	m.change(func(c *constraints) bool {
		goals, c.due = m.newList(c.due, atomNil), c.due[:0]
		return true
	})
	return goals
}

// wakeAt is wake before an instruction. It also returns false if it has interrupted that.
func (m *Machine) wakeAt(in *instr) bool {
	return m.wake() && (!m.hasDue() || m.interrupt(in, 0, "$wake", m.takeDue()))
}

// attendCall is attend before a call.
func (m *Machine) attendCall(in *instr) bool {
	return m.attend(int(in.a), m.cp) && (!m.constrained || m.wakeAt(in))
}

// attendReturn is attend at a site.
func (m *Machine) attendReturn(site *instr) bool {
	return m.attend(0, addressOf(site)) && (!m.constrained || !m.hasDue() || m.divert("$wake", m.takeDue()))
}

// beforeFailing runs the goals that were woken before a fail/0 in a clause, for their side effects.
func (m *Machine) beforeFailing(in *instr) {
	if in.rule != nil && m.current().hasFrozen {
		m.wakeAt(in)
	}
}

// afterDue returns a goal that first runs those that are due.
func (m *Machine) afterDue(goal word) word {
	if !m.constrained || !m.hasDue() {
		return goal
	}
	goals := append(m.listArg(m.takeDue()), goal)
	for i := range goals {
		goals[i] = m.newTerm(m.atoms.word("call"), goals[i])
	}
	return m.conjunction(goals)
}

// cannotUnify is \=/2 for a constrained query. If unifying would wake goals, it is for them to say.
func (m *Machine) cannotUnify(a, b word) bool {
	wakes := false
	possible := m.isPossible(func() bool {
		unifies := m.unify(a, b) && m.wake()
		wakes = unifies && m.hasDue()
		return unifies && !wakes
	})
	if wakes {
		return m.instead("$cannot_unify", a, b)
	}
	return !possible
}

// waitingSince returns the goals other than dif/2 that began to wait above a level, and still do.
func (m *Machine) waitingSince(level word) (goals []word) {
	c := m.current()
	if !c.hasFrozen {
		return nil
	}
	for i := range c.goals.ChangedAbove(int(level)) {
		if goal := *c.goals.At(i); !*c.resumed.At(i) && !isDif(goal) {
			goals = append(goals, goal)
		}
	}
	return goals
}

// frozenSince returns those of freeze/2 and when/2.
func (m *Machine) frozenSince(level word) []word {
	return slices.DeleteFunc(m.waitingSince(level), m.isNamed)
}

// refuseFrozen raises an error if any such goal still waits, since what is about to be taken as an answer may be none.
func (m *Machine) refuseFrozen(level word, where string) {
	if goals := m.waitingSince(level); goals != nil {
		panic(raised{formal: instantiationError, message: "floundering: " + m.describe(goals[0]) + " still waits " + where})
	}
}

// seeFrozen adds to a view the goals that wait on its variables, and those that wait on theirs.
func (m *Machine) seeFrozen(view *outlook, terms []word) {
	c, found, visited := m.constraints, map[int]bool{}, map[word]bool{}
	for todo := slices.Clone(terms); len(todo) > 0; todo = todo[1:] {
		m.see(view, todo[0])
		m.eachVar(todo[0], 0, func(v word) bool {
			if a := m.attributeOf(v); a != nil && !visited[v] {
				visited[v] = true
				for _, i := range slices.Concat(a.goals, a.named) {
					if goal := *c.goals.At(i); !*c.resumed.At(i) && !isDif(goal) && !found[i] {
						found[i], todo = true, append(todo, goal)
					}
				}
			}
			return true
		})
	}
	for _, i := range slices.Sorted(maps.Keys(found)) {
		view.frozen = append(view.frozen, *c.goals.At(i))
	}
}
