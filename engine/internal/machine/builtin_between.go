package machine

import (
	"github.com/pleat/pleat/engine/term"
)

func init() { defineControl("between", 3, between) }

func between(m *Machine, _ *instr) *instr {
	low, high, x := m.x[0].deref(), m.x[1].deref(), m.x[2].deref()
	if high.isAtom() && (m.atoms.text(high) == "inf" || m.atoms.text(high) == "infinite") {
		high = m.evaluate(high, 0)
	} else {
		m.integerArg(high)
	}
	m.integerArg(low)
	if !x.isRef() {
		m.integerArg(x)
		return m.proceedIf(compareNumbers(low, x) != greater && compareNumbers(x, high) != greater)
	}
	if compareNumbers(low, high) == greater {
		return nil
	}
	m.x[0], m.x[1], m.x[2] = low, high, x
	m.pushChoice(&routines.nextInteger, m.x[:3]).a = 0
	return &routines.nextInteger
}

// nextInteger gives the lower bound plus the number of earlier solutions.
func nextInteger(m *Machine, _ *instr) *instr {
	c := m.choice()
	low, high, x := c.saved()[0], c.saved()[1], c.saved()[2]
	n := low + c.a<<3
	if !bothSmall(low, high) {
		n = functions[term.Functor{Name: "+", Arity: 2}].apply(m, low, small(int64(c.a)))
	}
	c.a++
	if n == high || !n.isSmall() && m.identical(n, high) {
		m.popChoice()
	}
	m.bind(x, n)
	return m.proceed()
}
