package guess

import (
	"slices"

	"github.com/pleat/pleat/internal/search/numeric/internal/cube"
	"github.com/pleat/pleat/internal/search/numeric/internal/shape"
)

// A class is a finite set of guesses: cubes of some conditions and one more comparison.
type class struct {
	conditions int  // the most that a cube may have
	guarded    bool // one guard may come on top of those
	wide       bool // guards count as conditions, and not only choices
	phased     bool // laws are also sought within the phase of a state
}

// classes are tried in turn. A small class is weeded sooner, and reads better.
var classes = []class{
	{conditions: 3},
	{conditions: 3, guarded: true},
	{conditions: 6, wide: true},
	{conditions: 12, phased: true},
}

// maxRivals bounds the cubes from which the best is chosen.
const maxRivals = 60

// A separation looks for a cube that a state meets, and no sample does.
type separation struct {
	*vocabulary
	class
	conditions cube.Cube  // all that the state meets
	before     []cube.Set // for each condition, the samples that meet all those before it
	best       cube.Cube
	cost       int // of best, or 0 if there is none yet
	rivals     int
}

// separate returns the simplest cube of a class that tells a state from the samples.
func (v *vocabulary) separate(state shape.State, c class) (cube.Cube, bool) {
	if !v.Sampled(nil) {
		return nil, true
	}
	s := separation{vocabulary: v, class: c, conditions: slices.DeleteFunc(v.Point(state), func(l *cube.Literal) bool { return !l.IsChoice() })}
	guards, bounds := v.met(state)
	hullGuards := s.conditions
	if c.guarded || c.wide {
		hullGuards = hullGuards.With(guards...)
	}
	if c.wide {
		s.conditions = hullGuards
	}
	if c.phased {
		s.conditions = s.conditions.With(slices.DeleteFunc(slices.Clone(v.borders), func(l *cube.Literal) bool { return !l.Holds(state) })...)
	}
	near := v.Matching(nil)
	for _, l := range s.conditions {
		s.before = append(s.before, slices.Clone(near))
		v.Narrow(near, l)
	}
	if !v.Overlap(near, near) {
		s.offer()
	}
	if s.cost == 0 && c.phased {
		for _, law := range v.laws(s.conditions...) {
			if cube.Present(law.Expr, state) && !law.Holds(state.Value) {
				s.offer(v.Not(v.Compare(law)))
			}
		}
	}
	for _, l := range bounds {
		if !v.Meets(near, l, l) {
			s.offer(l)
		}
	}
	if s.cost == 0 {
		s.offerLaws(state, hullGuards)
	}
	if s.cost == 0 && c.guarded {
		s.offerPairs(near, guards, bounds)
	}
	return v.widen(s.best), s.cost > 0
}

// met returns the guards that a state meets, and those together with its strongest bounds, the likeliest first.
func (v *vocabulary) met(state shape.State) (guards, all []*cube.Literal) {
	for _, l := range v.guards {
		if l.Holds(state) {
			guards = append(guards, l)
			if !l.IsInequality() {
				all = append(all, l)
			}
		}
	}
	for _, s := range v.scales {
		if l := s.strongest(state); l != nil {
			all = append(all, l)
		}
	}
	return v.ranked(guards), v.ranked(all)
}

func (v *vocabulary) ranked(literals []*cube.Literal) []*cube.Literal {
	var byRank [sum + 1][]*cube.Literal
	for _, l := range literals {
		r := v.ranks[l]
		byRank[r] = append(byRank[r], l)
	}
	return slices.Concat(byRank[:]...)
}

// offerLaws offers the equations and congruences that hold under one guard, and that the state breaks.
func (s *separation) offerLaws(state shape.State, guards []*cube.Literal) {
	for _, guard := range guards {
		if s.ranks[guard] > single {
			continue
		}
		for _, law := range s.laws(guard) {
			if cube.Present(law.Expr, state) && !law.Holds(state.Value) {
				s.consider(cube.Cube{guard, s.Not(s.Compare(law))})
			}
		}
	}
}

func (s *separation) offerPairs(near cube.Set, guards, bounds []*cube.Literal) {
	for _, guard := range guards {
		for _, l := range bounds {
			if s.rivals < maxRivals && !s.Meets(near, guard, l) {
				s.offer(guard, l)
			}
		}
	}
}

// offer takes comparisons that no sample meets along with all the conditions, and keeps as few of those as it can.
func (s *separation) offer(comparisons ...*cube.Literal) {
	if s.rivals >= maxRivals && s.cost > 0 {
		return
	}
	s.rivals++
	var kept cube.Cube
	left := s.Matching(comparisons)
	for i, l := range slices.Backward(s.conditions) {
		if !s.Overlap(s.before[i], left) {
			continue
		}
		if len(kept) == s.class.conditions {
			return
		}
		kept = append(kept, l)
		s.Narrow(left, l)
	}
	s.consider(append(kept, comparisons...))
}

func (s *separation) consider(c cube.Cube) {
	cost := 0
	for _, l := range c {
		cost += 4 + int(s.ranks[l]) + len(l.Terms)
	}
	if s.cost == 0 || cost < s.cost {
		s.best, s.cost = c, cost
	}
}

// widen weakens each literal of c for as long as no sample meets it.
func (v *vocabulary) widen(c cube.Cube) cube.Cube {
	c = slices.Clone(c)
	for i, l := range c {
		try := func(weaker *cube.Literal) bool {
			old := c[i]
			c[i] = weaker
			sampled := v.Sampled(c)
			if sampled {
				c[i] = old
			}
			return !sampled
		}
		if l.IsChoice() {
			for option := range v.Fields[l.Field].Node.Options() {
				try(v.Choice(l.Field, c[i].Among|1<<option))
			}
		} else if l.IsInequality() {
			for _, weaker := range v.byForm[l.Form].bounds {
				if l.Implies(weaker) && !try(weaker) {
					break
				}
			}
		}
	}
	return v.Cube(c...)
}
