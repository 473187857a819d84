package pattern

import (
	"iter"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/invariant/internal/shape"
)

// A Tier bounds what patterns express.
type Tier struct {
	Elements int  // how many nodes of lists and trees are picked out
	Depth    int  // how far numbers are counted
	Gaps     bool // whether the other nodes are restricted, and numbers exact
	Count    bool // instead of all that: whether a list outnumbers a number
	Index    bool // with Count: whether a cell lies before or after that number instead
	Fewer    bool // with Count: whether the number outnumbers the list instead
	Tally    bool // instead of all that: whether a class of cells passes a constant, as a [Census] finds
}

func (t Tier) relations() []relation {
	if t.Index {
		return []relation{after, before}
	}
	if t.Fewer {
		return []relation{fewer}
	}
	return []relation{more}
}

// The steps that it costs to try a sample, and to build a pattern for each compound of a state.
const testCost, buildCost = 2, 2

// Samples are states that no pattern may hold. The zero value has none.
type Samples struct{ values []*shape.Value }

// Add adds a sample.
func (s *Samples) Add(v *shape.Value) { s.values = append(s.values, v) }

// match returns a sample in p, or nil. It moves that sample forwards, since the
// next pattern to be tried is much like this one.
func (s *Samples) match(m *budget.Meter, p *Pattern) *shape.Value {
	for i := 0; i < len(s.values) && m.Spend(testCost) == nil; i++ {
		if v := s.values[i]; p.Matches(m, v) {
			s.values[i], s.values[i/4] = s.values[i/4], v
			return v
		}
	}
	return nil
}

// Generalise returns a pattern of the tier that holds x and no sample, or nil if
// there is none. It has the fewest elements, then the fewest slots, and each
// slot allows all that it can.
func (s *Samples) Generalise(m *budget.Meter, x *shape.Value, tier Tier) (*Pattern, error) {
	p := s.generalise(m, x, tier)
	// A search that was cut short may have missed a sample, or a pattern.
	if err := m.Err(); err != nil {
		return nil, err
	}
	return p, nil
}

func (s *Samples) generalise(m *budget.Meter, x *shape.Value, tier Tier) *Pattern {
	if tier.Count {
		for _, r := range tier.relations() {
			if p := s.counting(m, x, r); p != nil {
				return p
			}
		}
		return nil
	}
	candidates := elements(nil, x)
	best := contest{samples: s, meter: m}
	for n := 0; n <= tier.Elements && best.pattern == nil; n++ {
		for chosen := range subsets(candidates, n) {
			if m.Spend(buildCost*x.Compounds()) != nil {
				return nil
			}
			e := embedding{tier: tier, chosen: chosen}
			if p := e.build(x); p != nil {
				best.enter(p, e.slots)
			}
		}
	}
	return best.winner()
}

// A contest keeps the first of the patterns that need the fewest slots.
type contest struct {
	meter   *budget.Meter
	samples *Samples
	pattern *Pattern
	slots   []slot
}

func (c *contest) enter(p *Pattern, slots []slot) {
	most := len(slots)
	if c.pattern != nil {
		most = min(most, len(c.slots)-1)
	}
	if kept, ok := c.samples.fewest(c.meter, p, slots, most); ok {
		c.pattern, c.slots = p, kept
	}
}

func (c *contest) winner() *Pattern {
	c.samples.widen(c.meter, c.pattern, c.slots)
	return c.pattern.simplified()
}

// subsets yields each choice of n values, in one slice that it reuses.
func subsets[T any](from []T, n int) iter.Seq[[]T] {
	return func(yield func([]T) bool) { extend(nil, from, n, yield) }
}

func extend[T any](chosen, from []T, n int, yield func([]T) bool) bool {
	if n == 0 {
		return yield(chosen)
	}
	for i, v := range from {
		if !extend(append(chosen, v), from[i+1:], n-1, yield) {
			return false
		}
	}
	return true
}
