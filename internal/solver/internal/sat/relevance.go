package sat

import "iter"

// A requirement is some literals of which one must be true, once their owner is relevant.
// It is kept as the owner's previous requirement, a second owner, their number, and the literals.
type relevance struct {
	required []Lit
	relevant []Lit
	agenda   []int32 // the requirements of the relevant literals
	met      int     // how many of them have a relevant literal
}

// Require restarts the search. From now on it goes on until one of some literals is true, if
// the owner is relevant. With the owner's negation they must be a clause, or a tautology.
func (s *Solver) Require(owner Lit, among ...Lit) { s.require(owner, True, among) }

// Join makes a literal that is true for good relevant whenever two others both are.
func (s *Solver) Join(a, b, l Lit) {
	s.require(a, b, []Lit{l})
	s.require(b, a, []Lit{l})
}

func (s *Solver) require(owner, second Lit, among []Lit) {
	s.Restart()
	if s.isFalse(owner) {
		return
	}
	at := len(s.required)
	s.required = append(s.required, Lit(s.literals[owner].owned), second, 0)
	for _, l := range among {
		if l != owner.Not() {
			s.required = append(s.required, l)
		}
	}
	s.required[at+2] = Lit(len(s.required) - at - 3)
	s.literals[owner].owned = int32(at)
	if !s.literals[owner].relevant || !s.literals[second].relevant {
		return
	}
	if among := s.requirement(int32(at)); len(among) == 1 && s.IsTrue(among[0]) {
		s.markRelevant(among[0])
	} else {
		s.agenda = append(s.agenda, int32(at))
	}
}

func (s *Solver) requirement(at int32) []Lit { return s.required[at+3 : at+3+int32(s.required[at+2])] }

func (s *Solver) markRelevant(l Lit) {
	if s.literals[l].relevant {
		return
	}
	s.literals[l].relevant = true
	s.relevant = append(s.relevant, l)
	for at := s.literals[l].owned; at != 0; at = int32(s.required[at]) {
		if s.literals[s.required[at+1]].relevant {
			s.agenda = append(s.agenda, at)
		}
	}
}

// witness returns a true literal among some, and a relevant one if it can.
func (s *Solver) witness(among []Lit) (best Lit, found bool) {
	for _, l := range among {
		if s.values[l] <= 0 {
			continue
		}
		if s.literals[l].relevant {
			return l, true
		}
		if !found {
			best, found = l, true
		}
	}
	return best, found
}

// unmet goes through the agenda, and returns the first requirement that has no true literal, or nil.
func (s *Solver) unmet() []Lit {
	for ; s.met < len(s.agenda); s.met++ {
		among := s.requirement(s.agenda[s.met])
		s.work += 10 + 2*len(among)
		l, found := s.witness(among)
		if !found {
			return among
		}
		s.markRelevant(l)
	}
	return nil
}

// choose returns the open literal that is likeliest to meet a requirement with no conflict.
func (s *Solver) choose(among []Lit) Lit {
	best, bestRank := False, -1
	for _, l := range among {
		if !s.IsOpen(l) {
			continue
		}
		rank := 0
		if s.vars[l.Var()].negated == l.Negated() {
			rank++
		}
		if s.literals[l].told && s.theory.Suits(l) {
			rank += 2
		}
		if rank > bestRank {
			best, bestRank = l, rank
		}
	}
	return best
}

// Relevant returns the literals that satisfy the clauses that matter. It is not to be changed.
func (s *Solver) Relevant() []Lit { return s.relevant }

// IsRelevant reports whether l is among them.
func (s *Solver) IsRelevant(l Lit) bool { return s.literals[l].relevant }

// Requirements yields those of an owner, the latest first. They lack the literals that are false for good.
func (s *Solver) Requirements(owner Lit) iter.Seq[[]Lit] {
	return func(yield func([]Lit) bool) {
		for at := s.literals[owner].owned; at != 0 && yield(s.requirement(at)); {
			at = int32(s.required[at])
		}
	}
}
