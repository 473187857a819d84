package pattern

import (
	"math"
	"slices"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/invariant/internal/shape"
)

const (
	maxGlobals = 3 // that a pattern with a tally restricts
	maxSorts   = 8 // in a state from which one is learned

	maxLetters, maxComplement = 4, 64
)

// A bound says that states have at most limit cells of some sorts or, if it is a lower one, at least that many.
type bound struct {
	sorts []bool
	limit int
	lower bool
}

func (b bound) count(counts []int) (n int) {
	for sort, cells := range counts {
		if b.sorts[sort] {
			n += cells
		}
	}
	return n
}

// tightest returns the best limit that the rows keep to. An upper one that only the
// largest states reach is none, since larger states would pass it.
func (b bound) tightest(m *budget.Meter, rows []row) (limit int, ok bool) {
	if len(rows) == 0 || m.Spend(len(rows)) != nil {
		return 0, false
	}
	least, most, early := math.MaxInt, 0, 0
	for _, r := range rows {
		n := b.count(r.counts)
		least, most = min(least, n), max(most, n)
		if !r.late {
			early = max(early, n)
		}
	}
	if b.lower {
		return least, true
	}
	return most, most == early
}

// exact reports whether b's limit is the tightest for the rows.
func (b bound) exact(m *budget.Meter, rows []row) bool {
	limit, ok := b.tightest(m, rows)
	return ok && limit == b.limit
}

// Generalise returns a pattern with a tally that holds x and no state of the census,
// or nil. It restricts as few globals as it can, and has no tally if those are enough.
func (c *Census) Generalise(m *budget.Meter, x *shape.Value) (*Pattern, error) {
	p := c.generalise(m, x)
	if err := m.Err(); err != nil {
		return nil, err
	}
	return p, nil
}

func (c *Census) generalise(m *budget.Meter, x *shape.Value) *Pattern {
	counts, known := c.count(cells(nil, x), false)
	if !known {
		return nil
	}
	var e embedding
	p := e.build(x)
	if p == nil {
		p = newPattern(x.Type, here)
	}
	fitting := func() []row {
		m.Spend(testCost * len(c.groups))
		return c.rows(func(v *shape.Value) bool { return p.fits(m, v) })
	}
	for n := 0; n <= maxGlobals; n++ {
		var best *bound
		var kept []slot
		for globals := range subsets(e.slots, n) {
			restrict(e.slots, globals)
			rows := fitting()
			if m.Err() != nil {
				return nil
			}
			if len(rows) == 0 {
				for _, sl := range globals {
					sl.widen(m, func(int) bool { return len(fitting()) == 0 })
				}
				return p.simplified()
			}
			b := c.broken(m, rows, counts)
			if b != nil && (best == nil || b.before(*best)) {
				best, kept = b, slices.Clone(globals)
			}
		}
		if best != nil {
			restrict(e.slots, kept)
			best.strengthen(m, fitting())
			c.widen(m, p, kept, *best)
			p.tally = &tally{c.letters(m, best.sorts), best.limit, best.lower}
			if !p.tally.plain() {
				return nil
			}
			return p.simplified()
		}
	}
	return nil
}

// plain reports whether the class is simple enough to be more than an accident of the
// samples. That also bounds its complement, which has a letter for each way to miss all of its own.
func (t *tally) plain() bool {
	ways := 1
	for _, letter := range t.class {
		ways = min(ways*max(1, len((*Pattern)(nil).minus(letter))), maxComplement+1)
	}
	return len(t.class) <= maxLetters && (!t.fewer || ways <= maxComplement)
}

// restrict lifts all the slots but some.
func restrict(all, kept []slot) {
	for _, sl := range all {
		sl.at.allow = nil
	}
	for _, sl := range kept {
		sl.at.allow = sl.allow
	}
}

// before prefers the bound that says more, and an upper to a lower one.
func (b bound) before(other bound) bool {
	if b.lower != other.lower {
		return other.lower
	}
	if b.lower {
		return b.limit > other.limit
	}
	return b.limit < other.limit
}

// broken returns the best bound that the rows keep to and counts does not, or nil. An upper
// bound gains nothing by a sort that counts lacks, and a lower one loses nothing.
func (c *Census) broken(m *budget.Meter, rows []row, counts []int) (best *bound) {
	var present []int
	for sort, n := range counts {
		if n > 0 {
			present = append(present, sort)
		}
	}
	for _, lower := range []bool{false, true} {
		for n := 0; n <= len(present) && len(present) <= maxSorts; n++ {
			for chosen := range subsets(present, n) {
				b := bound{sorts: slices.Repeat([]bool{lower}, len(c.sorts)), lower: lower}
				for _, sort := range chosen {
					b.sorts[sort] = !lower
				}
				own := b.count(counts)
				reached := slices.IndexFunc(rows, func(r row) bool {
					return lower && b.count(r.counts) <= own || !lower && b.count(r.counts) >= own
				})
				if m.Spend(len(b.sorts)+reached+1) != nil || reached >= 0 {
					continue
				}
				var ok bool
				b.limit, ok = b.tightest(m, rows)
				if ok && (best == nil || b.before(*best)) {
					best = &b
				}
			}
		}
	}
	return best
}

// strengthen adds sorts to an upper bound, or takes them from a lower one, while its limit
// stays. A sort that the rows lack is left to a bound of zero.
func (b bound) strengthen(m *budget.Meter, rows []row) {
	for sort, in := range slices.Backward(b.sorts) {
		occurs := slices.ContainsFunc(rows, func(r row) bool { return sort < len(r.counts) && r.counts[sort] > 0 })
		if in == b.lower && (b.lower || b.limit == 0 || occurs) {
			b.sorts[sort] = !in
			if !b.exact(m, rows) {
				b.sorts[sort] = in
			}
		}
	}
}

// widen lets each global of p have the further values for which b is exact too.
func (c *Census) widen(m *budget.Meter, p *Pattern, globals []slot, b bound) {
	for _, sl := range globals {
		for value := range sl.allow {
			sl.at.allow = make([]bool, len(sl.allow))
			sl.at.allow[value] = true
			m.Spend(testCost * len(c.groups))
			sl.allow[value] = sl.allow[value] || b.exact(m, c.rows(func(v *shape.Value) bool { return p.fits(m, v) }))
		}
		sl.at.allow = sl.allow
	}
}

// letters returns a few letters that the cells of some sorts fit, and those of the other sorts do not.
func (c *Census) letters(m *budget.Meter, sorts []bool) (letters []*Pattern) {
	for sort, cell := range c.sorts {
		if !sorts[sort] || fitsOne(m, letters, cell) {
			continue
		}
		var others Samples
		for other, v := range c.sorts {
			if !sorts[other] && v.Type == cell.Type {
				others.Add(v)
			}
		}
		var e embedding
		letter := e.node(cell)
		kept, _ := others.fewest(m, letter, e.slots, len(e.slots))
		others.widen(m, letter, kept)
		letter.simplified()
		letters = append(letters, letter)
	}
	return letters
}
