package machine

import (
	"cmp"
	"math"

	"github.com/pleat/pleat/engine/term"
)

// A function is an arithmetic function. It gets numbers, and ignores those
// beyond its arity.
type function struct {
	name  term.Functor
	op    opcode // the instruction that has a short cut for small integers, or opFunction
	apply func(m *Machine, a, b word) word
}

var functions = make(map[term.Functor]*function, 96)

func defineFunction(name term.Atom, arity int, apply func(m *Machine, a, b word) word) *function {
	f := &function{term.Functor{Name: name, Arity: arity}, opFunction, apply}
	functions[f.name] = f
	return f
}

func (m *Machine) applyFunction(in *instr) {
	a, b := m.x[in.a].deref(), m.second(in).deref()
	if !bothSmall(a, b) {
		a, b = m.evaluate(a, 0), m.evaluate(b, 0)
	}
	w := in.function.apply(m, a, b)
	m.x[in.c] = w
}

// evaluate returns the value of an expression. It recurses as deep as maxNesting,
// so whatever would enlarge its frame on Go's stack is left to evaluable.
func (m *Machine) evaluate(w word, p path) word {
	switch w = w.deref(); {
	case w.is(classNumber):
		return w
	case w.isList() && w.arg(1) == atomNil:
		return m.evaluate(w.arg(0), m.step(p)+nested)
	case w.is(classString) && w.stringLength() == 1:
		return small(int64(m.charArg(w)))
	}
	fn, args := m.evaluable(w), [2]word{tagInt, tagInt}
	if fn == &modularPower {
		return m.powerModulo(w, m.step(p)+nested)
	}
	for i := range fn.name.Arity {
		args[i] = m.evaluate(w.arg(i), m.step(p)+nested)
	}
	return fn.apply(m, args[0], args[1])
}

// evaluable returns the function at the top of an expression.
func (m *Machine) evaluable(w word) *function {
	f := w.principal()
	if w.isAtom() {
		f = functor(w, 0)
	} else if !w.is(classCompound) {
		m.throwType("evaluable", w)
	}
	fn := m.evaluables[f]
	if fn == nil {
		name := m.atoms.indicator(f)
		if name == modularPower.name {
			fn = &modularPower
		} else if fn = functions[name]; fn == nil {
			throw(typeError("evaluable", name.Indicator()))
		}
		m.evaluables[f] = fn
	}
	return fn
}

func (m *Machine) compareValues(a, b word) outcome {
	return compareNumbers(m.evaluate(a, 0), m.evaluate(b, 0))
}

// compareNumbers is exact, also between a rational number and a float.
func compareNumbers(a, b word) outcome {
	switch {
	case bothSmall(a, b):
		return outcomeOf(cmp.Compare(a.int(), b.int()))
	case a.is(classInteger) && b.is(classInteger):
		return outcomeOf(a.big().Cmp(b.big()))
	case a.is(classRational) && b.is(classRational):
		return outcomeOf(a.rational().Cmp(b.rational()))
	}
	switch x, y := a.real(), b.real(); {
	case math.IsNaN(x) || math.IsNaN(y):
		return unordered
	case x != y || a.class() == b.class() || math.Abs(x) < 1<<53 && (a.class()|b.class())&classFraction == 0:
		return outcomeOf(cmp.Compare(x, y))
	case math.IsInf(x, 0) && a.is(classFloat): // the other is finite, but too large for a float
		return outcomeOf(cmp.Compare(x, 0))
	case math.IsInf(y, 0):
		return outcomeOf(cmp.Compare(0, y))
	}
	return outcomeOf(exactValue(a).Cmp(exactValue(b)))
}

// real returns the float nearest to a number.
func (w word) real() float64 {
	switch {
	case w.isSmall():
		return float64(w.int())
	case w.is(classFloat):
		return w.float()
	}
	f, _ := w.rational().Float64()
	return f
}
