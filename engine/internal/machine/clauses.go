package machine

import (
	"math"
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
	keys    memory.Vec[word]
	info    memory.Vec[clauseInfo]
	rules   []*rule // nil, or beyond the end, for a ground fact
	columns []column
	indexes []*index
	erased  uint32
	sweepAt uint32
	skipped int // erased clauses that calls have had to pass over
}

// clauseInfo gives the logical update view: a call sees the clauses that had
// arrived when it began, less those that had been erased by then.
type clauseInfo struct {
	erased       uint32 // how many had been, counting this one; 0 if it is alive
	line, column uint32
	file         uint16
	front        bool // it was added before the others
}

// A column counts the kinds of key that an argument has.
type column struct {
	variables, open, groundCompounds int
	openFirst                        int // open compounds whose first argument is a variable
}

func (s *clauseSet) len() int   { return s.info.Len() }
func (s *clauseSet) alive() int { return s.len() - int(s.erased) }

// row returns the address of a clause's keys.
func (s *clauseSet) row(id int) word { return addressOf(s.keys.At(id * s.arity)) }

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
	if r != nil {
		s.rules = append(append(s.rules, make([]*rule, id-len(s.rules))...), r)
	}
	if s.columns == nil {
		s.columns = make([]column, s.arity)
	}
	for i, k := range keys {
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
	for _, ix := range s.indexes {
		ix.add(id)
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

func (p *Program) posOf(pr *pred, id int) syntax.Pos {
	info := pr.clauses.info.At(id)
	return syntax.Pos{File: p.files[info.file], Line: int(info.line), Column: int(info.column)}
}

func (p *Program) infoAt(pos syntax.Pos) clauseInfo {
	file := len(p.files) - 1
	if p.files[file] != pos.File {
		if file = slices.Index(p.files, pos.File); file < 0 && len(p.files) <= math.MaxUint16 {
			file, p.files = len(p.files), append(p.files, pos.File)
		}
	}
	return clauseInfo{line: uint32(pos.Line), column: uint32(pos.Column), file: uint16(max(file, 0))}
}

// erase removes a clause. It stays in place, for the calls that began earlier,
// until enough have been erased, or passed over, to pay for a sweep.
func (m *Machine) erase(p *pred, id int) {
	s := &p.clauses
	if s.info.At(id).erased != 0 {
		return
	}
	m.changing(p, s.row(id).cells(s.arity))
	s.erased++
	s.info.At(id).erased = s.erased
	if s.erased < s.sweepAt || int(s.erased)+s.skipped/8 < 16+s.alive() {
		return
	}
	scanned, inUse := uint32(0), false
	for c := range m.eachOpenChoice {
		scanned++
		if inUse = c.alt == addressOf(&routines.nextClause) && at[index](c.a).pred == p; inUse {
			break
		}
	}
	if !inUse {
		m.sweep(p)
	}
	s.sweepAt = s.erased + scanned
}

// sweep renumbers the live clauses.
func (m *Machine) sweep(p *pred) {
	old, kept := &p.clauses, clauseSet{arity: p.clauses.arity}
	for id, info := range old.info.Slice() {
		if info.erased == 0 {
			kept.add(m.pool, old.row(id).cells(old.arity), old.rule(id), info)
		}
	}
	for id, r := range old.rules {
		if r != nil && old.info.At(id).erased != 0 {
			m.budget.Refund(r.cost())
		}
	}
	old.keys.Free(m.pool)
	old.info.Free(m.pool)
	for _, ix := range old.indexes {
		ix.free(m.pool)
	}
	p.clauses = kept
}

func (r *rule) cost() uintptr {
	return uintptr(term.Size(r.head)+term.Size(r.body)+2) * exportedCellCost
}
