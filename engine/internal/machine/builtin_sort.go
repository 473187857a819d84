package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

func init() {
	define("sort", 2, func(m *Machine, a []word) bool { return m.sort(a[0], a[1], 0, 1, true) })
	define("msort", 2, func(m *Machine, a []word) bool { return m.sort(a[0], a[1], 0, 1, false) })
	define("keysort", 2, func(m *Machine, a []word) bool {
		checkPair := func(w word) {
			if w.principal() != functor(atomMinus, 2) {
				m.throwType("pair", w)
			}
		}
		for _, w := range m.listArg(a[0]) {
			checkPair(w)
		}
		m.eachKnownItem(a[1], checkPair)
		return m.sort(a[0], a[1], 1, 1, false)
	})
	define("sort", 4, func(m *Machine, a []word) bool {
		if !a[1].isAtom() {
			m.throwType("atom", a[1])
		}
		i := slices.Index([]term.Atom{"@<", "@=<", "@>", "@>="}, m.atoms.text(a[1]))
		if i < 0 {
			throw(domainError("order", m.export(a[1])))
		}
		return m.sort(a[2], a[3], m.integerArg(a[0]), 1-i&2, i&1 == 0)
	})
}

// sort orders a list by an argument of its elements, or for key 0 by all of
// them. It is stable, and with unique keeps the first of each key.
func (m *Machine) sort(list, sorted word, key int64, direction int, unique bool) bool {
	type keyed struct {
		key   word
		index int
	}
	items := m.listArg(list)
	m.checkListPattern(sorted)
	keys := make([]keyed, len(items))
	for i, w := range items {
		if key != 0 {
			if !w.is(classCompound) {
				m.throwType("compound", w)
			} else if key < 0 || key > int64(len(w.args())) {
				throw(term.New("existence_error", term.Atom("argument"), term.Int(key), m.export(w)))
			}
			w = w.arg(int(key - 1))
		}
		keys[i] = keyed{w, i}
	}
	slices.SortFunc(keys, func(a, b keyed) int {
		if d := m.compare(a.key, b.key, m.step(0)); d != 0 {
			return d * direction
		}
		return a.index - b.index
	})
	if unique {
		keys = slices.CompactFunc(keys, func(a, b keyed) bool { return m.identical(a.key, b.key) })
	}
	result := make([]word, len(keys))
	for i, k := range keys {
		result[i] = items[k.index]
	}
	return m.unify(sorted, m.newList(result, atomNil))
}
