package sample

import (
	"math/rand/v2"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/internal/explore"
	"github.com/pleat/pleat/internal/terms"
)

const (
	maxWalk = 300
	// stale is how many steps in a row may find nothing new before the walks are given up.
	stale = 200
	// stateWork bounds the work for each state that is wanted.
	stateWork = 400
)

type sampler struct {
	system *explore.System
	random *rand.Rand
	picker *picker
	seen   map[string]*visit
	forms  map[string]bool // of the states, without their numbers
	states []State
	key    []byte

	// The size in hand ends at so many states, or so much work.
	size, quota, end int
	visits           []*visit
	orbits           map[string]*visit // nil once states of one orbit are wanted too
}

// A visit is a state that has been kept.
type visit struct {
	state    term.Term
	expanded bool
	moves    []explore.Move
}

func (s *sampler) wanted() bool { return len(s.states) < s.quota && s.system.Work() < s.end }

// add keeps a state if it is new and there is room, and returns its visit or nil.
func (s *sampler) add(state term.Term) *visit {
	if state == nil {
		return nil
	}
	s.system.Charge(1 + term.Size(state)/8)
	s.key = term.AppendKey(s.key[:0], state)
	v := s.seen[string(s.key)]
	if v != nil || len(s.states) >= s.quota || s.system.Doubt != "" && terms.Contains(state, terms.Opaque) {
		return v
	}
	v = &visit{state: state}
	if s.orbits != nil {
		orbit := s.system.Orbit(state)
		if earlier := s.orbits[orbit]; earlier != nil {
			return earlier
		} else if orbit != "" {
			s.orbits[orbit] = v
		}
	}
	s.seen[string(s.key)] = v
	s.key = explore.AppendForm(s.key[:0], state)
	if !s.forms[string(s.key)] {
		s.forms[string(s.key)] = true
	}
	s.states, s.visits = append(s.states, State{state, s.size}), append(s.visits, v)
	return v
}

func (s *sampler) novel(m explore.Move) bool {
	s.key = explore.AppendForm(s.key[:0], m.State)
	return !s.forms[string(s.key)]
}

func (s *sampler) expand(v *visit) (err error) {
	if v.expanded {
		return nil
	}
	v.expanded = true
	v.moves, err = s.system.Successors(explore.Move{State: v.state})
	for _, m := range v.moves {
		s.system.Fired[m.Clause] = true
	}
	return err
}

// sample adds up to so many states that are reached from g.
func (s *sampler) sample(g explore.Generation, quota int) error {
	first := len(s.states)
	s.orbits = map[string]*visit{}
	s.visits, s.quota, s.end = nil, first+max(quota/8, 1), s.system.Work()+quota*stateWork
	for round := range zoneStarts {
		for _, i := range s.random.Perm(len(g.States)) {
			if (round == 0 || !term.Ground(g.States[i])) && s.wanted() {
				s.add(s.picker.initial(s.system, g.Start(i), round))
			}
		}
	}
	s.quota = first + max(quota/4, 1)
	next, err := s.spread(0)
	s.quota = first + quota
	for idle := 0; err == nil && idle < stale && s.wanted(); {
		before := len(s.states)
		start := s.add(s.picker.initial(s.system, g.Start(s.random.IntN(len(g.States))), s.random.IntN(zoneStarts+idle/16)))
		if len(s.visits) > 0 && s.random.IntN(3) == 0 {
			start = s.visits[s.random.IntN(len(s.visits))]
		}
		var steps int
		steps, err = s.walk(start, 1+s.random.IntN(min(maxWalk, quota/8+1)))
		idle += steps + 1
		if len(s.states) > before+steps/8 {
			idle = 0
		}
	}
	if err == nil { // the walks have met most of the states, so the rest are near
		_, err = s.spread(max(next-1, 0))
	}
	if err == nil && len(s.orbits) > 0 {
		s.orbits = nil
		_, err = s.spread(0)
	}
	return err
}

// spread searches breadth first, from the visit at next on, and returns how far it got.
func (s *sampler) spread(next int) (int, error) {
	for ; next < len(s.visits) && s.wanted(); next++ {
		v := s.visits[next]
		if err := s.expand(v); err != nil {
			return next, err
		}
		for _, m := range v.moves {
			s.add(s.picker.point(s.system, m, v.state))
		}
	}
	return next, nil
}

// walk takes up to so many random steps, and returns how many.
func (s *sampler) walk(v *visit, length int) (steps int, err error) {
	// Some walks favour a clause, or the moves that come first or last. That lets a counter
	// climb, and one process run ahead of the others.
	favoured, leaning, delayed := s.random.IntN(2*len(s.system.Fired)+1), s.random.IntN(4), false
	for ; v != nil && steps < length && s.wanted(); steps++ {
		if err := s.expand(v); len(v.moves) == 0 || err != nil {
			return steps, err
		}
		next, other := v.moves[s.random.IntN(len(v.moves))], v.moves[s.random.IntN(len(v.moves))]
		switch {
		case other.Clause == favoured, delayed && !term.Ground(next.State):
			next, other = other, next
		case leaning < 2 && s.random.IntN(2) == 0:
			next = v.moves[leaning*(len(v.moves)-1)]
		}
		if i := slices.IndexFunc(v.moves, s.novel); i >= 0 && !s.novel(next) && s.random.IntN(2) == 0 {
			next = v.moves[i]
		}
		if term.Ground(other.State) { // it costs next to nothing
			s.add(other.State)
		}
		v, delayed = s.add(s.picker.point(s.system, next, v.state)), !term.Ground(next.State)
	}
	return steps, nil
}
