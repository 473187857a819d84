package tupling

import (
	"slices"

	"github.com/pleat/pleat/internal/search/internal/flow"
)

// maxAlike is how many atoms of one predicate a goal may gather.
const maxAlike = 3

// pilesUp reports whether atom i should be dropped from its part, because too many
// of the later atoms there have its predicate. A pass that compares each element with one number leaves an
// atom behind at every step, and would never fold. It is asked only of a part that has
// more atoms than its goal, so a chain of calls that a clause spells out is kept whole.
func (s *unfolding) pilesUp(atoms []flow.Atom, i int, later []int) bool {
	alike := 0
	for _, j := range later {
		if atoms[j].Pred == atoms[i].Pred {
			alike++
		}
	}
	return alike >= maxAlike && slices.ContainsFunc(s.goal.atoms, func(a flow.Atom) bool { return a.Pred == atoms[i].Pred })
}
