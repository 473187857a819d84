package machine

import (
	"unsafe"

	"github.com/pleat/pleat/engine/term"
)

// An interrupt calls a library predicate in the middle of a clause: to run the goals that a binding has
// woken, or to do a built-in's work for it. What the clause has in registers waits in a frame like any
// other, so the predicate may leave choice points, be collected around, or become a consumer.
//
// Code carries nothing for this. What is live at an instruction is found by compiling its clause again.

// pauses are what a rule keeps for interrupts.
type pauses struct {
	start       *instr // of its latest code
	inheritsCut bool
	resumers    map[*instr]*instr // by the instruction that is interrupted
}

// A liveness is what a clause holds just before one instruction.
type liveness struct {
	index     int // of the instruction
	registers []word
	slots     []word
	framed    bool
	barrier   bool
}

// The frame of an interrupt has these slots, and then the registers.
const (
	resumeSlot = iota // how many instructions to pass over
	cutSlot
	firstRegisterSlot
)

// noteLiveness is called when the instruction for a step is about to be emitted.
func (e *emitter) noteLiveness(s *step) {
	if len(e.code) != e.live.index {
		return
	}
	live := liveness{index: len(e.code), framed: e.framed, barrier: hasCut(e.rule.body)}
	for r, v := range e.registers {
		if e.usedIn(v, s.index, e.end) {
			live.registers, live.barrier = append(live.registers, word(r)), live.barrier || e.values[v>>3].barrier
		}
	}
	for _, saved := range e.saved {
		if e.usedIn(saved.value, s.index, e.end) {
			live.slots, live.barrier = append(live.slots, word(saved.slot)), live.barrier || e.values[saved.value>>3].barrier
		}
	}
	*e.live = live
}

// resumer returns three instructions: the site of an interrupt's frame, what goes on from there to in,
// and the site of the clause's own frame, if it has one.
func (m *Machine) resumer(in *instr) *instr {
	r := in.rule
	if known := r.resumers[in]; known != nil {
		return known
	}
	live, own := new(liveness), instr{op: opFail}
	if in.pred != nil { // a call has saved all but its arguments
		for i := range word(in.a) {
			live.registers = append(live.registers, i)
		}
	} else {
		live.index = int((addressOf(in) - addressOf(r.start)) / word(unsafe.Sizeof(*in)))
		code := m.translate(r, r.inheritsCut, live)
		if live.index >= len(code) || code[live.index].op != in.op {
			panic(raised{
				formal:  permissionError("interrupt", "procedure", r.head),
				message: "a built-in has been redefined while this clause was running",
			})
		}
		for _, each := range code {
			if each.op == opEnter && live.framed {
				own = instr{op: opSite, w: each.w, list: live.slots, rule: r}
			}
		}
	}
	site := instr{op: opSite, w: word(firstRegisterSlot + len(live.registers)), rule: r}
	for i := range site.w {
		site.list = append(site.list, i)
	}
	if live.barrier {
		site.flags = barrier
	}
	if r.resumers == nil {
		r.resumers = map[*instr]*instr{}
	}
	r.resumers[in] = m.keep([]instr{site, {op: opControl, control: resumeClause, w: addressOf(in), list: live.registers}, own})
	return r.resumers[in]
}

// interrupt has a library predicate called before in runs, or instead of in if skip is 1. It returns false, as [Machine.divert] does.
func (m *Machine) interrupt(in *instr, skip int, name term.Atom, args ...word) bool {
	site := m.resumer(in)
	if own := site.plus(2); own.op == opSite {
		m.cp = addressOf(own)
	}
	m.pushFrame(int(site.w))
	*m.e.slot(resumeSlot), *m.e.slot(cutSlot), m.cp = smallOf(skip), m.b0|tagInt, addressOf(site)
	for i, r := range site.plus(1).list {
		*m.e.slot(firstRegisterSlot + i) = m.x[r]
	}
	return m.divert(name, args...)
}

// instead is how a built-in leaves its work to a library predicate, which can call goals.
func (m *Machine) instead(name term.Atom, args ...word) bool {
	return m.interrupt(at[instr](m.at), 1, name, args...)
}

// divert makes a library predicate the next to run, with the current continuation. It returns false,
// and its caller must fail: that leads to a choice point which undoes nothing. So the machine's loop needs no test for it.
func (m *Machine) divert(name term.Atom, args ...word) bool {
	p := m.libraryPred(functor(m.atoms.word(name), len(args)))
	m.pushChoice(&diverted, args).a = addressOf(p)
	return false
}

var diverted instr

func init() {
	diverted = control(func(m *Machine, _ *instr) *instr {
		c := m.choice()
		copy(m.x[:], c.saved())
		m.popChoice()
		m.b0 = m.b
		return at[pred](c.a).entry
	})
}

func resumeClause(m *Machine, resume *instr) *instr {
	for i, r := range resume.list {
		m.x[r] = *m.e.slot(firstRegisterSlot + i)
	}
	in, skip := at[instr](resume.w), m.e.slot(resumeSlot).int()
	m.b0, m.at = m.e.slot(cutSlot).address(), resume.w
	m.popFrame()
	if in.pred != nil {
		m.b0 = m.b
		return in.pred.entry
	}
	m.growHeap(m.h + m.reserved*cellSize)
	return in.plus(int32(skip))
}
