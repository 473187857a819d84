package machine

import (
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// Restraints keep a table finite. Abstracting a subgoal loses nothing, since the caller sifts the answers.
// What the other two cut off is covered by a more general answer that is undefined, so nothing is wrongly false.

// restraints are the limits that a table was declared with. Each is one more than was written, or 0 for none.
type restraints struct{ subgoalSize, answerSize, answers int }

func (r restraints) limitsAnswers() bool { return r.answerSize|r.answers != 0 }

// read takes an option of a declaration, and reports whether it is a restraint.
func (r *restraints) read(option term.Term) bool {
	var limit *int
	switch f, _ := term.FunctorOf(option); {
	case f.Arity != 1:
		return false
	case f.Name == "subgoal_abstract", f.Name == "subgoal_depth":
		limit = &r.subgoalSize
	case f.Name == "answer_abstract", f.Name == "answer_depth":
		limit = &r.answerSize
	case f.Name == "max_answers":
		limit = &r.answers
	default:
		return false
	}
	switch n := term.Args(option)[0].(type) {
	case term.Int:
		*limit = int(min(max(n, -1), 1<<30)) + 1
	case term.Var:
		throw(instantiationError)
	default:
		throw(typeError("integer", n))
	}
	return true
}

// abstract returns w with a variable for each compound after the first few, taken depth first.
func (m *Machine) abstract(w word, most int) (general word, changed bool) {
	left := most
	var cut func(w word, p path) word
	cut = func(w word, p path) word {
		if w = w.deref(); !w.is(classCompound) {
			return w
		} else if left--; left < 0 {
			return m.newVar()
		}
		part := m.newCompound(w.principal())
		for i, a := range w.args() {
			part.args()[i] = cut(a, m.step(p)+nested)
		}
		return part
	}
	general = cut(w, 0)
	return general, left < 0
}

// abstractAll abstracts terms in place, and reports whether any was too large.
func (m *Machine) abstractAll(terms []word, most int) (some bool) {
	for i, w := range terms {
		if general, changed := m.abstract(w, most); changed {
			terms[i], some = general, true
		}
	}
	return some
}

var (
	sifted      [2]instr // the site to which an abstracted call returns
	restraining [2]instr
	settling    instr
)

func init() {
	sifted = [2]instr{{op: opSite, w: 2, list: []word{0, 1}}, control(func(m *Machine, _ *instr) *instr {
		call, general := *m.e.slot(0), *m.e.slot(1)
		m.popFrame()
		return m.proceedIf(m.unify(call, general))
	})}
	restraining = [2]instr{{op: opSite}, control(restrain)}
	settling = control(func(m *Machine, _ *instr) *instr {
		at[subgoal](m.choice().a).status = settled
		m.popChoice()
		return nil
	})
}

// abstractCall makes the call in the registers more general, if it is too large.
func (m *Machine) abstractCall(t *table) {
	args := m.x[:t.pred.clauses.arity]
	if call := m.newList(args, atomNil); m.abstractAll(args, t.subgoalSize-1) {
		m.pushFrame(2)
		*m.e.slot(0), *m.e.slot(1), m.cp = call, m.newList(args, atomNil), addressOf(&sifted[0])
	}
}

// watchAnswers makes the clauses of a subgoal, whose frame is the current one, return through restrain.
func (m *Machine) watchAnswers(s *subgoal) {
	s.traits |= unifying
	m.pushFrame(0)
	m.cp = addressOf(&restraining[0])
}

// restrain passes an answer on if it is within the limits. Otherwise it puts a more general one
// in a new frame, and calls an undefined goal first.
func restrain(m *Machine, _ *instr) *instr {
	m.popFrame()
	s := at[subgoal](m.e.slot(0).address())
	if s.status != incomplete || s.width == 0 {
		return m.proceed()
	}
	t, values := s.tableOf(), make([]word, s.width)
	for i := range values {
		values[i] = *m.e.slot(1 + i)
	}
	var reason term.Atom
	if t.answerSize != 0 && m.abstractAll(values, t.answerSize) { // SWI-Prolog too allows one more than was written
		reason = "radial_restraint"
	}
	if t.answers != 0 && int(s.count) >= t.answers-1 && !m.hasAnswer(s, values) {
		reason = "answer_count_restraint"
		for i := range values {
			values[i] = m.newVar()
		}
		if g := m.generators.Last(); g.owner == addressOf(s) { // all that runs above it works for s, which needs no more
			m.dropAlternatives(g.choice)
		}
		m.pushChoice(&settling, nil).a = addressOf(s)
	}
	if reason == "" {
		return m.proceed()
	} else if m.forbidden&Truncation != 0 {
		panic(raised{
			formal:  resourceError(reason),
			message: syntax.Format(m.goalOf(s)) + " has answers beyond the limit in its table declaration: raise that, or remove it",
			final:   true,
		})
	}
	m.e, m.b0 = 0, m.b
	m.pushAnswerFrame(s, values)
	return m.libraryPred(functor(m.atoms.word(reason), 0)).entry
}

func (m *Machine) hasAnswer(s *subgoal, values []word) bool {
	goals := m.goalsOn(nil, values...)
	row := make([]word, len(values))
	for i, w := range values {
		row[i] = m.intern(w)
	}
	if goals != atomNil {
		row[0] = m.storeStruct([]word{constrainedFunctor, row[0], m.intern(goals)})
	}
	m.unnumber()
	i, _ := m.findAnswer(s, row)
	return i >= 0
}
