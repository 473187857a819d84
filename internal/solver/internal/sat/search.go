package sat

import (
	"math/bits"
	"slices"
)

// restartUnit is the number of conflicts that a term of Luby's sequence stands for.
const restartUnit = 100

// Assume starts a query.
func (s *Solver) Assume(assumptions []Lit) {
	s.startQuery()
	s.Restart()
	s.assumptions = append(s.assumptions[:0], assumptions...)
	s.restarts, s.restartAt = 1, s.conflicts+restartUnit
}

// Search goes on from the present assignment until every clause that matters is satisfied
// and the theory agrees, or until the assumptions are refuted.
func (s *Solver) Search() (satisfied bool, err error) {
	s.core = s.core[:0]
	for !s.refuted {
		work := s.work
		s.work = 0
		if err := s.meter.Spend(work); err != nil {
			return false, err
		}
		conflict, c := s.deduce()
		if conflict == nil {
			if conflict, err = s.theory.Check(); err != nil {
				return false, err
			}
		}
		switch {
		case conflict != nil:
			if !s.resolve(conflict, c) {
				return false, nil
			}
		case s.propagated < len(s.trail):
		case len(s.levels) == 0:
			if !s.placeAssumptions() {
				return false, nil
			}
		case s.conflicts >= s.restartAt:
			s.restart()
		case !s.decide():
			return true, nil
		}
	}
	return false, nil
}

// Core returns the assumptions that the last search refuted. It is not to be changed.
func (s *Solver) Core() []Lit { return s.core }

// deduce propagates by the clauses and the theory. It returns a false clause if it meets one,
// and where that is kept.
func (s *Solver) deduce() (conflict []Lit, c clauseRef) {
	for {
		if c := s.propagate(); c != 0 {
			return s.clause(c), c
		}
		for len(s.overdue) > 0 {
			l := s.overdue[len(s.overdue)-1]
			s.overdue = s.overdue[:len(s.overdue)-1]
			if conflict := s.theory.Assign(l); conflict != nil {
				return conflict, implied
			}
		}
		for s.told < s.propagated {
			l := s.trail[s.told]
			s.told++
			if !s.literals[l].told || s.vars[l.Var()].reason == implied {
				continue
			}
			s.work += 60
			if conflict := s.theory.Assign(l); conflict != nil {
				return conflict, implied
			}
		}
		if s.propagated == len(s.trail) {
			return nil, implied
		}
	}
}

// placeAssumptions opens level 1, and reports whether it met no conflict. Each assumption
// is propagated before the next, so that a core prefers the earlier ones.
func (s *Solver) placeAssumptions() bool {
	s.tidy()
	s.unmet()
	s.push()
	for _, l := range s.assumptions {
		if s.isFalse(l) {
			s.findCore([]Lit{l})
			s.core = append(s.core, l)
			return false
		}
		if s.IsOpen(l) {
			s.assign(l, decided)
		}
		s.markRelevant(l)
		if conflict, c := s.deduce(); conflict != nil {
			return s.resolve(conflict, c)
		}
	}
	return true
}

func (s *Solver) restart() {
	s.restarts++
	s.restartAt = s.conflicts + restartUnit*luby(s.restarts)
	if s.learned > s.learnedLimit {
		s.Restart()
	}
	s.backtrack(1)
}

// luby returns term i of 1, 1, 2, 1, 1, 2, 4, ..., counting from 1.
func luby(i int) int {
	for i&(i+1) != 0 {
		i -= 1<<(bits.Len(uint(i))-1) - 1
	}
	return (i + 1) / 2
}

// decide opens a level, unless nothing that matters is left.
func (s *Solver) decide() bool {
	l, found := s.mostActive()
	if !found {
		among := s.unmet()
		if among == nil {
			return false
		}
		l = s.choose(among)
	}
	s.Decide(l)
	return true
}

// resolve learns from a false clause and backjumps. It reports false if the clause
// follows from the assumptions alone.
func (s *Solver) resolve(conflict []Lit, c clauseRef) bool {
	s.conflicts++
	top := 0
	for _, l := range conflict {
		top = max(top, int(s.vars[l.Var()].level))
	}
	s.conflict = append(s.conflict[:0], conflict...)
	switch top {
	case 0:
		s.refute(s.proof.stepOf(s, s.conflict, c))
		return false
	case 1:
		s.findCore(s.conflict)
		if s.proof != nil && len(s.assumptions) == 1 { // a later proof can go on from here
			learned := s.assumptions[0].Not()
			step := s.derive([]Lit{learned}, s.proof.stepOf(s, s.conflict, c))
			s.Restart()
			s.assignUnit(learned, step)
		}
		return false
	}
	s.backtrack(top)
	s.touch(c)
	learned := s.analyze()
	step := s.derive(learned, s.proof.stepOf(s, s.conflict, c))
	s.increment /= decay
	if len(learned) == 1 {
		s.Restart()
		s.assignUnit(learned[0], step)
		return true
	}
	// The second watch must be the last literal to lose its value.
	slices.SortFunc(learned[1:], func(a, b Lit) int { return int(s.vars[b.Var()].position - s.vars[a.Var()].position) })
	glue := 1
	for i, l := range learned[1:] {
		if s.vars[l.Var()].level != s.vars[learned[i].Var()].level {
			glue++
		}
	}
	s.backtrack(int(s.vars[learned[1].Var()].level))
	s.assign(learned[0], s.attach(learned, glue, step))
	return true
}
