// Package sat is a conflict-driven clause-learning search that consults a theory.
//
// It differs from the textbook's in what it decides. Each input clause has an owner,
// and matters only once that is relevant. [True] and the assumptions are relevant, and
// so is one true literal of each clause that matters (relevance.go). The search ends
// when each of those clauses has one, which may leave most variables without a value.
// So a query pays nothing for the clauses and atoms of earlier ones, and the theory is
// asked only about what the answer rests on. Variables that have been in a conflict
// since the query began are decided first, by activity (order.go), so that a hard query
// gets the usual search.
//
// All assumptions share level 1. Clauses are added at level 0.
package sat

import (
	"slices"

	"github.com/pleat/pleat/internal/budget"
)

// A Lit is a variable or its negation.
type Lit int32

// The constants.
const (
	True Lit = iota
	False
)

// Not returns the negation of l.
func (l Lit) Not() Lit { return l ^ 1 }

// Var returns the number of l's variable. They count from 0.
func (l Lit) Var() int { return int(l >> 1) }

// Negated reports whether l is the negation of its variable.
func (l Lit) Negated() bool { return l&1 == 1 }

// Positive returns l without its negation.
func (l Lit) Positive() Lit { return l &^ 1 }

// A Theory knows what some literals mean. A conflict is a valid clause whose literals
// are all false. It is read before the theory's next call.
type Theory interface {
	// Assign takes a literal of which the theory has asked to be told, and which it did
	// not imply itself. It may call [Solver.Imply].
	Assign(l Lit) (conflict []Lit)
	// Check does the costly part, when nothing is left to propagate.
	Check() (conflict []Lit, err error)
	// Explain appends the other literals of a valid clause that made it imply l.
	Explain(l Lit, clause []Lit) []Lit
	// Suits reports whether making l true would cost the theory no work.
	Suits(l Lit) bool
	// Push opens a level, and Pop goes back to the end of one.
	Push()
	Pop(level int)
}

// A Solver holds clauses, and an assignment that stays until it is next changed.
type Solver struct {
	theory Theory
	meter  *budget.Meter
	work   int // steps that the meter has yet to hear of

	values   []int8 // by literal: 1 true, -1 false
	literals []literal
	vars     []variable
	store
	order
	relevance
	analysis
	proof *proof // nil unless one is wanted

	trail       []Lit
	levels      []level
	propagated  int   // how much of the trail the clauses have seen
	told        int   // and the theory
	overdue     []Lit // true at level 0 since before the theory asked about them
	assumptions []Lit
	core        []Lit
	refuted     bool // with no assumption

	conflicts, restartAt, restarts int
}

type literal struct {
	watches  []watch
	owned    int32 // the last of its requirements, or 0
	told     bool
	relevant bool
}

type variable struct {
	level, position int32
	reason          clauseRef
	place           int32 // in the heap, from 1
	activity        float64
	query           int32 // the last in which it was in a conflict
	negated         bool  // its last value
	mark            mark
}

// A level says how far each stack had come when it was opened.
type level struct{ trail, relevant, agenda, met int32 }

// Reset leaves s with no clauses, and keeps its memory. It must be called before s is first
// used. If s is proving, it keeps what [Solver.Refutation] needs.
func (s *Solver) Reset(m *budget.Meter, theory Theory, proving bool) {
	*s = Solver{
		theory: theory, meter: m, values: s.values[:0], literals: s.literals[:0], vars: s.vars[:0],
		store:     store{arena: append(s.arena[:0], 0), spare: s.spare, learnedLimit: firstLearnedLimit, adding: s.adding},
		order:     order{heap: s.heap[:0], increment: 1, query: 1},
		relevance: relevance{required: append(s.required[:0], 0), relevant: s.relevant[:0], agenda: s.agenda[:0]},
		analysis:  s.analysis, trail: s.trail[:0], levels: s.levels[:0],
	}
	if proving {
		s.proof = newProof()
	}
	s.assign(s.NewVar(), decided)
	s.markRelevant(True)
}

// Within makes m the meter.
func (s *Solver) Within(m *budget.Meter) { s.meter = m }

// NewVar returns a new variable.
func (s *Solver) NewVar() Lit {
	s.values = append(s.values, 0, 0)
	s.literals = slices.Grow(s.literals, 2)[:len(s.values)]
	for l := len(s.values) - 2; l < len(s.values); l++ {
		s.literals[l] = literal{watches: s.literals[l].watches[:0]}
	}
	s.vars = append(s.vars, variable{negated: true})
	return Lit(len(s.values) - 2)
}

// IsTrue reports whether l is assigned true.
func (s *Solver) IsTrue(l Lit) bool { return s.values[l] > 0 }

// IsOpen reports whether l has no value.
func (s *Solver) IsOpen(l Lit) bool { return s.values[l] == 0 }

// IsSettled reports whether l is true for good.
func (s *Solver) IsSettled(l Lit) bool { return s.values[l] > 0 && s.vars[l.Var()].level == 0 }

// IsProving reports whether a proof is wanted.
func (s *Solver) IsProving() bool { return s.proof != nil }

// Tell asks that the theory be told whenever l is true. If it is now, the search restarts.
func (s *Solver) Tell(l Lit) {
	if s.literals[l].told {
		return
	}
	s.literals[l].told = true
	if s.IsTrue(l) {
		s.Restart()
	}
	if s.IsTrue(l) && int(s.vars[l.Var()].position) < s.told {
		s.overdue = append(s.overdue, l)
	}
}

// IsTold reports whether the theory has asked about l.
func (s *Solver) IsTold(l Lit) bool { return s.literals[l].told }

// Imply makes an open literal true on the theory's word.
func (s *Solver) Imply(l Lit) { s.assign(l, implied) }

func (s *Solver) assign(l Lit, reason clauseRef) {
	s.values[l], s.values[l.Not()] = 1, -1
	v := &s.vars[l.Var()]
	v.level, v.position, v.reason = int32(len(s.levels)), int32(len(s.trail)), reason
	s.trail = append(s.trail, l)
}

// Decide opens a level on which an open literal is true. The assumptions must be in place.
func (s *Solver) Decide(l Lit) {
	s.push()
	s.assign(l, decided)
}

func (s *Solver) push() {
	s.levels = append(s.levels, level{int32(len(s.trail)), int32(len(s.relevant)), int32(len(s.agenda)), int32(s.met)})
	s.theory.Push()
}

// Restart goes back to level 0.
func (s *Solver) Restart() { s.backtrack(0) }

func (s *Solver) backtrack(to int) {
	if len(s.levels) <= to {
		return
	}
	at := s.levels[to]
	for _, l := range s.trail[at.trail:] {
		s.values[l], s.values[l.Not()] = 0, 0
		v := &s.vars[l.Var()]
		v.negated = l.Negated()
		if v.query == s.query && v.place == 0 {
			s.enqueue(int32(l.Var()))
		}
	}
	for _, l := range s.relevant[at.relevant:] {
		s.literals[l].relevant = false
	}
	s.trail, s.levels = s.trail[:at.trail], s.levels[:to]
	s.relevant, s.agenda, s.met = s.relevant[:at.relevant], s.agenda[:at.agenda], int(at.met)
	s.propagated, s.told = min(s.propagated, len(s.trail)), min(s.told, len(s.trail))
	s.theory.Pop(to)
}
