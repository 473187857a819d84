package sat

import (
	"cmp"
	"slices"
)

// A clauseRef is where a clause's literals start in the arena. Its header stands before
// them, and the first two are watched.
type clauseRef int32

// The reasons that are no clauses.
const (
	decided clauseRef = 0
	implied clauseRef = -1 // by the theory
)

// The words of a header, by their distance from the literals.
const (
	sizeWord = 1 + iota
	glueWord // the levels that it spanned when it was learned; 0 for an input
	usedWord // the number of conflicts when it was last in one
	stepWord // its place in the proof
	header   = stepWord
)

const (
	firstLearnedLimit = 2000
	keptGlue          = 2 // a clause with no more is never forgotten
)

// A watch is on a clause that needs no look while the blocker is true. For a clause of two
// literals, the blocker is the other one and the reference is negated.
type watch struct {
	clause  clauseRef
	blocker Lit
}

type store struct {
	arena                 []Lit
	spare                 []watch // from which a literal's first watches are cut
	learned, learnedLimit int     // clauses that may be forgotten
	swept                 int     // the length of the trail when satisfied clauses were last removed
	visits                int     // to clauses since then
	adding                []Lit
}

func (s *Solver) clause(c clauseRef) []Lit { return s.arena[c : c+clauseRef(s.arena[c-sizeWord])] }

// Add restarts the search and adds a clause that matters when the owner is relevant. With
// [False] as its owner, it only propagates. origin is for [Step.Origin].
func (s *Solver) Add(owner Lit, origin int, clause ...Lit) {
	s.Restart()
	s.work += 100 + 20*len(clause)
	open := s.adding[:0]
	for _, l := range clause {
		switch mark := &s.vars[l.Var()].mark; {
		case s.IsTrue(l):
			s.clearMarks(open)
			if l != owner.Not() {
				s.Require(owner, l)
			}
			return
		case *mark == markOf(l.Not()):
			s.clearMarks(open)
			return
		case s.IsOpen(l) && *mark == unmarked:
			*mark, open = markOf(l), append(open, l)
		}
	}
	s.clearMarks(open)
	s.adding = open
	step := s.proof.input(origin, clause)
	switch len(open) {
	case 0:
		s.refute(step)
	case 1:
		s.assignUnit(open[0], step)
	default:
		s.attach(open, 0, step)
	}
	s.Require(owner, open...)
}

func (s *Solver) clearMarks(ls []Lit) {
	for _, l := range ls {
		s.vars[l.Var()].mark = unmarked
	}
}

// assignUnit settles a literal. Only a proof needs its reason.
func (s *Solver) assignUnit(l Lit, step int) {
	reason := decided
	if s.proof != nil {
		reason = s.allocate([]Lit{l}, 0, step)
	}
	s.assign(l, reason)
}

func (s *Solver) allocate(clause []Lit, glue, step int) clauseRef {
	s.arena = append(s.arena, Lit(step), Lit(s.conflicts), Lit(glue), Lit(len(clause)))
	s.arena = append(s.arena, clause...)
	return clauseRef(len(s.arena) - len(clause))
}

func (s *Solver) attach(clause []Lit, glue, step int) clauseRef {
	c := s.allocate(clause, glue, step)
	watched := c
	if len(clause) == 2 {
		watched = -c
	}
	s.watch(clause[0], watch{watched, clause[1]})
	s.watch(clause[1], watch{watched, clause[0]})
	if glue > keptGlue {
		s.learned++
	}
	return c
}

func (s *Solver) watch(l Lit, w watch) {
	const first = 4
	list := &s.literals[l].watches
	if *list == nil {
		if len(s.spare) == 0 {
			s.spare = make([]watch, first*min(len(s.vars), 256))
		}
		*list, s.spare = s.spare[:0:first], s.spare[first:]
	}
	*list = append(*list, w)
}

// propagate draws the consequences of the trail by the clauses, and returns one that is false, or 0.
func (s *Solver) propagate() (conflict clauseRef) {
	values := s.values
	for conflict == 0 && s.propagated < len(s.trail) {
		lost := s.trail[s.propagated].Not()
		s.propagated++
		watches := s.literals[lost].watches
		s.visits += len(watches) + 1
		s.work += 30 + 8*len(watches)
		kept := 0
	visit:
		for i, w := range watches {
			watches[kept] = w
			kept++
			if values[w.blocker] > 0 {
				continue
			}
			c, other := -w.clause, w.blocker
			if w.clause > 0 {
				c = w.clause
				clause := s.clause(c)
				other = clause[0] ^ clause[1] ^ lost
				if values[other] > 0 {
					watches[kept-1].blocker = other
					continue
				}
				for j := 2; j < len(clause); j++ {
					if l := clause[j]; values[l] >= 0 {
						clause[0], clause[1], clause[j] = other, l, lost
						s.watch(l, watch{c, other})
						kept--
						continue visit
					}
				}
			}
			if values[other] < 0 {
				conflict = c
				kept += copy(watches[kept:], watches[i+1:])
				break
			}
			s.assign(other, c)
		}
		s.literals[lost].watches = watches[:kept]
	}
	return conflict
}

// tidy removes clauses that are satisfied for good, and the less useful half of the
// learned ones, when either is worth a pass over all. It needs level 0, fully propagated.
func (s *Solver) tidy() {
	size := len(s.arena) + len(s.literals)
	forgetting := s.learned > s.learnedLimit
	if !forgetting && (len(s.trail) < s.swept+16 || s.visits < 4*size) {
		return
	}
	s.proveUnits()
	s.work += 10 * size
	if forgetting {
		s.forget()
	}
	for i := range s.literals {
		s.literals[i].watches = s.literals[i].watches[:0]
		if s.values[i] != 0 {
			s.literals[i].watches = nil
		}
	}
	old := s.arena
	s.arena, s.learned, s.swept, s.visits = old[:1], 0, len(s.trail), 0
	for c := 1 + header; c < len(old); {
		end := c + int(old[c-sizeWord])
		glue, used, step := int(old[c-glueWord]), old[c-usedWord], int(old[c-stepWord])
		if glue >= 0 && !slices.ContainsFunc(old[c:end], s.IsTrue) {
			s.adding = slices.DeleteFunc(append(s.adding[:0], old[c:end]...), s.isFalse)
			moved := s.attach(s.adding, glue, step)
			s.arena[moved-usedWord] = used
		}
		c = end + header
	}
}

func (s *Solver) isFalse(l Lit) bool { return s.values[l] < 0 }

// forget gives a negative glue to the half of the learned clauses that has been idle longest.
func (s *Solver) forget() {
	var learned []int
	for c := 1 + header; c < len(s.arena); c += int(s.arena[c-sizeWord]) + header {
		if s.arena[c-glueWord] > keptGlue {
			learned = append(learned, c)
		}
	}
	idleness := func(c int) int { return (s.conflicts - int(s.arena[c-usedWord]) + 1) * int(s.arena[c-glueWord]) }
	slices.SortStableFunc(learned, func(c, d int) int { return cmp.Compare(idleness(c), idleness(d)) })
	for _, c := range learned[len(learned)/2:] {
		s.arena[c-glueWord] = -1
	}
	s.learnedLimit += firstLearnedLimit / 8
}
