package arithmetic

import (
	"slices"
	"sort"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/internal/solver/internal/sat"
)

// A sum is a variable of the simplex.
type sum struct {
	twinOf      dag.Node
	comparisons []int32  // in order of their limits
	tightest    [2]int32 // on each side, a tightening, counting from 1
}

// A tightening is a bound that was tighter than all before it.
type tightening struct {
	linear.Bound
	tag      linear.Tag
	previous int32
}

const (
	upper = iota
	lower
)

func sideOf(b linear.Bound) int {
	if b.Upper {
		return upper
	}
	return lower
}

// limitOf returns the limit by which a comparison is put in order: that of its upper bound, or its negation's.
func (t *Theory) limitOf(id int32) linear.Number {
	c := &t.comparisons[id]
	if c.bounds[0].Upper {
		return c.bounds[0].Limit
	}
	return c.bounds[1].Limit
}

// below returns how many comparisons of a sum have a limit below one.
func (t *Theory) below(s *sum, limit linear.Number) int {
	return sort.Search(len(s.comparisons), func(i int) bool { return t.limitOf(s.comparisons[i]).Cmp(limit) >= 0 })
}

// watch lists a new comparison with its sum, and implies it if it is decided for good.
func (t *Theory) watch(id int32) {
	c := &t.comparisons[id]
	if c.form == inequality || c.form == equation {
		s := at(&t.sums, int(c.bounds[0].Var))
		s.comparisons = slices.Insert(s.comparisons, t.below(s, t.limitOf(id)), id)
	}
	if len(t.levels) == 0 {
		t.review(id)
	}
}

// tighten asserts a bound, and implies what it decides and the former one did not.
func (t *Theory) tighten(b linear.Bound, tag linear.Tag) bool {
	s, side := at(&t.sums, int(b.Var)), sideOf(b)
	previous := s.tightest[side]
	if previous != 0 && t.tightenings[previous-1].Implies(b) {
		return true
	}
	if !t.simplex.Assert(b, tag) {
		return false
	}
	t.tightenings = append(t.tightenings, tightening{b, tag, previous})
	s.tightest[side] = int32(len(t.tightenings))
	// Those at the bound's own limit need a look. Those beyond it, as far as the former bound, are decided.
	from := t.below(s, b.Limit)
	to := from
	for ; to < len(s.comparisons) && t.limitOf(s.comparisons[to]).Equal(b.Limit); to++ {
		t.review(s.comparisons[to])
	}
	beyond := s.comparisons[:from]
	switch {
	case b.Upper && previous != 0:
		former := t.tightenings[previous-1].Limit
		beyond = s.comparisons[to:max(to, t.below(s, former.Add(linear.Int(1))))]
	case b.Upper:
		beyond = s.comparisons[to:]
	case previous != 0:
		beyond = beyond[t.below(s, t.tightenings[previous-1].Limit):]
	}
	for _, id := range beyond {
		switch c := &t.comparisons[id]; {
		case !t.sat.IsOpen(c.lit) || !t.guarded(c):
		case c.form == inequality && c.bounds[0].Upper == b.Upper:
			t.imply(c.lit, id, tag, noTag)
		default:
			t.imply(c.lit.Not(), id, tag, noTag)
		}
	}
	return true
}

// review implies an open comparison, or its negation, if the bounds on its sum decide it.
func (t *Theory) review(id int32) {
	c := &t.comparisons[id]
	if !t.sat.IsOpen(c.lit) || !t.guarded(c) {
		return
	}
	switch c.form {
	case always:
		t.imply(c.lit, id, noTag, noTag)
	case never:
		t.imply(c.lit.Not(), id, noTag, noTag)
	case inequality:
		if tag := t.cause(c.bounds[0]); tag != noTag {
			t.imply(c.lit, id, tag, noTag)
		} else if tag := t.cause(c.bounds[1]); tag != noTag {
			t.imply(c.lit.Not(), id, tag, noTag)
		}
	case equation:
		above, below := t.cause(c.bounds[upper]), t.cause(c.bounds[lower])
		if above != noTag && below != noTag {
			t.imply(c.lit, id, above, below)
		} else if tag := max(t.cause(c.bounds[upper].Not()), t.cause(c.bounds[lower].Not())); tag != noTag {
			t.imply(c.lit.Not(), id, tag, noTag)
		}
	}
}

const noTag linear.Tag = -1

// cause returns the tag of a bound in force that implies b, or noTag.
func (t *Theory) cause(b linear.Bound) linear.Tag {
	if i := t.sums[b.Var].tightest[sideOf(b)]; i != 0 && t.tightenings[i-1].Implies(b) {
		return t.tightenings[i-1].tag
	}
	return noTag
}

func (t *Theory) imply(l sat.Lit, id int32, first, second linear.Tag) {
	a := &t.atoms[l.Var()]
	a.implier, a.because = id, [2]linear.Tag{first, second}
	t.sat.Imply(l)
}

// Explain appends the negations of the literals for which l was implied.
func (t *Theory) Explain(clause []sat.Lit, l sat.Lit) []sat.Lit {
	a := &t.atoms[l.Var()]
	for _, tag := range a.because {
		if tag != noTag {
			clause = t.explainTag(clause, tag)
		}
	}
	return t.explainGuards(clause, &t.comparisons[a.implier])
}
