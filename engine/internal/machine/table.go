package machine

import (
	"unsafe"

	"github.com/pleat/pleat/engine/internal/memory"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A table holds the subgoals of one tabled predicate.
type table struct {
	pred     *pred
	call     instr
	index    memory.GroupedHash
	subgoals memory.Vec[word]
	pending  int // how many of them are on a completion stack
	tableOptions
	combiner combiner
	calls    *callZones // nil until a call has constraints

	feedsIncremental bool        // an incremental table has read it
	shapes           []callShape // of the subgoals that may be general, if it is subsumptive
}

// A subgoal is a call up to the names of its variables, with its answers. Its
// stored arguments follow it in memory.
type subgoal struct {
	answers word // the address of their block, or the block itself: see rows.go
	table   word
	count   uint32 // of the answers
	width   uint32 // the number of its variables
	depth   uint32 // its place on the completion stack, while it is there; then see recordOf
	status  status
	idle    idleness
	growths uint8 // the block has room for one answer after the first, and twice as many after each other
	traits  traits
}

// traits are bits, since there may be millions of subgoals.
type traits uint8

const (
	halved          traits = 1 << iota // the words of the rows have 32 bits: see narrow.go
	quartered                          // or 16
	spilled                            // the block lies in the pool
	fitted                             // it has no room to spare
	marked                             // it has marks
	unifying                           // returning an answer takes more than binding variables
	constrainedGoal                    // the call has constraints, which its table keeps
	batched                            // new answers wait for others: see batch.go
)

// is reports whether s has any of these traits.
func (s *subgoal) is(t traits) bool { return s.traits&t != 0 }

type status uint8

const (
	unevaluated status = iota
	incomplete
	// settled is a ground subgoal that is true, but whose component is not yet complete.
	settled
	complete
)

const subgoalSize = unsafe.Sizeof(subgoal{})

func (s *subgoal) tableOf() *table { return at[table](s.table) }
func (s *subgoal) key() word       { return addressOf(s) + word(subgoalSize) }

func (t *table) recordSize() uintptr { return subgoalSize + uintptr(t.pred.clauses.arity)*cellSize }

func (p *Program) tabled(pr *pred) *table {
	if pr.table == nil {
		if pr.table = pr.formerTable; pr.table == nil {
			pr.table = &table{pred: pr, call: instr{op: opControl, control: callTabled, pred: pr}}
			p.tables = append(p.tables, pr.table)
		}
		pr.declared = true
		pr.forgetCode()
	}
	return pr.table
}

// DeclareTables obeys a table directive, even in a program with a table/1 of its own.
func (m *Machine) DeclareTables(specs term.Term) error {
	m.at = 0
	return m.protect(func() { eachDeclared(syntax.User, specs, declared{}, m.declareTable) })
}

// findSubgoal returns the subgoal for the call in the registers, which it
// overwrites. It sets m.template to the terms that an answer's row goes to.
func (m *Machine) findSubgoal(t *table) *subgoal {
	key := m.x[:t.pred.clauses.arity]
	var hash uint32
	if t.moded != nil {
		m.numberModed(t, key)
		hash = hashCall(key)
	} else {
		hash = m.numberCall(key)
	}
	if m.tracksReads {
		m.noteReader(t.pred)
	}

	if t.index.IsFull() {
		t.index.Reserve(m.pool)
	}
	slot := t.index.Find(hash, t.index.First(hash))
	for ; !slot.Empty(); slot = t.index.Find(hash, t.index.Next(slot)) {
		if s := at[subgoal](*t.subgoals.At(slot.Entry())); sameWords(s.key(), key) {
			s.idle = calledAgain
			return s
		}
	}
	s := m.newSubgoal(t, key)
	t.index.Fill(slot, hash, t.subgoals.Len()-1)
	return s
}

// numberCall replaces a call's arguments by their stored forms, and lists its variables in m.template. It returns their hash.
func (m *Machine) numberCall(args []word) uint32 {
	const few = 8 // variables, which are found by a search, with no call in the loop
	if cap(m.template) < few {
		m.template = make([]word, few)
	}
	var h callHash
	variables, count := (*[few]word)(m.template[:few]), uint(0)
	for i, w := range args {
		if w = w.deref(); !w.isCanonical() {
			if !w.isRef() || count >= few {
				m.template = m.template[:count]
				m.numberRest(args[i:])
				return hashCall(args)
			}
			n := uint(0)
			for variables[count] = w; variables[n%few] != w; {
				n++
			}
			w, count = storedVar(int(n)), max(count, n+1)
		}
		args[i], h = w, h.with(w)
	}
	m.template = m.template[:count]
	return h.sum()
}

// numberRest goes on for numberCall in the general way, which marks each variable.
func (m *Machine) numberRest(args []word) {
	for _, v := range m.template {
		m.number(v)
	}
	for i, w := range args {
		args[i] = m.intern(w)
	}
	m.template, m.numbered = m.numbered, m.template[:0]
	for _, v := range m.template { // as unnumber would
		*v.cell(0) = v
	}
}

// numberModed is numberCall, but whatever the caller has for a moded argument, the subgoal has a new variable.
func (m *Machine) numberModed(t *table, args []word) {
	m.row = m.row[:0]
	for _, a := range t.moded {
		m.row, args[a.index] = append(m.row, args[a.index]), atomNil
	}
	m.numberCall(args)
	for i, a := range t.moded {
		args[a.index], m.template = storedVar(len(m.template)), append(m.template, m.row[i])
	}
}

// newSubgoal adds one whose variables are those of m.template.
func (m *Machine) newSubgoal(t *table, key []word) *subgoal {
	s := memory.At[subgoal](m.pool.AllocLasting(t.recordSize()))
	s.table, s.width = addressOf(t), uint32(len(m.template))
	if t.moded != nil {
		s.traits = unifying
	}
	for i, w := range key {
		*s.key().cell(i) = w
	}
	m.evaluated = true
	t.subgoals.Push(m.pool, addressOf(s))
	return s
}

// goalOf returns a subgoal as a term.
func (m *Machine) goalOf(s *subgoal) term.Term {
	m.fresh = m.fresh[:0]
	return m.export(m.loadSubgoal(s))
}

// loadSubgoal builds a subgoal whose first variables are m.fresh.
func (m *Machine) loadSubgoal(s *subgoal) word {
	f := s.tableOf().pred.functor
	args := make([]word, f.arity())
	for i := range args {
		args[i] = m.load(*s.key().cell(i))
	}
	return m.newTerm(f.name(), args...)
}
