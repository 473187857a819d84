package machine

import "github.com/pleat/pleat/engine/internal/clp"

// What library/solutions.pl remembers from one solution of a goal to the next.

func init() {
	// A counter is a structure on the heap whose integer is overwritten. Its
	// variable keeps it from being shared through the store.
	define("$counter", 1, func(m *Machine, a []word) bool { return m.unify(a[0], m.newTerm(atomMinus, small(0), m.newVar())) })
	// '$count'(Counter, N) adds one, which makes N.
	define("$count", 2, func(m *Machine, a []word) bool {
		if m.constrained && !m.solvable(0, clp.Waiting) {
			return false
		}
		m.relyOn(0)
		n := &a[0].args()[0]
		*n = small(n.int() + 1)
		return m.unify(a[1], *n)
	})
	// '$tally'(Counter) counts a solution of the innermost findall/3, without collecting it.
	define("$tally", 1, func(m *Machine, a []word) bool {
		start := m.bags.starts[len(m.bags.starts)-1]
		if m.careful && m.delays.Len() > start.delays {
			m.refuseUndefined()
		}
		if m.constrained && !m.solvable(start.level, clp.Feasible) {
			return false
		}
		m.relyOn(start.level)
		a[0].args()[0] = small(a[0].arg(0).int() + 1)
		return false
	})

	// A set is known by a stored term, and is collected with it.
	define("$new_set", 1, func(m *Machine, a []word) bool {
		m.sets++
		return m.unify(a[0], m.storeStruct([]word{functor(atomBraces, 2), atomDot, smallOf(m.sets)}))
	})
	// '$add_new'(Set, Term) fails if the set has a variant of the term.
	define("$add_new", 2, func(m *Machine, a []word) bool {
		if m.constrained && !m.solvable(0, clp.Waiting) {
			return false
		}
		m.relyOn(0)
		member := global{m.stored(a[0]), m.stored(a[1])}
		if _, ok := m.seen[member]; ok {
			return false
		} else if m.seen == nil {
			m.seen = map[global]struct{}{}
		}
		m.afford(uintptr(len(m.seen)) * globalCost)
		m.seen[member] = struct{}{}
		return true
	})
}
