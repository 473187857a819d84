package step

import (
	"math"
	"slices"

	"github.com/pleat/pleat/internal/search/numeric/internal/cube"
	"github.com/pleat/pleat/internal/search/numeric/internal/horn"
	"github.com/pleat/pleat/internal/search/numeric/internal/shape"
)

// A Predicate is an unknown or a query, with what is believed of it.
type Predicate struct {
	*horn.Predicate
	*cube.Space
	Steps  []*Step // one for each rule
	Lemmas []*Lemma
	Wishes []shape.Feature // that projections have lacked
}

// A Level says how far a lemma is known to hold. At a level from 0 up, it holds of the
// atoms that have derivations of at most that height.
type Level int

// The other levels.
const (
	Dropped Level = -2
	Guessed Level = -1
	Proved  Level = math.MaxInt
)

// A Lemma says that no true atom of a predicate is in a cube.
type Lemma struct {
	Pred  *Predicate
	Cube  cube.Cube
	Level Level
	// Supports has, for each rule that has been checked, the other lemmas that keep it out of the cube.
	Supports []Support
}

// A Support is nil until its rule has been checked.
type Support []*Lemma

// Add returns a new lemma.
func (p *Predicate) Add(c cube.Cube, level Level) *Lemma {
	l := &Lemma{p, c, level, make([]Support, len(p.Steps))}
	p.Lemmas = append(p.Lemmas, l)
	return l
}

// Drop gives up the lemmas that meet a condition.
func (p *Predicate) Drop(unwanted func(*Lemma) bool) {
	p.Lemmas = slices.DeleteFunc(p.Lemmas, func(l *Lemma) bool {
		if unwanted(l) {
			l.Level = Dropped
		}
		return l.Level == Dropped
	})
}

// HoldsAt reports whether l may be assumed at a level. Guesses and numbered levels do not mix.
func (l *Lemma) HoldsAt(level Level) bool {
	return l.Level == Proved || l.Level == level || level >= 0 && l.Level > level
}

// HoldsAt reports whether s is there, and all of it may be assumed at a level.
func (s Support) HoldsAt(level Level) bool {
	return s != nil && !slices.ContainsFunc(s, func(l *Lemma) bool { return !l.HoldsAt(level) })
}

// Excluding returns a lemma that holds at a level and plainly rules c out, or nil.
func (p *Predicate) Excluding(c cube.Cube, level Level) *Lemma {
	for _, l := range p.Lemmas {
		if l.HoldsAt(level) && c.Implies(l.Cube) {
			return l
		}
	}
	return nil
}

// Settle marks as proved the greatest set of lemmas that support one another. They
// are inductive together, whichever search they came from.
func Settle(preds []*Predicate) {
	var open []*Lemma
	in := map[*Lemma]bool{}
	for _, p := range preds {
		for _, l := range p.Lemmas {
			if l.Level != Proved {
				open, in[l] = append(open, l), true
			}
		}
	}
	weak := func(s Support) bool {
		return s == nil || slices.ContainsFunc(s, func(l *Lemma) bool { return l.Level != Proved && !in[l] })
	}
	for n := -1; n != len(open); {
		n = len(open)
		open = slices.DeleteFunc(open, func(l *Lemma) bool {
			in[l] = !slices.ContainsFunc(l.Supports, weak)
			return !in[l]
		})
	}
	for _, l := range open {
		l.Level = Proved
	}
}

// Basis returns l and all the lemmas that it rests on, breadth first, but does not look beneath those that are known.
func (l *Lemma) Basis(known func(*Lemma) bool) []*Lemma {
	found, seen := []*Lemma{l}, map[*Lemma]bool{l: true}
	for i := 0; i < len(found); i++ {
		if known(found[i]) {
			continue
		}
		for _, support := range found[i].Supports {
			for _, k := range support {
				if !seen[k] {
					found, seen[k] = append(found, k), true
				}
			}
		}
	}
	return found
}
