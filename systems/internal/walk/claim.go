package walk

import (
	"slices"

	"github.com/pleat/pleat/systems/internal/formula"
)

// A Claim is a formula as walks see it. Below the connectives and quantifiers at its top are
// the parts that walks watch for, each of which may be shown by another walk from the same state.
type Claim struct {
	Atoms []int // the state predicates that it needs, by their places in the vocabulary

	formula     *formula.Formula
	watches     []*goal
	numbers     map[part]int // of the watches
	countsSteps bool         // a step that changes nothing may matter
}

// A part is a formula with a value.
type part struct {
	*formula.Formula
	value bool
}

func (p part) arg(i int) part { return part{p.Args[i], p.value != p.Negates(i)} }

// joins reports whether the part's value follows from those of its arguments in the same state.
func (p part) joins() bool { return p.Op.Quantifier() || p.Op <= formula.Implies && !p.Local() }

// needsAll reports whether one argument is not enough to give it.
func (p part) needsAll() bool { return p.Op.Existential() != p.value }

// sightings give, for each watch that has been met from an initial state, the number of the first walk that did so.
type sightings map[int]int64

func (s sightings) with(watch int, number int64) sightings {
	if s == nil {
		s = sightings{}
	}
	s[watch] = number
	return s
}

// NewClaim returns nil if walks can neither refute f nor, from all the initial states, prove it.
// fairStates says that a fair path must pass through some states again and again.
func NewClaim(f *formula.Formula, fairStates, allStarts bool) *Claim {
	c := &Claim{formula: f, numbers: map[part]int{}}
	refutable := c.watch(part{f, false}, fairStates)
	if provable := allStarts && c.watch(part{f, true}, fairStates); !provable && !refutable {
		return nil
	}
	for sub := range f.All {
		if sub.Op == formula.Atom {
			c.Atoms = append(c.Atoms, sub.Index)
		}
		c.countsSteps = c.countsSteps || sub.Op == formula.EX || sub.Op == formula.AX || sub.Op == formula.Next
	}
	slices.Sort(c.Atoms)
	c.Atoms = slices.Compact(c.Atoms)
	return c
}

// watch adds the watches that can help to show a part, and reports whether they are enough.
func (c *Claim) watch(p part, fairStates bool) bool {
	if !p.joins() {
		g := goalOf(p.Formula, p.value, fairStates)
		if g != nil {
			c.numbers[p], c.watches = len(c.watches), append(c.watches, g)
		}
		return g != nil
	}
	before, shown := len(c.watches), 0
	for i := range p.Args {
		if c.watch(p.arg(i), fairStates) {
			shown++
		}
	}
	if p.needsAll() && shown == len(p.Args) || !p.needsAll() && shown > 0 {
		return true
	}
	clear(c.watches[before:])
	return false
}

// settles reports whether the claim surely has a value in an initial state.
func (c *Claim) settles(value bool, start int, seen sightings) bool {
	return c.shown(part{c.formula, value}, start, seen)
}

func (c *Claim) shown(p part, start int, seen sightings) bool {
	if watch, ok := c.numbers[p]; ok {
		_, met := seen[watch]
		return met
	} else if !p.joins() {
		return false
	}
	for i, a := range p.Args {
		if applies(a, start) && c.shown(p.arg(i), start, seen) != p.needsAll() {
			return !p.needsAll()
		}
	}
	return p.needsAll()
}

// applies reports false for an instance whose answer the range does not have in an initial state.
func applies(f *formula.Formula, start int) bool {
	if f.Case == nil || f.Case.Starts == nil {
		return true
	}
	_, found := slices.BinarySearch(f.Case.Starts, uint32(start))
	return found
}

const noWatch = -1

// blame returns the watch whose walk shows best why the claim is false, and the instances that it is in.
func (c *Claim) blame(start int, seen sightings) (watch int, instances []*formula.Formula) {
	return c.evidence(part{c.formula, false}, start, seen)
}

func (c *Claim) evidence(p part, start int, seen sightings) (watch int, instances []*formula.Formula) {
	if p.Local() || p.Op == formula.Exists { // no one run says more than the initial state
		return noWatch, nil
	} else if !p.joins() {
		return c.numbers[p], nil
	}
	for i, a := range p.Args {
		if !applies(a, start) || !c.shown(p.arg(i), start, seen) {
			continue
		}
		if watch, instances = c.evidence(p.arg(i), start, seen); p.Op == formula.Forall {
			return watch, slices.Insert(instances, 0, a)
		} else if watch != noWatch {
			return watch, nil
		}
	}
	return noWatch, nil
}
