package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/internal/why"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// An Inquiry is a query that can be explained. Its explanations share their steps.
type Inquiry struct {
	journal  *journal
	root     *tryNote
	terms    map[word]term.Term
	proved   map[word]*why.Step
	answers  map[answerKey]*why.Step // by version and goal
	failed   map[*callNote]*why.Step
	residual map[*answerNote]bool
	clauses  map[string]bool
}

// Inquire has the interpreter run the query that Start has just set up. Unless
// [Program.Record] is set, the notes are its own, and last until the machine is released.
func (m *Machine) Inquire() (q *Inquiry, err error) {
	if m.journal == nil {
		m.journal = m.startJournal()
	}
	err = m.protect(func() {
		m.start = m.libraryPred(m.atoms.functor(term.Functor{Name: "$why_query", Arity: 2})).entry
		q = &Inquiry{
			journal: m.journal, terms: map[word]term.Term{}, proved: map[word]*why.Step{}, answers: map[answerKey]*why.Step{},
			failed: map[*callNote]*why.Step{}, residual: map[*answerNote]bool{}, clauses: map[string]bool{},
		}
		m.inquiry, m.journal.projecting = q, 0
		q.root, m.x[1] = m.noteTry(syntax.Pos{}, newRoom())
	})
	return q, err
}

// Locate gives an exception the position of the clause that was being
// interpreted. q may be nil.
func (q *Inquiry) Locate(err error) error {
	if thrown, ok := err.(*Thrown); ok && q != nil && thrown.Pos.Line == 0 {
		thrown.Pos = q.journal.at
	}
	return err
}

// Explain returns the proof of the inquiry's latest answer, or if it has had
// none the calls that failed.
func (m *Machine) Explain(q *Inquiry) (steps []*why.Step, err error) {
	m.journal = q.journal
	err = m.protect(func() {
		m.decide()
		e, top := explainer{Inquiry: q, m: m}, &why.Step{}
		if q.root.proof != 0 {
			top.Steps = e.proofs(q.root.proof)
		} else {
			top.Steps = e.failures(q.root)
		}
		for len(e.todo) > 0 {
			m.poll()
			fill := e.todo[0]
			e.todo = e.todo[1:]
			fill()
		}
		steps = top.Steps
	})
	return steps, err
}

// An explainer turns notes into steps. The reasons for a failure can be deep or
// circular, so they are filled in later, from a queue.
type explainer struct {
	*Inquiry
	m    *Machine
	todo []func()
}

func (e *explainer) proofs(list word) (steps []*why.Step) {
	for _, w := range e.m.listArg(list) {
		steps = append(steps, e.proof(w))
	}
	return steps
}

func (e *explainer) proof(root word) *why.Step {
	postOrder(root, func(w word) bool { return e.proved[w] != nil }, e.parts, func(w word) {
		e.m.step(0)
		e.m.chargeNotes(noteCost)
		e.proved[w] = e.step(w)
	})
	return e.proved[root]
}

// parts returns the frozen steps that a frozen step rests on.
func (e *explainer) parts(w word) []word {
	switch e.m.atoms.text(w.principal()) {
	case "step", "builtin", "combined", "entailed":
		return e.m.listArg(w.arg(len(w.args()) - 1))
	case "answer":
		if proof := e.journal.answers[w.arg(0).int()].proof; proof != 0 {
			return []word{proof}
		}
	}
	return nil
}

