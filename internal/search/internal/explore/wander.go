package explore

import (
	"math/rand/v2"

	"github.com/pleat/pleat/engine/term"
)

const (
	wanderWork = 200_000
	walkLength = 200
	// pursuitWork goes to a size in which a walk has met a bad state.
	pursuitWork = 40_000_000
)

// wander passes visit the states along some seeded random walks. Breadth-first
// search of a large size stays near its initial states, and patterns learned from
// those alone would mostly be false.
func (s *Search) wander(l *level, visit func(term.Term)) error {
	random, seen := rand.New(rand.NewPCG(1, uint64(l.size))), set{}
	for end := s.system.Work() + wanderWork; s.system.Work() < end; {
		state := l.States[random.IntN(len(l.States))]
		for step := 0; step < walkLength && s.system.Work() < end; step++ {
			bad, err := s.system.Bad(state)
			if bad {
				return s.advance(l, pursuitWork, func(term.Term) {})
			}
			if err != nil {
				return err
			}
			moves, err := s.system.Moves(state)
			if err != nil {
				return err
			}
			if len(moves) == 0 {
				break
			}
			for _, m := range moves {
				s.system.Fired[m.Clause] = true
				if seen.isNew(m) {
					visit(m.State)
				}
			}
			state = moves[random.IntN(len(moves))].State
		}
	}
	return nil
}
