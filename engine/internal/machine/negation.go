package machine

import (
	"github.com/pleat/pleat/engine/internal/memory"
	"github.com/pleat/pleat/engine/internal/wfs"
	"github.com/pleat/pleat/engine/term"
)

// A literal is a condition on which a branch goes on: that an answer is true,
// or that a ground subgoal has none.
type literal struct {
	subgoal word
	answer  int32
	body    int32 // for the head of a residual rule, the number of literals that follow
}

const noAnswer = -1

func init() { defineControl("tnot", 1, tnot) }

func tnot(m *Machine, _ *instr) *instr {
	goal, t := m.x[0], m.tableCalled(0, "tnot")
	s := m.findSubgoal(t)
	switch {
	case t.moded != nil:
		throw(permissionError("tnot", "mode_directed_procedure", m.atoms.indicator(t.pred.functor).Indicator()))
	case s.width > 0:
		panic(raised{formal: instantiationError, message: "floundering: the goal " + m.describe(goal) + " is not ground"})
	case s.status == unevaluated:
		return m.generate(s, true)
	}
	return m.negate(s)
}

// tableCalled spreads the goal in the first register, and returns its table.
func (m *Machine) tableCalled(extra int, action term.Atom) *table {
	f := m.spread(extra)
	p := m.visible(f)
	if p == nil && m.at != 0 && at[instr](m.at).rule != nil && at[instr](m.at).rule.library {
		p = m.libraryPred(f)
	}
	if p == nil {
		m.throwUnknown(f)
	}
	if p.table == nil {
		throw(permissionError(action, "non_tabled_procedure", m.atoms.indicator(f).Indicator()))
	}
	return p.table
}

// negate goes on unless a ground subgoal is true.
func (m *Machine) negate(s *subgoal) *instr {
	m.noteUse(s)
	switch {
	case s.isTrue():
		return nil
	case s.status == incomplete:
		m.dependOn(s)
		// Whatever comes after the literal waits, in case s proves true. Only an
		// answer, which can be withdrawn, need not.
		if at[instr](m.cp).flags != answerSite {
			m.waiting.Reserve(m.pool, 1)
			if c := m.suspend(s); c != nil {
				m.waiting.Push(m.pool, addressOf(c))
			}
			return nil
		}
	case s.count == 0:
		return m.proceed()
	}
	m.delay(literal{subgoal: addressOf(s), answer: noAnswer})
	return m.proceed()
}

func (s *subgoal) isTrue() bool { return s.count > 0 && s.mark(0) == markTrue }

// resumeNegative delays a waiting negative literal, now that the component can
// do nothing else, and restores its continuation. It reports whether there was one.
func (m *Machine) resumeNegative(g *generator) bool {
	for m.waiting.Len() > int(g.waiting) {
		c := at[consumer](*m.waiting.Last())
		alive := !at[subgoal](c.subgoal).isTrue() && at[subgoal](c.owner).status == incomplete
		if alive = alive && m.restoreConsumer(c); alive {
			m.delay(literal{subgoal: c.subgoal, answer: noAnswer})
		} else {
			m.restore()
		}
		m.waiting.SetLen(m.waiting.Len() - 1)
		m.freeConsumer(c)
		if alive {
			return true
		}
	}
	return false
}

func (m *Machine) delay(l literal) {
	m.careful = true
	m.delays.Push(m.pool, l)
}

// delayBase returns where the running branch's own conditions begin.
func (m *Machine) delayBase() int {
	if m.generators.Len() == 0 {
		return 0
	}
	return int(m.generators.Last().delays)
}

// refuseUndefined is called when a delayed literal is about to be taken as true.
// Within a table, that is an error.
func (m *Machine) refuseUndefined() {
	if m.generators.Len() > 0 {
		panic(raised{
			formal:  permissionError("commit", "undefined_answer", m.goalOf(at[subgoal](m.delays.Last().subgoal))),
			message: `a tabled predicate applies a cut, a condition, \+, findall/3 or call_delays/2 to it; use tnot/1 for negation`,
		})
	}
}

// addCondition records that the current delays give answer i.
func (m *Machine) addCondition(s *subgoal, i int, isNew bool) {
	if isNew {
		s.setMark(m.pool, i, markConditional)
	}
	if s.mark(i) != markTrue {
		body := m.delays.Slice()[m.delayBase():]
		m.residual.Push(m.pool, literal{addressOf(s), int32(i), int32(len(body))})
		m.residual.Append(m.pool, body)
	}
}

// solveResidual decides the conditional answers of the component that begins at
// depth, whose rules begin at start.
func (m *Machine) solveResidual(depth, start int) {
	marks, program := m.conditional[:0], &m.residualProgram
	for _, p := range m.pending.Slice()[depth:] {
		s := at[subgoal](p.subgoal)
		own := s.marks()
		for i, mark := range own {
			if mark == markConditional {
				own[i] = firstAtomMark + answerMark(len(marks))
				marks = append(marks, memory.Address(&own[i]))
			}
		}
	}
	body := make([]wfs.Literal, 0, 16)
	for rules := m.residual.Slice()[start:]; len(rules) > 0; rules = rules[1+rules[0].body:] {
		head, doubtful := at[subgoal](rules[0].subgoal).mark(int(rules[0].answer)), false
		body = body[:0]
		for _, l := range rules[1 : 1+rules[0].body] {
			s, negative := at[subgoal](l.subgoal), l.answer == noAnswer
			if s.count == 0 {
				continue
			}
			switch mark := s.mark(max(int(l.answer), 0)); {
			case mark == markConditional: // in an earlier component
				doubtful = true
			case mark == markTrue && negative:
				head = markTrue // the rule is of no use
			case mark == markTrue, mark == markRemoved: // a true answer is removed if it entails a later one
			case negative:
				body = append(body, wfs.Not(int(mark-firstAtomMark)))
			default:
				body = append(body, wfs.Literal(mark-firstAtomMark))
			}
		}
		if head >= firstAtomMark {
			program.Add(int(head-firstAtomMark), body, doubtful)
		}
	}
	for i, truth := range program.Solve(len(marks)) {
		*memory.At[answerMark](marks[i]) = [...]answerMark{wfs.True: markTrue, wfs.False: markRemoved, wfs.Undefined: markConditional}[truth]
	}
	m.residual.SetLen(start)
	if program.Reset(); cap(marks) <= wfs.MaxKept {
		m.conditional = marks
	}
}

// beforeCut prepares a careful machine for a cut to b. It returns false if the
// branch has already failed.
//
// A choice must not rest on an undefined answer, since another may be true.
// Within a table that would give a wrong answer, so it is an error. Outside, an
// if-then-else takes any answer as success: that is how programs ask for a
// goal's truth value.
func (m *Machine) beforeCut(in *instr, b word) bool {
	if m.constrained && !m.wakeAt(in) { // a goal that is woken may leave choice points
		return false
	} else if m.b <= b {
		return true
	}
	oldest := at[choice](b + choiceSize + word(at[choice](b).n)*cellSize)
	if m.constrained && !m.beforeCommit(in, oldest) {
		return false
	} else if m.delays.Len() == m.delayBase() {
		return m.cleanBeforeCut(in, b)
	}
	m.at = addressOf(in)
	if m.delays.Len() > int(oldest.delays) {
		m.refuseUndefined()
		if in.op == opCommit && in.flags == twoValued {
			m.delays.SetLen(int(oldest.delays))
		}
	}
	return m.cleanBeforeCut(in, b)
}
