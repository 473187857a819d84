package pdr

import (
	"slices"

	"github.com/pleat/pleat/internal/search/numeric/internal/cube"
	"github.com/pleat/pleat/internal/search/numeric/internal/step"
)

// interpolate replaces the inequalities of a blocked cube by fewer sums of them. It starts with
// none, and adds one for each way in which a rule leads into what it has so far.
func (s *Search) interpolate(b *blocked) error {
	c := slices.DeleteFunc(slices.Clone(b.cube), func(l *cube.Literal) bool { return !l.IsChoice() && l.IsInequality() })
	if len(c)+2 > len(b.cube) {
		return nil
	}
	for i := 0; i < len(b.pred.Steps); {
		st := b.pred.Steps[i]
		a, err := st.Ask(s.meter, step.Question{Cube: c, Level: b.level - 1, Inductive: true})
		if err != nil {
			return err
		}
		if !a.Possible {
			i++
			continue
		}
		sum, err := st.Interpolate(s.meter, b.cube, b.supports[i])
		if sum == nil || sum.Holds(a.Head) || len(c) == len(b.cube) {
			return err
		}
		c = append(c, sum)
	}
	if b.pred.Cube(c...).Implies(b.cube) {
		return nil
	}
	_, err := s.try(b, c)
	return err
}
