package machine

import (
	"slices"
)

// A global is a key in one of the library's name spaces: variables, flags and so on.
type global struct{ space, key word }

// globalCost is roughly what an entry of a map takes on Go's heap.
const globalCost = 64

func init() {
	// '$set'(Space, Key, Value), with a ground key.
	define("$set", 3, func(m *Machine, a []word) bool {
		key, value := global{a[0], m.stored(a[1])}, m.stored(a[2])
		if m.globals[key] != value {
			m.changeOfGlobal(key)
			m.putGlobal(key, value)
		}
		return true
	})
	define("$get", 3, func(m *Machine, a []word) bool {
		m.readingGlobals(a[0])
		value, ok := m.globals[global{a[0], m.stored(a[1])}]
		m.fresh = m.fresh[:0]
		return ok && m.unify(a[2], m.load(value))
	})
	define("$unset", 2, func(m *Machine, a []word) bool {
		key := global{a[0], m.stored(a[1])}
		if _, ok := m.globals[key]; ok {
			m.changeOfGlobal(key)
			m.putGlobal(key, 0)
		}
		return true
	})
	define("$keys", 2, func(m *Machine, a []word) bool {
		m.readingGlobals(a[0])
		var keys []word
		for g := range m.globals {
			if g.space == a[0] {
				keys = append(keys, g.key)
			}
		}
		slices.SortFunc(keys, func(a, b word) int { return m.compare(a, b, 0) })
		return m.unify(a[1], m.newList(keys, atomNil))
	})
}

// putGlobal sets a global, or for the value 0 removes it.
func (p *Program) putGlobal(g global, value word) {
	switch _, had := p.globals[g]; {
	case value == 0 && had:
		p.budget.Refund(globalCost)
		delete(p.globals, g)
	case value != 0 && !had:
		p.budget.Charge(globalCost)
		fallthrough
	case value != 0:
		p.globals[g] = value
	}
}

// isPrivate is true of the space of findnsols/4, which reads only what the same call has put there.
func (m *Machine) isPrivate(space word) bool { return space.isAtom() && m.atoms.text(space) == "chunk" }

func (m *Machine) readingGlobals(space word) {
	if m.tracking() && !m.isPrivate(space) {
		m.noteSource(globalSource)
	}
}

func (m *Machine) changeOfGlobal(g global) {
	if m.isPrivate(g.space) {
		return
	} else if m.forbidden&Changes == 0 {
		m.touchGlobal(g)
		return
	}
	switch m.describe(g.space) {
	case "variable":
		m.changeOf("the global variable", g.key)
	case "gensym":
		m.changeOf("the counter of gensym/2 for", g.key)
	default:
		m.changeOf("the flag", g.key)
	}
}

// stored returns the copy of w in the store. Variants have the same one.
func (m *Machine) stored(w word) word {
	if !w.isCanonical() {
		m.refuseConstrained(w, "a stored copy")
		w = m.intern(w)
		m.unnumber()
	}
	return w
}
