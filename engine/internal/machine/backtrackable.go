package machine

import "maps"

// The variables of b_setval/2 are kept with the constraints, whose levels take assignments back.

// An assignment is a value that a variable was given at a level.
type assignment struct {
	key, value word
	level      word
}

const assignName = "$assign"

func init() {
	// '$assign'(Key, Value), with an atom as the key.
	define(assignName, 2, func(m *Machine, a []word) bool {
		m.changeOf("the global variable", a[0])
		m.startAssigning()
		return m.assign(a[0], a[1])
	})
	define("$assigned", 2, func(m *Machine, a []word) bool {
		if m.assigns {
			m.noteVolatile()
		}
		if !m.constrained {
			return false
		}
		last := m.current().assignmentOf(a[0])
		return last != nil && m.unify(a[1], last.value)
	})
}

func (m *Machine) assign(key, value word) bool {
	return m.change(func(c *constraints) bool {
		if last := c.assignmentOf(key); last != nil && last.level == m.level {
			last.value = value
			return true
		}
		if c.assignmentsOf == nil {
			c.assignmentsOf = map[word][]int{}
		}
		if len(c.assignmentsOf) > 2*c.assignments.Len()+64 {
			maps.DeleteFunc(c.assignmentsOf, func(key word, _ []int) bool { return c.assignmentOf(key) == nil })
		}
		c.assignmentsOf[key] = append(c.assignmentsOf[key], c.assignments.Append(assignment{key, value, m.level}))
		return true
	})
}

// assignmentGoals returns goals that give the variables their present values again, when a consumer
// resumes. Those that were assigned before the oldest generator began will still have theirs.
func (m *Machine) assignmentGoals() (goals []word) {
	c, kept := m.current(), at[choice](m.generators.At(0).choice).level
	for i := c.assignments.Len() - 1; i >= 0 && c.assignments.At(i).level > kept; i-- {
		if a := c.assignments.At(i); a == c.assignmentOf(a.key) {
			goals = append(goals, m.newTerm(m.atoms.word(assignName), a.key, a.value))
		}
	}
	return goals
}

// startAssigning is called before an assignment. Once a program has made one, a variable
// may have another value in each query, so a table that reads one serves only its own query.
func (m *Machine) startAssigning() {
	if m.assigns {
		return
	}
	m.assigns = true
	m.noteVolatile()
	m.allStale = m.allStale || m.untracked && m.evaluated
	first := len(m.stale)
	m.markStale(globalSource, nil, true)
	m.dropStale(m.stale[first:], func(*table) bool { return true })
}

// assignmentOf returns the latest to a key that has not been taken back, or nil.
func (c *constraints) assignmentOf(key word) *assignment {
	for indexes := c.assignmentsOf[key]; len(indexes) > 0; indexes = c.assignmentsOf[key] {
		if i := indexes[len(indexes)-1]; i < c.assignments.Len() && c.assignments.At(i).key == key {
			return c.assignments.At(i)
		}
		c.assignmentsOf[key] = indexes[:len(indexes)-1]
	}
	return nil
}
