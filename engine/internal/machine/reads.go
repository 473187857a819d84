package machine

import "github.com/pleat/pleat/engine/internal/memory"

// What a component reads is noted while it is evaluated, and becomes a [record]
// when it is complete. Its subgoals depend on each other, so they share one list.

// A read is the key of a call to a dynamic predicate, which is odd, or twice the number of a record.
type read uint32

func readOfRecord(i uint32) read { return read(i << 1) }
func readOfHash(h uint64) read   { return read(finish(h) | 1) }

func (r read) record() (i uint32, ok bool) { return uint32(r >> 1), r&1 == 0 }

// asNotes is the key of a read by a component that also changed the predicate, as
// to count its calls. Only a change from outside all tables invalidates it.
func (r read) asNotes() read { return r ^ 0x5bd1e994 }

// sources is a set of what an answer may rest on. Each dynamic predicate has a
// bit, which it shares with others if there are many.
type sources uint32

const (
	staleSource    sources = 1 << iota // something that has since changed
	volatileSource                     // something outside the program
	catalogSource                      // which predicates exist
	globalSource                       // global variables and flags
	firstPredSource
	predSources = 28
)

// whole is the key that any change to a source matches.
func (s sources) whole() read { return readOfHash(mix(0, word(s))) }

// maxReads is the number of reads beyond which a component keeps only its sources.
const maxReads = 1 << 12

// A readSet is what an incomplete component has read. One that has read nothing has none.
type readSet struct {
	depth   uint32 // of a subgoal in the component
	start   uint32 // of its reads
	sources sources
	notes   sources // those that were changed during its evaluation, and are not incremental
	coarse  bool    // it keeps no reads, and depends on the whole of each source
}

// A pendingRead has the source of a key, or none for a record.
type pendingRead struct {
	read
	source sources
}

// readStacks belong to a machine's evaluation.
type readStacks struct {
	readSets memory.Vec[readSet]
	reads    memory.Vec[pendingRead]
	// allSources are those of every set since there was last none.
	allSources sources
}

func (s *readStacks) free(pool *memory.Pool) {
	s.readSets.Free(pool)
	s.reads.Free(pool)
}

// tracking reports whether what is read now must be noted.
func (m *Machine) tracking() bool { return !m.untracked && m.generators.Len() > 0 }

// readSet returns that of the newest component.
func (m *Machine) readSet() *readSet { return m.readSetFrom(*m.leaders.Last()) }

// readSetFrom returns the one set for the subgoals from a depth on. Components
// that have merged since they last read have their sets merged here.
func (m *Machine) readSetFrom(depth uint32) *readSet {
	if m.readSets.Len() == 0 {
		m.allSources = 0
	}
	if m.readSets.Len() == 0 || m.readSets.Last().depth < depth {
		m.readSets.Push(m.pool, readSet{depth: depth, start: uint32(m.reads.Len())})
	}
	for n := m.readSets.Len(); n > 1 && m.readSets.At(n-2).depth >= depth; n-- {
		older, newer := m.readSets.At(n-2), m.readSets.At(n-1)
		older.sources |= newer.sources
		older.notes |= newer.notes
		older.coarse = older.coarse || newer.coarse
		m.readSets.SetLen(n - 1)
	}
	return m.readSets.Last()
}

func (m *Machine) addSources(r *readSet, s sources) {
	r.sources |= s
	m.allSources |= s
}

func (m *Machine) addRead(r *readSet, key read, source sources) {
	switch n := m.reads.Len() - int(r.start); {
	case r.coarse || n >= maxReads:
		r.coarse = true
		m.reads.SetLen(int(r.start))
	case n == 0 || m.reads.Last().read != key:
		m.reads.Push(m.pool, pendingRead{key, source})
	}
}

// noteScan is called, when tracking, before a dynamic predicate's clauses are searched for the arguments in the registers.
func (m *Machine) noteScan(p *pred) {
	if m.tracksReads {
		m.noteReader(p)
	}
	w, r := m.watchOf(p), m.readSet()
	m.addSources(r, w.source)
	if r.coarse {
		return
	}
	var args digest
	m.digest(&args, m.x[:p.clauses.arity])
	w.noteCall(args.known)
	for _, shape := range w.heads {
		m.addRead(r, args.key(w, args.known, shape), w.source)
	}
}

// noteUse is called before the answers of a subgoal are used.
func (m *Machine) noteUse(s *subgoal) {
	if s.status == settled {
		m.noteSettled(s)
	} else if m.records.Len() > 0 {
		m.noteRecord(s)
	}
}

// noteSettled is for a subgoal that has no record yet, and that its reader need not wait for.
// The reader depends on the whole of each source that the evaluation has read so far.
func (m *Machine) noteSettled(s *subgoal) {
	if m.readSets.Len() == 0 || s.depth >= *m.leaders.Last() {
		return
	}
	r, all := m.readSet(), m.allSources
	if s.tableOf().isPrompt() {
		all &^= staleSource
	}
	r.sources |= all
	r.coarse = true
}

func (m *Machine) noteRecord(s *subgoal) {
	if used := m.recordOf(s); used != nil && m.tracking() {
		r := m.readSet()
		m.addSources(r, used.sources)
		m.addRead(r, readOfRecord(s.depth), 0)
	}
}

// noteSource is called before the whole of a source is read.
func (m *Machine) noteSource(source sources) {
	if m.tracking() {
		r := m.readSet()
		m.addSources(r, source)
		m.addRead(r, source.whole(), source)
	}
}

// noteVolatile is called before something is read whose changes the program is
// not told of. The tables that rest on it last only until another query runs.
func (m *Machine) noteVolatile() {
	if m.generators.Len() > 0 {
		m.volatileFor = memory.Address(m)
	}
	m.noteSource(volatileSource)
}

// dropReadSets is for the subgoals from a depth on, which have been given up. The
// one that called them may have caught their exception, and so inherits their reads.
func (m *Machine) dropReadSets(depth int) {
	if depth == 0 {
		m.readSets.SetLen(0)
		m.reads.SetLen(0)
	} else if m.readSets.Len() > 0 && int(m.readSets.Last().depth) >= depth {
		m.readSetFrom(uint32(depth)).depth = uint32(depth - 1)
	}
}
