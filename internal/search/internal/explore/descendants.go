package explore

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// Descendants returns the given states and those nearest to them, about limit
// in all. It returns none if one of them is bad.
func (s *System) Descendants(from []term.Term, limit int) ([]term.Term, error) {
	seen := set{}
	states := slices.DeleteFunc(slices.Clone(from), func(t term.Term) bool { return !seen.isNew(Move{State: t}) })
	for i := 0; i < len(states); i++ {
		if bad, err := s.Bad(states[i]); bad || err != nil {
			return nil, err
		}
		if len(states) >= limit {
			continue
		}
		moves, err := s.Moves(states[i])
		if err != nil {
			return nil, err
		}
		for _, m := range moves {
			if seen.isNew(m) {
				states = append(states, m.State)
			}
		}
	}
	return states, nil
}
