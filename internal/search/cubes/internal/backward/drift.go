package backward

import (
	"slices"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/cubes/internal/cube"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
)

// A guess about a counter can be true and yet have no proof by cubes. That C > 0 while
// a process waits needs C > 1 while two do, and so on. No sample refutes such a guess.
// It shows as a line of lemmas on the same variables whose constants drift, and the
// search then shuns the first of them. But some lines do end. So now and then the
// search grows more patient, and takes the shunned guesses back.
type drift struct {
	counters []bool // by variable: some transition adds to it
	patience int    // how often it has grown
	shunned  []cube.Cube
}

func newDrift(sys *model.System) drift {
	d := drift{counters: make([]bool, len(sys.Vars))}
	for _, t := range sys.Transitions {
		for _, u := range t.Updates {
			for i := range u.Cases {
				sum := u.Cases[i].Value.Sum
				if sum != nil && (len(sum.Addends) > 1 || len(sum.Addends) == 1 && sum.Constant.Sign() != 0) {
					d.counters[u.Var] = true
				}
			}
		}
	}
	return d
}

func variable(t linear.Term) int { return cube.CellOf(t.Var).Var }

// size returns the total magnitude of the numbers in a sum.
func size(sum linear.Expr) linear.Number {
	total := sum.Const.Abs()
	for _, t := range sum.Terms {
		total = total.Add(t.Times.Abs())
	}
	return total
}

// culprit returns the guess from which the sums of a new lemma have drifted, or nil.
func (d *drift) culprit(last *lemma) *lemma {
	for _, drifting := range last.Literals {
		terms := drifting.Sum.Terms
		if !slices.ContainsFunc(terms, func(t linear.Term) bool { return d.counters[variable(t)] }) {
			continue
		}
		var first *lemma
		least, shifts := size(drifting.Sum), 0
		for l := last.parent.owner; l != nil && !l.refuted; l = l.parent.owner {
			for _, k := range l.Literals {
				if !slices.EqualFunc(k.Sum.Terms, terms, func(a, b linear.Term) bool { return variable(a) == variable(b) }) {
					continue
				}
				if n := size(k.Sum); n.Cmp(least) < 0 {
					least, shifts = n, shifts+1
				}
				if !l.exact {
					first = l
				}
			}
		}
		if first != nil && shifts >= 2<<d.patience {
			return first
		}
	}
	return nil
}

// shun gives up a guess with all that descends from it. The first time, it brings in conjectures.
func (s *search) shun(guess *lemma) {
	const shunsAtFirst = 16
	d := &s.drift
	if d.shunned == nil && d.patience == 0 {
		s.conjecture()
	}
	d.shunned = append(d.shunned, guess.Cube)
	if len(d.shunned) > shunsAtFirst<<d.patience {
		d.patience, d.shunned = d.patience+1, nil
	}
	gone := map[*lemma]bool{guess: true}
	for _, l := range s.lemmas {
		if gone[l] || gone[l.parent.owner] {
			gone[l], l.refuted, l.obligations = true, true, nil
		}
	}
	s.meter.Spend(30 * len(s.lemmas))
	s.restart()
}
