package machine

import (
	"math"
	"strings"

	"github.com/pleat/pleat/engine/term"
)

// A builtin is a predicate written in Go. It has one of two forms.
type builtin struct {
	name term.Functor
	// run succeeds at most once. It gets its arguments dereferenced, and must
	// leave the registers alone, since it is compiled in line.
	run func(m *Machine, a []word) bool
	// control finds its arguments in the registers, and returns where to go on.
	control func(*Machine, *instr) *instr
	// logical says that run treats a variable with constraints as a value that is not yet known.
	logical bool
}

var builtins = make(map[term.Functor]*builtin, 256)

func define(name term.Atom, arity int, run func(m *Machine, a []word) bool) {
	f := term.Functor{Name: name, Arity: arity}
	builtins[f] = &builtin{name: f, run: run}
}

func defineLogical(name term.Atom, arity int, run func(m *Machine, a []word) bool) {
	define(name, arity, run)
	builtins[term.Functor{Name: name, Arity: arity}].logical = true
}

// defineCalled is for a name that older programs may have taken for their own. They
// may assert it while a clause that calls it is running, which code in line would not see.
func defineCalled(name term.Atom, arity int, run func(m *Machine, a []word) bool) {
	defineControl(name, arity, func(m *Machine, _ *instr) *instr {
		args := m.args[:arity]
		for i := range args {
			args[i] = m.x[i].deref()
		}
		if m.constrained {
			m.inspect(args...)
		}
		return m.proceedIf(run(m, args))
	})
}

func defineControl(name term.Atom, arity int, control func(*Machine, *instr) *instr) {
	f := term.Functor{Name: name, Arity: arity}
	builtins[f] = &builtin{name: f, control: control}
}

func (m *Machine) callBuiltin(in *instr) bool {
	m.at = addressOf(in)
	if m.constrained && !m.wakeAt(in) {
		return false
	}
	args := m.args[:len(in.list)]
	for i, o := range in.list {
		args[i] = o
		if !o.isCanonical() {
			args[i] = m.x[o.register()].deref()
		}
	}
	if m.constrained && !in.builtin.logical && m.mindsTestsOf(in.rule) {
		m.inspect(args...)
	}
	if m.sampler != nil {
		return m.runSampled(in, args)
	}
	return in.builtin.run(m, args)
}

// isInternal reports whether only the library may call a built-in.
func isInternal(f term.Functor) bool { return strings.HasPrefix(string(f.Name), "$") }

// integerArg returns an argument that must be an integer, saturated to the range of int64.
func (m *Machine) integerArg(w word) int64 {
	switch w = w.deref(); {
	case w.isSmall():
		return w.int()
	case !w.is(classInteger):
		m.throwType("integer", w)
	case w.big().IsInt64():
		return w.big().Int64()
	case w.big().Sign() < 0:
		return math.MinInt64
	}
	return math.MaxInt64
}

// countArg is integerArg for an argument that may not be negative.
func (m *Machine) countArg(w word) int64 {
	n := m.integerArg(w)
	if n < 0 {
		throw(domainError("not_less_than_zero", m.export(w)))
	}
	return n
}
