package eval

import (
	"math/bits"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/program"
)

const (
	// fewValues is the widest range that is enumerated even for a symbolic solution.
	fewValues = 32
	// spread is how many values of an endless range are tried in the order [Leftmost].
	spread = 6
	// maxMisses is how many values in a row may fail before an endless range is given up.
	maxMisses = 64
)

// settle ends a derivation. It takes the literals that still wait one at a time, by
// cases or by values for a variable, and calls found at each solution of them all.
func (s *Solver) settle(bound int, found func(left int) bool) bool {
	if s.store.first == 0 {
		return found(bound)
	}
	if !s.charge(1) {
		return false
	}
	again := func() bool { return s.settle(bound, found) }
	if v, d := s.narrowest(); v != nil && d.width().Cmp(linear.Int(fewValues)) < 0 {
		return s.consistent() && s.label(v, bound, found)
	}
	link := s.lastTest()
	if link == 0 {
		return s.consistent() && (s.Symbolic && found(bound) || !s.Symbolic && s.label(s.oldest(), bound, found))
	}
	before, w := s.mark(), *s.store.at(link)
	var answers [][]linear.Constraint
	byCases := w.role == disequation
	if byCases {
		answers = [][]linear.Constraint{{s.constraintOf(&w)}}
	} else if w.Pred.Mentioned().Given == program.Ordinary {
		answers, byCases = s.answersOf(w.given)
	}
	if byCases {
		s.store.remove(link, 0)
		if s.exclude(answers, again) {
			return true
		}
		s.backtrack(before)
		return false
	}
	if w.Pred.Negates != nil && w.Pred.Negates.Given != program.Ordinary { // the variable may have been typed since
		s.store.remove(link, 0)
		possible := s.examine(w.given)
		s.backtrack(before)
		if !possible {
			return false
		}
	}
	v, _ := s.narrowest()
	if v == nil {
		v = s.source(w)
	}
	return s.consistent() && s.label(v, bound, found)
}

// narrowest returns the integer variable with the fewest values, or nil if none is bounded.
func (s *Solver) narrowest() (v term.Term, least domain) {
	for _, w := range s.store.all {
		if w.role != upperBound {
			continue
		}
		if d := s.domainOf(w.watched[0]); d.finite() && (v == nil || d.width().Cmp(least.width()) < 0) {
			v, least = w.watched[0], d
		}
	}
	return v, least
}

// lastTest returns the link of the oldest waiter that a zone cannot hold, or 0.
func (s *Solver) lastTest() (last int32) {
	for link, w := range s.store.all {
		if w.role >= disequation {
			last = link
		}
	}
	return last
}

// oldest returns the lowest variable that is watched. The others are likely to be computed from it.
func (s *Solver) oldest() term.Term {
	v := term.Var(s.Next)
	for _, w := range s.store.all {
		v = min(v, w.watched[0].(term.Var))
	}
	return v
}

// source returns the variable to give values so that a test can run: a factor of a
// product, if there is one, since the variables of other tests may be computed from it.
func (s *Solver) source(oldest waiter) term.Term {
	v := oldest.watched[0]
	for _, w := range s.store.all {
		if w.role == test && w.watched[1] != nil {
			v = min(w.watched[0].(term.Var), w.watched[1].(term.Var))
		}
	}
	return v
}

// constants are the values for a variable that need not be a number.
var constants = []term.Term{term.Atom("a"), term.Atom("b"), term.Atom("c"), term.Int(0), term.Atom("d"), term.Atom("e"), term.Atom("f")}

// label follows [Solver.consistent], and settles the rest with each value of v in turn.
// Later values cost more, so that a bounded search is fair.
func (s *Solver) label(v term.Term, bound int, found func(left int) bool) (solved bool) {
	hits, misses, finite := 0, 0, false
	try := func(value term.Term) (goOn bool) {
		cost := hits
		if s.Order == Leftmost {
			cost = 0
		} else if finite {
			cost = bits.Len(uint(hits))
		}
		before := s.mark()
		if !s.charge(1) || !s.bind(v, value) {
			s.backtrack(before)
			misses++
			return s.err == nil && (finite || misses < maxMisses)
		}
		hits, misses = hits+1, 0
		s.cut = s.cut || cost > bound
		if solved = cost <= bound && s.settle(bound-cost, found); !solved {
			s.backtrack(before)
		}
		return !solved && cost <= bound && (finite || s.Order != Leftmost || hits < spread)
	}
	if !s.domainOf(v).numeric && !s.compared(v) {
		s.cut = true
		for i := 0; i < len(constants) && try(constants[i]); i++ {
		}
		return solved
	}
	r, feasible, ok := s.rangeOf(v.(term.Var))
	if !ok || r.Empty() {
		return false
	}
	finite = r.finite() || r.single()
	s.cut = s.cut || !finite
	for n := range r.members() {
		if !try(n.Term()) {
			break
		}
	}
	if hits == 0 && !finite && s.err == nil {
		try(feasible.Term())
	}
	return solved
}

// compared reports whether a comparison waits on v.
func (s *Solver) compared(v term.Term) bool {
	for _, w := range s.store.all {
		if kind := w.Pred.Mentioned().Given; (kind == program.AtMost || kind == program.SameValue) && (w.watched[0] == v || w.watched[1] == v) {
			return true
		}
	}
	return false
}
