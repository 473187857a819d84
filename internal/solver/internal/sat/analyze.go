package sat

// A mark is on a variable for the length of one walk.
type mark uint8

const (
	unmarked    mark = iota
	seen             // in the learned clause, or implied by it
	seenNegated      // only when a clause is added
	needed           // not implied by the learned clause
)

func markOf(l Lit) mark { return seen + mark(l&1) }

// maxMinimizeDepth bounds the search for a reason to drop a literal.
const maxMinimizeDepth = 64

type analysis struct {
	conflict, learning, marked []Lit
	explained                  []Lit // a stack of the theory's reasons
}

// reasonOf returns a clause that made l true, with or without l. The caller pops s.explained.
func (s *Solver) reasonOf(l Lit) []Lit {
	c := s.vars[l.Var()].reason
	if c != implied {
		return s.clause(c)
	}
	from := len(s.explained)
	s.explained = s.theory.Explain(l, s.explained)
	s.work += 50
	return s.explained[from:]
}

func (s *Solver) touch(c clauseRef) {
	if c > 0 {
		s.arena[c-usedWord] = Lit(s.conflicts)
	}
}

// analyze resolves s.conflict back to the first unique implication point, whose negation
// comes first in the clause that it returns.
func (s *Solver) analyze() []Lit {
	learned, clause := append(s.learning[:0], False), s.conflict
	s.marked = s.marked[:0]
	for at, open := len(s.trail), 0; ; open-- {
		s.work += 30 + 15*len(clause)
		for _, l := range clause {
			v := &s.vars[l.Var()]
			if v.mark != unmarked || v.level == 0 {
				continue
			}
			v.mark, s.marked = seen, append(s.marked, l)
			s.bump(v)
			if int(v.level) == len(s.levels) {
				open++
			} else {
				learned = append(learned, l)
			}
		}
		s.explained = s.explained[:0]
		for at--; s.vars[s.trail[at].Var()].mark == unmarked; {
			at--
		}
		if open == 1 {
			learned[0] = s.trail[at].Not()
			break
		}
		s.touch(s.vars[s.trail[at].Var()].reason)
		clause = s.reasonOf(s.trail[at])
	}
	s.learning = s.minimize(learned)
	s.clearMarks(s.marked)
	return s.learning
}

// minimize drops the literals that the others imply.
func (s *Solver) minimize(learned []Lit) []Lit {
	var levels uint64 // a literal on another level cannot follow from these
	for _, l := range learned[1:] {
		levels |= 1 << (s.vars[l.Var()].level & 63)
	}
	kept := learned[:1]
	for _, l := range learned[1:] {
		if !s.redundant(l, levels, 0) {
			kept = append(kept, l)
		}
	}
	return kept
}

func (s *Solver) redundant(l Lit, levels uint64, depth int) bool {
	if s.vars[l.Var()].reason == decided || depth > maxMinimizeDepth {
		return false
	}
	from, follows := len(s.explained), true
	for _, other := range s.reasonOf(l.Not()) {
		s.work += 10
		v := &s.vars[other.Var()]
		if other == l.Not() || v.level == 0 {
			continue
		}
		if v.mark == unmarked {
			v.mark, s.marked = needed, append(s.marked, other)
			if levels&(1<<(v.level&63)) != 0 && s.redundant(other, levels, depth+1) {
				v.mark = seen
			}
		}
		if v.mark == needed {
			follows = false
			break
		}
	}
	s.explained = s.explained[:from]
	return follows
}

// findCore collects the assumptions that make some literals false.
func (s *Solver) findCore(clause []Lit) {
	s.marked = s.marked[:0]
	visit := func(clause []Lit) {
		s.work += 20 + 5*len(clause)
		for _, l := range clause {
			if v := &s.vars[l.Var()]; v.mark == unmarked && v.level > 0 {
				v.mark, s.marked = seen, append(s.marked, l)
			}
		}
	}
	visit(clause)
	for i := 0; i < len(s.marked); i++ {
		l := s.marked[i].Not()
		if s.vars[l.Var()].reason == decided {
			s.core = append(s.core, l)
			continue
		}
		visit(s.reasonOf(l))
		s.explained = s.explained[:0]
	}
	s.clearMarks(s.marked)
}
