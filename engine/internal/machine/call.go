package machine

import (
	"encoding/binary"

	"github.com/pleat/pleat/engine/term"
)

func init() {
	for extra := range 12 {
		defineControl("call", 1+extra, func(m *Machine, _ *instr) *instr { return m.call(extra) })
	}
}

func callGoal(m *Machine, _ *instr) *instr { return m.call(0) }

// spread puts the arguments of the goal in the first register into the first registers,
// before the extra ones that followed it. It returns the functor of the goal's predicate.
func (m *Machine) spread(extra int) word {
	f, args := m.callable(m.x[0])
	m.spreadArgs(args, extra)
	return f
}

func (m *Machine) spreadArgs(args []word, extra int) {
	if len(args)+extra >= maxRegisters {
		throw(representationError("max_procedure_arity"))
	}
	copy(m.x[len(args):], m.x[1:1+extra])
	copy(m.x[:], args)
}

// call is call/N, with extra = N-1.
func (m *Machine) call(extra int) *instr {
	m.b0 = m.b
	f, args := m.takeApart(m.x[0].deref())
	if f == functor(atomColon, 2) {
		return m.callIn(extra)
	}
	m.spreadArgs(args, extra)
	f += word(extra) << 8
	if isControl(f) {
		return m.callControl(m.newTerm(f.name(), m.x[:f.arity()]...))
	}
	return m.userPred(f).entry
}

func isControl(f word) bool {
	switch f {
	case functor(atomComma, 2), functor(atomOr, 2), functor(atomIf, 2), functor(atomSoftIf, 2), functor(atomNot, 1), functor(atomColon, 2):
		return true
	}
	return false
}

// callControl runs a conjunction, disjunction or the like. Its skeleton, which
// is the goal with a variable for each argument of each call, is compiled as a
// clause, once for all the goals that share it.
func (m *Machine) callControl(goal word) *instr {
	m.row, m.shape = m.row[:0], m.shape[:0]
	m.dissect(goal, goal, 0)
	p := m.skeletons[string(m.shape)]
	if p == nil {
		var params []term.Term
		shape := m.shape
		body := m.skeleton(&shape, &params)
		p = &pred{entry: m.compile(&rule{head: term.New("call", params...), body: body}, false)}
		m.skeletons[string(m.shape)] = p
	}
	copy(m.x[:], m.row)
	return p.entry
}

// dissect appends the functors of a goal's skeleton to m.shape, with 0 for a
// variable goal, and the terms that fill it to m.row.
func (m *Machine) dissect(w, whole word, p path) {
	w, p = w.deref(), m.step(p)
	f, args := word(0), []word{w}
	switch {
	case w.isAtom():
		f, args = functor(w, 0), nil
	case w.isQualified() && !w.arg(0).isAtom(): // the module may be bound by the time that the goal is reached
	case w.is(classCompound):
		f, args = w.principal(), w.args()
	case !w.isRef():
		m.throwType("callable", whole)
	}
	m.shape = binary.LittleEndian.AppendUint64(m.shape, uint64(f))
	if !isControl(f) {
		m.row = append(m.row, args...)
		return
	}
	for _, a := range args {
		m.dissect(a, whole, p+nested)
	}
}

// skeleton reads a goal back from its shape.
func (m *Machine) skeleton(shape *[]byte, params *[]term.Term) term.Term {
	param := func() term.Term {
		*params = append(*params, term.Var(len(*params)))
		return (*params)[len(*params)-1]
	}
	f := word(binary.LittleEndian.Uint64(*shape))
	*shape = (*shape)[8:]
	if f == 0 {
		return param()
	}
	args := make([]term.Term, f.arity())
	for i := range args {
		if isControl(f) {
			args[i] = m.skeleton(shape, params)
		} else {
			args[i] = param()
		}
	}
	return term.New(m.atoms.text(f), args...)
}