// step converts a frozen step whose parts have been converted.
func (e *explainer) step(w word) *why.Step {
	name := e.m.atoms.text(w.principal())
	if name == "answer" {
		return e.answer(e.journal.answers[w.arg(0).int()])
	}
	s := e.stepAbout(why.Builtin, w.arg(0))
	for _, part := range e.parts(w) {
		s.Steps = append(s.Steps, e.proved[part])
	}
	switch name {
	case "step":
		s.Kind, s.Pos = why.Clause, e.m.positionIn(w.arg(1))
	case "combined":
		s.Kind = why.Combined
	case "entailed":
		s.Kind = why.Entailed
	case "doubtful":
		s.Kind = why.Undefined
	case "not":
		if scope := e.journal.tries[w.arg(1).int()]; scope != nil {
			s.Kind = why.Negation
			e.todo = append(e.todo, func() { s.Steps = e.failures(scope) })
		}
	case "tnot":
		if subgoal := e.journal.subgoals[w.arg(1).int()]; subgoal == nil || subgoal.first != nil && subgoal.first.undefined {
			s.Kind = why.Undefined
		} else {
			s.Kind, s.Steps = why.Negation, []*why.Step{e.failure(subgoal.call)}
		}
	}
	return s
}

// answer keeps the first proof of each tabled goal. Two subgoals can have the
// same answer, one by way of the other, and that would look like a circle.
func (e *explainer) answer(a *answerNote) *why.Step {
	if a.proof == 0 {
		return e.stepAbout(why.Undefined, a.key)
	}
	key := answerKey{a.version, a.key}
	if s := e.proved[a.proof]; e.answers[key] == nil || s.Kind == why.Combined {
		e.answers[key] = s
	}
	return e.answers[key]
}

// maxReasons is the number of failed calls that are given for one clause.
const maxReasons = 5

// failures returns the calls of a body that had no answer.
func (e *explainer) failures(t *tryNote) (steps []*why.Step) {
	// A delayed negation is not to blame if what came after it failed anyway.
	toBlame := func(p premise) bool { return p.isFalse() && (!p.negative || p.answer.denied) }
	mayHold := func(exit word) bool { return !slices.ContainsFunc(e.m.premises(exit), toBlame) }
	more := t.overflow
	for _, c := range t.calls {
		if c.exited || slices.ContainsFunc(c.unsure, mayHold) || slices.ContainsFunc(steps, c.isShownBy) {
			continue
		}
		if len(steps) == maxReasons {
			more = true
			break
		}
		steps = append(steps, e.failure(c))
	}
	if more {
		steps = append(steps, &why.Step{Kind: why.Omitted})
	}
	return steps
}

func (c *callNote) isShownBy(s *why.Step) bool {
	return term.Equal(s.Goal, c.goal) && slices.EqualFunc(s.Constraints, c.constraints, term.Equal)
}

func (e *explainer) failure(c *callNote) *why.Step {
	subgoal := e.journal.subgoals[e.journal.current[c.key]]
	if c.kind == "tabled" && subgoal != nil && (subgoal.first == nil || subgoal.table.moded == nil) {
		c, subgoal = subgoal.call, nil
	}
	if s := e.failed[c]; s != nil {
		return s
	}
	s := &why.Step{Kind: why.Failed, Goal: c.goal, Constraints: c.constraints}
	e.failed[c] = s
	switch {
	case c.kind == "tnot" && subgoal != nil && subgoal.first != nil && subgoal.first.proof != 0:
		s.Kind = why.Contradicted
		e.todo = append(e.todo, func() { e.proof(subgoal.first.proof); s.Steps = []*why.Step{e.answer(subgoal.first)} })
	case c.kind == "negation" && len(c.tries) > 0 && c.tries[0].proof != 0:
		s.Kind = why.Contradicted
		e.todo = append(e.todo, func() { s.Steps = e.proofs(c.tries[0].proof) })
	case c.kind == "tabled" && subgoal != nil:
		s.Kind = why.Superseded
	case c.kind == "tabled" || c.kind == "clauses":
		for _, t := range c.tries {
			tried := &why.Step{Kind: why.Tried, Pos: t.pos}
			s.Steps = append(s.Steps, tried)
			if t.cut {
				tried.Kind = why.Committed
			}
			e.todo = append(e.todo, func() { tried.Steps = e.failures(t) })
		}
	default:
		s.Kind = why.False
	}
	return s
}
