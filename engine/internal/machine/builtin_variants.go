package machine

// Built-ins about the variables of terms.

func init() {
	define("=@=", 2, func(m *Machine, a []word) bool { return m.variant(a[0], a[1]) })
	define(`\=@=`, 2, func(m *Machine, a []word) bool { return !m.variant(a[0], a[1]) })
	define("subsumes_term", 2, func(m *Machine, a []word) bool {
		vars, distinct := m.variables(a[1]), true
		return m.tentatively(a[0], a[1], func([]word) {
			for _, v := range vars {
				if v = v.deref(); v.isRef() {
					m.number(v)
				} else {
					distinct = false
				}
			}
			m.unnumber()
		}) && distinct
	})
	define("unify_with_occurs_check", 2, func(m *Machine, a []word) bool { return m.unifyFinite(a[0], a[1], 0) })
	define("term_variables", 2, func(m *Machine, a []word) bool {
		m.checkListPattern(a[1])
		return m.unify(a[1], m.newList(m.variables(a[0]), atomNil))
	})
	define("term_variables", 3, func(m *Machine, a []word) bool { return m.unify(a[1], m.newList(m.variables(a[0]), a[2])) })
	define("numbervars", 3, func(m *Machine, a []word) bool {
		n, name := m.integerArg(a[1]), m.newAtom("$VAR")
		for _, v := range m.variables(a[0]) {
			m.bind(v, m.newTerm(name, m.newInteger(n)))
			n++
		}
		return m.unify(a[2], m.newInteger(n))
	})
}

// variant gives copies of a and b the same variables, in order, and compares them.
func (m *Machine) variant(a, b word) bool {
	top := m.h
	a, b = m.copyTerm(a), m.copyTerm(b)
	xs, ys := m.variables(a), m.variables(b)
	for i := range min(len(xs), len(ys)) {
		*ys[i].cell(0) = xs[i]
	}
	same := m.identical(a, b)
	m.h = top
	return same
}

// unifyFinite unifies with the occurs check. It is apart from unify so that the
// check costs other unifications nothing.
func (m *Machine) unifyFinite(a, b word, p path) bool {
	for {
		if a, b = a.deref(), b.deref(); b.isRef() {
			a, b = b, a
		}
		switch {
		case a == b || !b.hasCells():
			return m.unify(a, b)
		case a.isRef():
			return m.eachVar(b, 0, func(v word) bool { return v != a }) && m.unify(a, b)
		case a.principal() != b.principal():
			return false
		}
		p = m.step(p)
		xs, ys := a.args(), b.args()
		last := len(xs) - 1
		for i, x := range xs[:last] {
			if !m.unifyFinite(x, ys[i], p+nested) {
				return false
			}
		}
		a, b = xs[last], ys[last]
	}
}
