package machine

import (
	"math"
	"sort"
	"sync/atomic"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A transaction changes a program in place, and keeps what is needed to undo
// that, to log it, and to copy the program as it was. All three cost what the
// transaction has done, whatever the size of the program.
//
// A committed clause has a serial number, which is the same in every replica. So
// the clauses that the transaction has added are those at the end that have none, or only a reserved one.
type transaction struct {
	touched []*pred
	globals map[global]word // their committed values, with 0 for none
	ops     *syntax.Ops     // the committed ones, which replicas share
	origins int
	changes int
	// reshaped says that there has been a change that no log describes: to
	// declarations, operators or static clauses.
	reshaped bool
	// abolished says that tables were abolished on request.
	abolished bool
}

// committed is how a predicate was when the open transaction began.
type committed struct {
	definition
	erased uint32   // how many of its clauses had been
	gone   []uint32 // the serial numbers of those that have been erased since
	// clauses is nil until a sweep is about to remove one of those. It then has all the committed clauses.
	clauses *clauseSet
}

// transactions are a program's part of all this.
type transactions struct {
	// Host, if not nil, is consulted before changes and at other times.
	Host Host
	// Defining, if not nil, may refuse a predicate's first clause or declaration.
	Defining func(syntax.Predicate) error

	tx *transaction // nil unless one is open
	// A table that reads one global rests on them all. The notes that the
	// evaluation of a table keeps for itself do not count as changes.
	globalsChanged bool
	harmless       map[term.Functor]bool        // see [Program.MayChange]
	meanings       map[syntax.Predicate]meaning // see [Program.resolveQuery]
	// The serial numbers of a new predicate come after this one, so that a
	// reference to a clause of one that has been freed never means another.
	freedSerial uint32
	// Those that a transaction gives come after this one, the last that a reference has had before
	// its commit. The replicas share it, since they hear nothing of a transaction that is rolled back.
	promisedSerial *atomic.Uint32
}

// Begin opens a transaction, which ends with [Machine.Commit] or [Machine.Rollback].
func (p *Program) Begin() { p.tx = &transaction{ops: p.Ops, origins: len(p.origins)} }

// Changes returns a number that grows with every change that the open transaction makes.
func (p *Program) Changes() int { return p.tx.changes }

// write is called before any change. It returns nil if the program has no use for transactions.
func (m *Machine) write() *transaction {
	if m.tx == nil && m.Host != nil {
		stopOn(m.Host.Write())
	}
	if m.tx != nil {
		m.tx.changes++
	}
	return m.tx
}

// touch is called before a clause of p is added or erased.
func (m *Machine) touch(p *pred) {
	tx := m.write()
	if tx == nil || p.committed != nil {
		return
	}
	p.committed = &committed{definition: p.definition(), erased: p.clauses.erased}
	tx.touched, tx.reshaped = append(tx.touched, p), tx.reshaped || !p.dynamic
}

// reshape is called before a change to p's definition.
func (m *Machine) reshape(p *pred) {
	if m.touch(p); m.tx != nil {
		m.tx.reshaped = true
	}
	m.meanings = nil
	m.changingCatalog()
}

// touchGlobal is called before a global is set or removed.
func (m *Machine) touchGlobal(g global) {
	tx := m.write()
	if tx == nil {
		return
	}
	if tx.globals == nil {
		tx.globals = map[global]word{}
	}
	if _, noted := tx.globals[g]; !noted {
		tx.globals[g] = m.globals[g]
	}
	m.globalsChanged = m.globalsChanged || m.generators.Len() == 0
}

// abolishing is called before tables are abolished on request. The other replicas must
// do likewise, since the tables may rest on what lies outside the program.
func (m *Machine) abolishing() {
	if m.forbidden&Changes == 0 && m.write() != nil {
		m.tx.abolished = true
	}
}

// changeOfSettings is called before a change to m.Ops.
func (m *Machine) changeOfSettings() {
	if m.write() != nil {
		m.OwnOps()
	}
}

// OwnOps returns operators that the open transaction may change. Any table may rest on them, or on the imports that they hold.
func (p *Program) OwnOps() *syntax.Ops {
	if p.Ops == p.tx.ops {
		p.Ops, p.tx.reshaped = p.Ops.Clone(), true
	}
	p.tx.changes++
	p.allStale = p.evaluated
	return p.Ops
}

// Settle drops the tables that changes have made stale. It comes before each query, and
// not at each commit, since a query that commits as it goes keeps its ordinary tables.
func (p *Program) Settle() {
	if p.globalsChanged {
		p.allStale = p.allStale || p.untracked
		p.markStale(globalSource, nil, true)
	}
	p.globalsChanged = false
	p.Refresh()
}

// EndIfUnchanged ends a transaction that has made no change, and reports whether none is open now.
func (p *Program) EndIfUnchanged() bool {
	if p.tx != nil && p.tx.changes == 0 {
		p.tx = nil
	}
	return p.tx == nil
}

// Commit ends the transaction. It returns its log, or nil if that would not
// describe it or would take more than about limit bytes.
func (m *Machine) Commit(limit int) *Log {
	tx := m.tx
	m.tx = nil
	var log *packer
	if limit > 0 && !tx.reshaped && len(m.origins) == tx.origins {
		log = m.newPacker()
		log.abolish = tx.abolished
		for g := range tx.globals {
			log.global(g, m.globals[g])
		}
	}
	for _, p := range tx.touched {
		s, was := &p.clauses, p.committed
		first := s.firstUncommitted()
		s.reserved = max(s.reserved, m.promisedSerial.Load())
		if max(s.serial, s.reserved) > math.MaxUint32-2-uint32(s.len()-first) {
			s.releaseSerials()
			s.serial, first, log = 0, 0, nil
		}
		if s.number(first); tx.reshaped || len(s.rules) > first {
			m.harmless = nil
		}
		if log != nil && !log.changes(p, was.gone, first, limit) {
			log = nil
		}
		if p.committed = nil; was.clauses != nil {
			m.freeClauses(was.clauses)
		}
	}
	if len(m.origins) != tx.origins {
		m.sweepOrigins()
	}
	if log == nil {
		return nil
	}
	return log.Log
}

func (s *clauseSet) firstUncommitted() int {
	id := s.len()
	for id > 0 && !s.info.At(id-1).isCommitted() {
		id--
	}
	return id
}

// number gives serial numbers to the clauses from first on. No other replica hears of
// one that is erased already, so that repeats the number before it.
func (s *clauseSet) number(first int) {
	s.serial, s.reserved = max(s.serial, s.reserved, 1), 0
	for id := first; id < s.len(); id++ {
		info := s.info.At(id)
		if info.reserved {
			info.reserved = false
			continue
		} else if info.erased == 0 {
			s.serial++
		}
		info.serial = s.serial
	}
}

// from returns the first clause that has no serial number, or whose number is at least this one.
func (s *clauseSet) from(serial uint32) int {
	return sort.Search(s.len(), func(id int) bool { return s.info.At(id).serial-1 >= serial-1 })
}
