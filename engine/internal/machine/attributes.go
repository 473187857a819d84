package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// What put_attr/3 gives a variable waits among the suspended goals, as the goal put_attr(Variable, Module, Value).
// So backtracking, copying and answers treat it as they do freeze/2.

const putAttr = term.Atom("put_attr")

func init() {
	defineCalled(putAttr, 3, func(m *Machine, a []word) bool {
		if !a[0].isRef() {
			throw(term.New("uninstantiation_error", m.export(a[0])))
		}
		m.atomArg(a[1])
		return m.change(func(*constraints) bool { return m.postNamed(m.newTerm(m.atoms.word(putAttr), a...)) })
	})
	defineCalled("get_attr", 3, func(m *Machine, a []word) bool {
		named := m.namedOn(a[0])
		i := m.indexOfNamed(named, a[1])
		return i >= 0 && m.unify(a[2], m.constraints.goals.At(named[i]).arg(2))
	})
	defineCalled("del_attr", 2, func(m *Machine, a []word) bool {
		i := m.indexOfNamed(m.namedOn(a[0]), a[1])
		return i < 0 || m.change(func(c *constraints) bool {
			attr := c.attributes.Edit(m.indexOf(a[0]))
			*c.resumed.Edit(attr.named[i]) = true
			attr.named = slices.Concat(attr.named[:i], attr.named[i+1:])
			return true
		})
	})
	defineCalled("get_attrs", 2, func(m *Machine, a []word) bool {
		all := atomNil
		for _, i := range slices.Backward(m.namedOn(a[0])) {
			goal := *m.constraints.goals.At(i)
			all = m.newTerm(m.atoms.word("att"), goal.arg(1), goal.arg(2), all)
		}
		return all != atomNil && m.unify(a[1], all)
	})
}

func (m *Machine) isNamed(goal word) bool {
	return goal.principal() == functor(m.atoms.word(putAttr), 3)
}

// namedOn returns the indexes of the put_attr/3 goals of a term that may be a variable.
func (m *Machine) namedOn(w word) []int {
	if !m.constrained || !w.isRef() {
		return nil
	}
	m.current()
	if a := m.attributeOf(w); a != nil {
		return a.named
	}
	return nil
}

func (m *Machine) indexOfNamed(named []int, module word) int {
	m.atomArg(module)
	return slices.IndexFunc(named, func(i int) bool { return m.constraints.goals.At(i).arg(1) == module })
}

// postNamed replaces the attribute that the goal's variable has for its module.
func (m *Machine) postNamed(goal word) bool {
	c := m.constraints
	c.hasFrozen = true
	a := c.attributes.Edit(m.watch(goal.arg(0)))
	i := m.indexOfNamed(a.named, goal.arg(1))
	if i >= 0 && c.goals.IsNew(a.named[i]) { // no backtracking needs the old value, so a loop need not keep it
		*c.goals.At(a.named[i]) = goal
		return true
	}
	c.goals.Append(goal)
	latest := c.resumed.Append(false)
	a.named = slices.Clone(a.named) // an earlier level may share it
	if i >= 0 {
		*c.resumed.Edit(a.named[i]), a.named[i] = true, latest
	} else {
		a.named = append(a.named, latest)
	}
	return true
}

// boundNamed makes attr_unify_hook/2 due for each attribute of a variable that has become value.
// If that is a variable without any, it takes them over instead.
func (m *Machine) boundNamed(named []int, value word) {
	c, moves := m.constraints, value.isRef() && len(m.namedOn(value)) == 0
	for _, i := range named {
		*c.resumed.Edit(i) = true
		if goal := *c.goals.At(i); moves {
			m.postNamed(goal)
		} else {
			c.due = append(c.due, m.newTerm(atomColon, goal.arg(1), m.newTerm(m.atoms.word("attr_unify_hook"), goal.arg(2), value)))
		}
	}
}
