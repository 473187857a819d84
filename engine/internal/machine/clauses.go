package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/internal/memory"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A rule is a clause other than a ground fact.
type rule struct {
	head, body term.Term
	pos        syntax.Pos
	library    bool
	code       *instr // compiled on first use
	pauses
}

func (m *Machine) codeOf(r *rule) *instr {
	if r.code == nil {
		r.code = m.compile(r, false)
	}
	return r.code
}

// A clauseSet holds a predicate's clauses, numbered in the order of their
// arrival. A ground fact is only its row of keys, and is never compiled unless
// the predicate is small.
type clauseSet struct {
	arity int
	// keys has a row for each clause, and there a word for each argument of its
	// head: the stored term, or 0 for a variable.
	keys     memory.Vec[word]
	info     memory.Vec[clauseInfo]
	rules    []*rule // nil, or beyond the end, for a ground fact
	columns  []column
	indexes  []*index
	erased   uint32
	serial   uint32 // the last that a clause has been given
	reserved uint32 // the last that a reference has needed before its commit, or 0
	// blocker is the oldest choice point that stood in the way of the last sweep, or 0.
	blocker uintptr
	sweepAt uint32
	skipped int // erased clauses that calls have had to pass over
}

// clauseInfo gives the logical update view: a call sees the clauses that had
// arrived when it began, less those that had been erased by then.
type clauseInfo struct {
	erased       uint32 // how many had been, counting this one; 0 if it is alive
	line, column uint32
	serial       uint32 // see [transaction]
	origin       uint16
	front        bool // it was added before the others
	reserved     bool // it has its serial number, but is not committed
}

func (c clauseInfo) isCommitted() bool { return c.serial != 0 && !c.reserved }

// A column counts the kinds of key that an argument has.
type column struct {
	variables, open, groundCompounds int
	openFirst                        int // open compounds whose first argument is a variable
}

func (s *clauseSet) len() int   { return s.info.Len() }
func (s *clauseSet) alive() int { return s.len() - int(s.erased) }

// row returns the address of a clause's keys.
func (s *clauseSet) row(id int) word { return addressOf(s.keys.At(id * s.arity)) }

func (s *clauseSet) keysOf(id int) []word { return s.row(id).cells(s.arity) }

// rank orders the clauses as they are tried.
func (s *clauseSet) rank(id int) int {
	if s.info.At(id).front {
		return -1 - id
	}
	return 1 + id
}

func (s *clauseSet) rule(id int) *rule {
	if id < len(s.rules) {
		return s.rules[id]
	}
	return nil
}

// add appends a clause. If memory runs out, nothing has changed.
func (s *clauseSet) add(pool *memory.Pool, keys []word, r *rule, info clauseInfo) {
	id := s.len()
	s.keys.Reserve(pool, len(keys))
	s.info.Reserve(pool, 1)
	for _, ix := range s.indexes {
		ix.reserve(pool)
	}
	s.keys.Append(pool, keys)
	s.info.Push(pool, info)
	s.note(id, r)
	for _, ix := range s.indexes {
		ix.add(id)
	}
}

// note records the rule of the last clause, and the kinds of its keys.
func (s *clauseSet) note(id int, r *rule) {
	if r != nil {
		s.rules = append(append(s.rules, make([]*rule, id-len(s.rules))...), r)
	}
	if s.columns == nil {
		s.columns = make([]column, s.arity)
	}
	for i, k := range s.keysOf(id) {
		switch c := &s.columns[i]; {
		case k == 0:
			c.variables++
		case !k.isCanonical():
			c.open++
			if firstKey(k) == 0 {
				c.openFirst++
			}
		case k.hasCells():
			c.groundCompounds++
		}
	}
}

// ordered returns the live clauses in the order in which they are tried.
func (s *clauseSet) ordered() []int {
	var front, back []int
	for id, info := range s.info.Slice() {
		switch {
		case info.erased != 0:
		case info.front:
			front = append(front, id)
		default:
			back = append(back, id)
		}
	}
	slices.Reverse(front)
	return append(front, back...)
}

// ruleOf returns a clause as a rule, making one for a ground fact.
func (m *Machine) ruleOf(p *pred, id int) *rule {
	s := &p.clauses
	if r := s.rule(id); r != nil {
		return r
	}
	args := make([]term.Term, s.arity)
	for i := range args {
		args[i] = m.export(*s.row(id).cell(i))
	}
	return &rule{head: term.New(m.atoms.text(p.functor), args...), body: trueAtom, pos: m.posOf(p, id)}
}

func (r *rule) cost() uintptr {
	return uintptr(term.Size(r.head)+term.Size(r.body)+2) * exportedCellCost
}
