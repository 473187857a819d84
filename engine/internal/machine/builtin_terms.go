package machine

import (
	"hash/crc32"
	"slices"

	"github.com/pleat/pleat/engine/term"
)

func init() {
	defineLogical(`\=`, 2, func(m *Machine, a []word) bool {
		if m.constrained {
			return m.cannotUnify(a[0], a[1])
		}
		return !m.tentatively(a[0], a[1], func([]word) {})
	})
	define("compare", 3, func(m *Machine, a []word) bool {
		orders := []word{atomLess, atomEqual, atomGreater}
		if a[0].isAtom() && !slices.Contains(orders, a[0]) {
			throw(domainError("order", m.export(a[0])))
		} else if !a[0].is(classVar | classAtom) {
			m.throwType("atom", a[0])
		}
		return m.unify(a[0], orders[m.compare(a[1], a[2], 0)+1])
	})
	define("ground", 1, func(m *Machine, a []word) bool { return m.ground(a[0]) })
	defineLogical("is_list", 1, func(m *Machine, a []word) bool {
		_, tail := m.skipList(a[0])
		return tail == atomNil
	})
	define("functor", 3, builtinFunctor)
	defineLogical("$arg", 3, func(m *Machine, a []word) bool {
		if !a[1].is(classCompound) {
			m.throwType("compound", a[1])
		}
		n, args := m.countArg(a[0]), a[1].args()
		return n >= 1 && n <= int64(len(args)) && m.unify(a[2], args[n-1])
	})
	define("=..", 2, univ)
	define("copy_term", 2, func(m *Machine, a []word) bool {
		duplicate, goals := splitGoals(m.copyTerm(m.withGoals(a[0], nil)))
		return m.postGoals(goals) && m.unify(a[1], duplicate)
	})
	define("acyclic_term", 1, func(m *Machine, a []word) bool { return m.acyclic(a[:1]) })
	define("term_hash", 2, func(m *Machine, a []word) bool {
		return !m.ground(a[0]) || m.unify(a[1], small(int64(crc32.ChecksumIEEE(term.AppendKey(nil, m.export(a[0])))>>8)))
	})
}

func builtinFunctor(m *Machine, a []word) bool {
	switch {
	case a[0].is(classCompound):
		f := a[0].principal()
		return m.unify(a[1], f.name()) && m.unify(a[2], smallOf(f.arity()))
	case !a[0].isRef():
		return m.unify(a[1], a[0]) && m.unify(a[2], small(0))
	}
	n := m.integerArg(a[2])
	switch {
	case !a[1].is(classAtomic):
		m.throwType("atomic", a[1])
	case n < 0:
		throw(domainError("not_less_than_zero", term.Int(n)))
	case n == 0:
		return m.unify(a[0], a[1])
	}
	w := m.newNamed(a[1], n)
	for i := range w.args() {
		w.args()[i] = addressOf(&w.args()[i])
	}
	return m.unify(a[0], w)
}

// newNamed is newCompound for a name and arity that a program supplied.
func (m *Machine) newNamed(name word, arity int64) word {
	if !name.isAtom() {
		m.throwType("atom", name)
	} else if arity > maxArity {
		throw(representationError("max_arity"))
	}
	if arity == 2 && name == atomDot { // as the reader has it
		name = atomCons
	}
	return m.newCompound(functor(name, int(arity)))
}

func univ(m *Machine, a []word) bool {
	m.checkListPattern(a[1])
	switch {
	case a[0].is(classCompound):
		return m.unify(a[1], m.newTerm(atomCons, a[0].principal().name(), m.newList(a[0].args(), atomNil)))
	case !a[0].isRef():
		return m.unify(a[1], m.newTerm(atomCons, a[0], atomNil))
	}
	items := m.listArg(a[1])
	switch {
	case len(items) == 0:
		throw(domainError("non_empty_list", term.Nil))
	case len(items) == 1 && !items[0].is(classAtomic):
		m.throwType("atomic", items[0])
	case len(items) == 1:
		return m.unify(a[0], items[0])
	}
	w := m.newNamed(items[0], int64(len(items)-1))
	copy(w.args(), items[1:])
	return m.unify(a[0], w)
}
