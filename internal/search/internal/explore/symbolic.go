package explore

import (
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/internal/flow"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A system with given literals is run by a solver alone. Where a step leaves a number
// free, as a delay is, its target keeps a variable, and stands for a zone of states.

const (
	goalSteps = 200_000
	// numericDepth is for a recursion on numbers, which the size of a state does not bound.
	numericDepth = 5000
)

// solve calls found at each solution of some literals about the states that from stands
// for, until it returns true. If it must start again to go deeper, it first calls restart.
func (s *System) solve(from Move, literals []term.Term, symbolic bool, restart func(), found func() bool) (solved bool, err error) {
	if len(from.Zone.Integers) > 0 {
		literals = append(from.Zone.Literals(), literals...)
	}
	v, goal := &s.symbolic, s.goal[:0]
	for _, literal := range literals {
		goal = append(goal, program.Atom{Pred: s.program.Source.Of(literal), Term: literal})
	}
	s.goal, v.Symbolic = goal, symbolic
	search := func(depth int) bool {
		v.Reset(terms.Span(literals), goalSteps)
		return v.Search(goal, depth, found)
	}
	depth := 4*term.Size(from.State) + 64
	if solved = search(depth); !solved && v.Cut() && v.Err() == nil && !s.endlessStep {
		restart()
		if solved = search(depth + numericDepth); !solved && (v.Cut() || v.Err() != nil) {
			restart()
			s.endlessStep, solved = true, search(depth)
		}
	}
	if v.Err() != nil && !errors.Is(v.Err(), eval.ErrUnbounded) {
		return false, v.Err()
	}
	if !solved && (v.Cut() || v.Err() != nil) {
		s.doubt("the search of a single state does not always end")
	}
	return solved, nil
}

// stepAtom returns the atom for a move from a state, by a clause that is a variable.
func (s *System) stepAtom(state, action, next, clause term.Term) term.Term {
	if s.names.Trans.Arity == 2 {
		return term.New(step, state, next, clause)
	}
	return term.New(step, state, action, next, clause)
}

// Successors is [System.Moves] for the states that a move leads to, which may be a zone.
// In a system with given literals, the moves have no actions.
func (s *System) Successors(from Move) (moves []Move, err error) {
	if s.definite {
		return s.Moves(from.State)
	}
	if moves, ok := s.movesInProlog(from); ok {
		return moves, s.meter.Err()
	}
	v, first := &s.symbolic, term.Var(len(from.Zone.Integers))
	next, clause, action := first, first+1, first+2
	_, err = s.solve(from, []term.Term{s.stepAtom(from.State, action, next, clause)}, true, func() { moves = nil }, func() bool {
		m, ok := s.target(v, next, s.names.Trans)
		if ok {
			m.Clause = int(v.Walk(clause).(term.Int))
			moves = append(moves, m)
		}
		if len(moves) == maxAnswers {
			s.doubt("a state has %d transitions or more, and only those were followed", maxAnswers)
		}
		return len(moves) == maxAnswers || !v.Spend(term.Size(m.State)/2)
	})
	return moves, err
}

// target returns the states that an answer of p has for a variable, unless there is none.
func (s *System) target(v *eval.Solver, x term.Var, p term.Functor) (m Move, ok bool) {
	if m.State, m.Zone, ok = v.Zone(x); !ok {
		return Move{State: term.Nil}, false
	}
	if tooLarge(m.State) {
		s.doubt("%s gives a state of over %d symbols", syntax.Format(p.Indicator()), flow.MaxSymbols)
		return Move{State: term.Nil}, false
	}
	numbers := len(m.Zone.Integers)
	if numbers == 0 {
		m.State = s.state(m.State, p)
	} else if term.Span(m.State) > numbers {
		s.state(m.State, p)
		m.State = term.Map(m.State, func(x term.Var) term.Term {
			if int(x) < numbers {
				return x
			}
			return terms.Opaque
		})
	}
	return m, true
}

// breach returns the literals by which a state breaks the property.
func (s *System) breach(state term.Term) (literals []term.Term) {
	if p := s.names.If; p.Name != "" {
		literals = append(literals, term.New(p.Name, state))
	}
	if p := s.names.Then; p.Name != "" {
		literals = append(literals, transform.Negate(term.New(p.Name, state)))
	}
	return literals
}

// breaks is [System.Bad] for some of the states that a move leads to.
func (s *System) breaks(m Move) (bool, error) {
	if s.definite {
		return s.Bad(m.State)
	}
	if bad, ok := s.breaksInProlog(m); ok {
		return bad, s.meter.Err()
	}
	return s.solve(m, s.breach(m.State), true, func() {}, func() bool { return true })
}

// concrete picks a run through some zones, from a bad state in the last backwards. Every
// state of a zone is reached from the zone before it, so no choice is a dead end.
func (s *System) concrete(zones []Move) ([]Move, error) {
	run, v := make([]Move, len(zones)), &s.symbolic
	for i, zone := range slices.Backward(zones) {
		action, clause := term.Var(len(zone.Zone.Integers)), term.Var(len(zone.Zone.Integers)+1)
		literals := s.breach(zone.State)
		if i+1 < len(run) {
			literals = []term.Term{s.stepAtom(zone.State, action, run[i+1].State, clause)}
		}
		solved, err := s.solve(zone, literals, false, func() {}, func() bool { return true })
		if err != nil {
			return nil, err
		}
		if !solved {
			return nil, eval.ErrUnbounded
		}
		run[i].State = v.Apply(zone.State)
		if i+1 == len(run) {
			continue
		}
		run[i+1].Clause = int(v.Walk(clause).(term.Int))
		if s.names.Trans.Arity == 3 {
			run[i+1].Action = terms.Ground(v.Apply(action))
		}
	}
	return run, nil
}
