package machine

import (
	"slices"

	"github.com/pleat/pleat/internal/linear"
)

func init() {
	defineLogical("dif", 2, func(m *Machine, a []word) bool {
		bindings, unifiable := m.unifier(a[0], a[1])
		if len(bindings) == 0 {
			return !unifiable
		}
		return m.change(func(*constraints) bool { return m.postDif(m.newTerm(atomDif, a[0], a[1])) })
	})
}

type binding struct{ variable, value word }

// unifier returns the bindings that would make two terms identical.
func (m *Machine) unifier(a, b word) (bindings []binding, ok bool) {
	ok = m.tentatively(a, b, func(bound []word) {
		for _, v := range bound {
			bindings = append(bindings, binding{v, v.deref()})
		}
	})
	return bindings, ok
}

// differences returns a sum for each of the bindings that compares numbers. It returns false
// if one of them is impossible, since it would give a numeric variable another kind of value.
func (m *Machine) differences(bindings []binding) (sums []linear.Expr, possible bool) {
	for _, b := range bindings {
		left, isNumeric := m.valueOf(b.variable)
		if right, ok := m.valueOf(b.value); isNumeric && ok {
			sums = append(sums, left.Sub(right))
		} else if isNumeric && !b.value.isRef() {
			return nil, false
		}
	}
	return sums, true
}

// postDif watches the two sides of one binding that unifying the terms would need,
// since they cannot become identical while both are unchanged.
func (m *Machine) postDif(goal word) bool {
	bindings, unifiable := m.unifier(goal.arg(0), goal.arg(1))
	sums, possible := m.differences(bindings)
	switch {
	case !unifiable || !possible:
		return true
	case len(bindings) == 0:
		return false
	case len(bindings) == 1 && len(sums) == 1:
		return m.constraints.store.Distinguish(sums[0])
	case bindings[0].value.isRef():
		m.suspendOn(goal, bindings[0].variable, bindings[0].value)
	default:
		m.suspendOn(goal, bindings[0].variable)
	}
	return true
}

// numericDifs returns the waiting dif/2 goals that only numbers can satisfy: for each, the sums of which one must not be 0.
func (m *Machine) numericDifs() (choices [][]linear.Expr) {
	if m.constraints.byNumber == nil {
		return nil
	}
	for goal := range m.constraints.eachDif {
		bindings, _ := m.unifier(goal.arg(0), goal.arg(1))
		if sums, _ := m.differences(bindings); len(sums) > 0 && len(sums) == len(bindings) {
			choices = append(choices, sums)
		}
	}
	return choices
}

// simplifiedDif returns a waiting dif/2 goal with only the parts that may differ, or 0 if it holds already.
func (m *Machine) simplifiedDif(goal word) word {
	bindings, unifiable := m.unifier(goal.arg(0), goal.arg(1))
	if _, possible := m.differences(bindings); !unifiable || !possible {
		return 0
	}
	var left, right []word
	for _, b := range bindings {
		if b.value.isRef() { // the older comes first, as a program most likely has them
			b.variable, b.value = b.value, b.variable
		}
		left, right = append(left, b.variable), append(right, b.value)
	}
	if len(bindings) == 1 {
		return m.newTerm(atomDif, left[0], right[0])
	}
	f := m.atoms.word("f")
	return m.newTerm(atomDif, m.newTerm(f, left...), m.newTerm(f, right...))
}

// projectDifs adds to a view the dif/2 goals that say something of its variables. One with
// a hidden variable that is not numeric says nothing, since that could be a new constant.
func (m *Machine) projectDifs(view *outlook) {
	var candidates []word
	for goal := range m.constraints.eachDif {
		if goal = m.simplifiedDif(goal); goal != 0 && m.eachVar(goal, 0, func(v word) bool { return view.sees[v] || m.isNumeric(v) }) {
			candidates = append(candidates, goal)
		}
	}
	isApart := func(v word) bool {
		return !view.sees[v] && !m.constraints.store.Connects(view.numbers, m.attributeOf(v).number)
	}
	for found := -1; found < len(view.difs); {
		found = len(view.difs)
		candidates = slices.DeleteFunc(candidates, func(goal word) bool {
			if m.eachVar(goal, 0, isApart) {
				return false
			}
			view.difs = append(view.difs, goal)
			m.see(view, goal)
			return true
		})
	}
	slices.SortFunc(view.difs, func(a, b word) int { return m.compare(a, b, 0) })
	view.difs = slices.CompactFunc(view.difs, m.identical)
}
