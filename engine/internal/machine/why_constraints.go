package machine

import (
	"encoding/binary"

	"github.com/pleat/pleat/engine/internal/why"
	"github.com/pleat/pleat/engine/term"
)

// In a proof, a goal whose variables have constraints is '$why_where'(Goal, Constraints).
const whereName term.Atom = "$why_where"

// Each goal needs a projection of its own, so a long proof would take quadratic time.
const (
	maxProjecting = 2_000_000_000 // steps, for one query
	goalSteps     = 20_000        // at least, for one goal
)

// constraintsShown returns the list of the constraints on a goal, until those have cost too much.
func (m *Machine) constraintsShown(goal word) word {
	j := m.journal
	if !m.constrained || m.current().unbound == 0 || j.projecting > maxProjecting {
		return atomNil
	}
	meter := m.constraints.store.Meter
	before := meter.Steps()
	goals := m.readable(m.goalsOn(nil, goal))
	j.projecting += int64(goalSteps + meter.Steps() - before)
	return goals
}

func (m *Machine) where(goal word) word {
	if goals := m.constraintsShown(goal); goals != atomNil {
		return m.newTerm(m.atoms.word(whereName), goal, goals)
	}
	return goal
}

// stepAbout returns a step for a frozen goal, which may have constraints.
func (e *explainer) stepAbout(kind why.Kind, goal word) *why.Step {
	s := &why.Step{Kind: kind, Goal: e.m.thaw(goal, e.terms)}
	if pair, ok := term.As(s.Goal, whereName, 2); ok {
		s.Goal = pair.Arg(0)
		s.Constraints, _ = term.Items(pair.Arg(1))
	}
	return s
}

// A rowKey names a tabled answer, wherever it is moved to. With constraints, the goal that a call
// returns does not tell which answer it came from.
type rowKey struct {
	subgoal *subgoal
	row     string
}

func keyOfRow(s *subgoal, row []word) rowKey {
	var key []byte
	for _, w := range row {
		key = binary.LittleEndian.AppendUint64(key, uint64(w))
	}
	return rowKey{s, string(key)}
}

// noteRow follows the addition of m.row to a subgoal, in a constrained query.
func (m *Machine) noteRow(s *subgoal) {
	m.chargeNotes(noteCost)
	m.journal.rows[keyOfRow(s, m.row)] = m.journal.derived
}

// noteDelivery is called when a constrained query has been given an answer.
func (j *journal) noteDelivery(s *subgoal, row []word) { j.delivered = j.rows[keyOfRow(s, row)] }

// instanceUsed returns the number of a derived answer, or if a goal is only an instance of that, of a step from it.
func (m *Machine) instanceUsed(derived int, goal word, s *subgoalNote) int {
	j, frozen := m.journal, m.freeze(goal)
	if a := j.answers[derived]; a.goal == frozen || a.proof == 0 {
		return derived
	}
	id, goal := m.noteAnswer(frozen, s), m.where(goal)
	parts := m.newTerm(atomCons, m.newTerm(m.atoms.word("answer"), smallOf(derived)), atomNil)
	j.answers[id].key, j.answers[id].proof = m.freeze(goal), m.freeze(m.newTerm(m.atoms.word("entailed"), goal, parts))
	return id
}
