package solver

import (
	"encoding/binary"
	"slices"

	"github.com/pleat/pleat/internal/solver/internal/sat"
)

// The backlog is the work that waits for the search to be at level 0, so that the model
// stays as it is while lemmas are collected, and while the caller adds clauses.
type backlog struct {
	clauses    []waiting
	literals   []Lit // of those clauses, one after another
	joins      [][3]Lit
	unprepared []Lit
	unread     []Lit // comparisons, which are read once it is known what guards there are
	unlinked   []Lit // equations and orderings, likewise

	lemmas    map[string]bool // those that a model has led to
	key       []byte
	allowance allowance
}

// A waiting clause matters if its owner is relevant. If that is False, it only propagates its last literal.
type waiting struct {
	owner     Lit
	origin    int
	size      int
	tautology bool // it only makes the search decide
}

// An allowance is what one query may still do of the things that need not end.
type allowance struct {
	clauses  int // from definitions that are expanded before they are relevant
	rounds   int // of instances
	branches int
	products int
	guesses  int // rounds of lemmas that speak of the model's own numbers
}

var fullAllowance = allowance{clauses: 5000, rounds: 500, branches: 2000, products: 200, guesses: 12}

// hostAllowance is less, since a host makes many checks for one query.
var hostAllowance = allowance{clauses: 5000, rounds: 500, branches: 50, products: 60, guesses: 12}

func (b *backlog) reset() {
	clear(b.lemmas)
	b.joins = b.joins[:0]
	b.clauses, b.literals, b.unprepared, b.unread, b.unlinked = b.clauses[:0], b.literals[:0], b.unprepared[:0], b.unread[:0], b.unlinked[:0]
}

func (s *Solver) add(owner Lit, origin int, clause ...Lit) {
	s.clauses, s.literals = append(s.clauses, waiting{owner: owner, origin: origin, size: len(clause)}), append(s.literals, clause...)
}

// isNew reports whether a lemma with an owner is met for the first time.
func (s *Solver) isNew(owner Lit, clause []Lit) bool {
	s.work += 200
	s.key = binary.AppendUvarint(s.key[:0], uint64(owner))
	for _, l := range clause {
		s.key = binary.AppendUvarint(s.key, uint64(l))
	}
	if s.lemmas[string(s.key)] {
		return false
	}
	if s.lemmas == nil {
		s.lemmas = map[string]bool{}
	}
	s.lemmas[string(s.key)] = true
	return true
}

// addLemma adds a clause that is true of constructors and numbers, unless it has been added.
func (s *Solver) addLemma(owner Lit, clause ...Lit) {
	if s.isNew(owner, slices.Compact(slices.Sorted(slices.Values(clause)))) {
		s.add(owner, byTheory, clause...)
	}
}

// consider makes the search give l a value, true if it can, when the owner is relevant.
func (s *Solver) consider(owner, l Lit) {
	s.add(owner, byTheory, l, l.Not())
	s.clauses[len(s.clauses)-1].tautology = true
}

// use notes that l may have to be true.
func (s *Solver) use(l Lit) {
	if a := &s.atoms[l.Var()]; !a.used[l&1] && a.kind > proposition {
		a.used[l&1], s.unprepared = true, append(s.unprepared, l)
	}
}

func (s *Solver) hasBacklog() bool {
	return len(s.clauses)+len(s.joins)+len(s.unprepared)+len(s.unread)+len(s.unlinked) > 0
}

// catchUp does all that waits. Each kind of work can make more of the others.
func (s *Solver) catchUp() error {
	for s.hasBacklog() {
		s.sat.Restart()
		s.addClauses()
		switch {
		case len(s.unprepared) > 0:
			drain(&s.unprepared, s.prepare)
		case len(s.unlinked) > 0:
			drain(&s.unlinked, s.linkIfNumeric)
		default:
			drain(&s.unread, s.read)
		}
		if err := s.spend(); err != nil {
			return err
		}
	}
	return nil
}

// drain sees to the literals that are in a queue now.
func drain(queue *[]Lit, do func(Lit)) {
	n := len(*queue)
	for i := range n {
		do((*queue)[i])
	}
	*queue = slices.Delete(*queue, 0, n)
}

func (s *Solver) addClauses() {
	rest := s.literals
	for _, w := range s.clauses {
		clause := rest[:w.size]
		rest = rest[w.size:]
		switch at := slices.IndexFunc(clause, s.sat.IsTrue); {
		case at >= 0:
			s.useAll(w.owner, clause[at:at+1])
		case w.owner == sat.False && len(clause) > 0:
			s.use(clause[len(clause)-1])
		default:
			s.useAll(w.owner, clause)
		}
		if w.tautology {
			s.sat.Require(w.owner, clause...)
		} else {
			s.sat.Add(w.owner, w.origin, clause...)
		}
	}
	for _, j := range s.joins {
		s.sat.Join(j[0], j[1], j[2])
	}
	s.clauses, s.literals, s.joins = s.clauses[:0], s.literals[:0], s.joins[:0]
}

func (s *Solver) useAll(owner Lit, clause []Lit) {
	for _, l := range clause {
		if l != owner.Not() && !s.sat.IsTrue(l.Not()) {
			s.use(l)
		}
	}
}
