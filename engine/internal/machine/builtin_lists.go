package machine

func init() {
	defineLogical("$skip_list", 3, func(m *Machine, a []word) bool {
		n, tail := m.skipList(a[0])
		return m.unify(a[1], smallOf(n)) && m.unify(a[2], tail)
	})
	define("$variables", 2, func(m *Machine, a []word) bool {
		n := int(min(m.integerArg(a[0]), 1<<40))
		if n <= 0 {
			return n == 0 && m.unify(a[1], atomNil)
		}
		p := m.alloc(2 * n)
		for i := 0; i < 2*n; i += 2 {
			*p.cell(i), *p.cell(i + 1) = addressOf(p.cell(i)), addressOf(p.cell(i+2))|tagList
		}
		*p.cell(2*n - 1) = atomNil
		return m.unify(a[1], p|tagList)
	})
}

// skipList returns the number of list cells that w begins with, and what follows them.
func (m *Machine) skipList(w word) (n int, tail word) {
	p := path(0)
	for w = w.deref(); w.isList(); w = w.address().cell(1).deref() {
		p = m.step(p)
	}
	return int(p), w
}

// checkListPattern raises an error unless an argument that is to be unified with a list could be one.
func (m *Machine) checkListPattern(w word) {
	if _, tail := m.skipList(w); tail != atomNil && !tail.isRef() {
		m.throwType("list", w)
	}
}

// eachKnownItem checks a list pattern, and visits those of its elements that are not variables.
func (m *Machine) eachKnownItem(w word, visit func(item word)) {
	m.checkListPattern(w)
	for w = w.deref(); w.isList(); w = w.arg(1) {
		if item := w.arg(0); !item.isRef() {
			visit(item)
		}
	}
}

// listArg returns the dereferenced elements of an argument that must be a proper list.
func (m *Machine) listArg(w word) []word {
	n, tail := m.skipList(w)
	if tail.isRef() {
		throw(instantiationError)
	} else if tail != atomNil {
		m.throwType("list", w)
	}
	items := make([]word, n)
	for i := range items {
		w = w.deref()
		items[i], w = w.arg(0), w.args()[1]
	}
	return items
}
