package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/internal/memory"
)

// A change marks as stale the records whose reads it matches, and their readers.
// The subgoals of incremental tables are dropped at once, and others by Refresh.

// A readerIndex finds the records that have a read. Only a change brings it up to
// date, so a program that makes none never builds it.
type readerIndex struct {
	readers hashLists
	covered int // how many records
}

func (x *readerIndex) free(pool *memory.Pool) {
	x.readers.free(pool)
	x.covered = 0
}

// hash is one-to-one.
func (r read) hash() uint32 { return uint32(r) * 0x9e3779b1 }

// indexReaders reports whether there was room to index all the records.
func (p *Program) indexReaders() bool {
	return memory.Try(func() {
		for ; p.covered < p.records.Len(); p.covered++ {
			for _, r := range p.readsOf(p.covered) {
				p.readers.add(p.pool, r.hash(), uint32(p.covered))
			}
		}
	})
}

// changing is called before a clause of the dynamic predicate p is added or erased.
func (m *Machine) changing(p *pred, keys []word) {
	m.changeOfClauses(p)
	if p.incremental && m.pending.Len() > 0 {
		m.refuseChangeInUse(p)
	}
	m.noteChange(p, keys)
}

// noteChange is the part of [Machine.changing] that concerns tables. It cannot fail.
func (m *Machine) noteChange(p *pred, keys []word) {
	if m.generators.Len() == 0 || p.clauses.rules != nil || m.restsOnFacts(p) {
		m.recursions = nil
	}
	if m.untracked {
		m.allStale = m.evaluated
		return
	}
	if m.tracking() && !p.incremental {
		source := m.watchOf(p).source
		m.readSet().notes |= source
	}
	w := p.watch
	if w == nil || m.records.Len() == 0 && m.readSets.Len() == 0 {
		return
	}
	var head digest
	m.digest(&head, keys)
	if !slices.Contains(w.heads, head.known) { // no call was filed for such a head
		w.heads = append(w.heads, head.known)
		for i := range m.readSets.Len() {
			m.readSets.At(i).coarse = true
		}
		m.invalidateAllOn(w.source)
		return
	}
	matched := make([]read, 0, 16)
	for _, call := range w.calls {
		matched = append(matched, head.key(w, call, head.known))
	}
	m.invalidate(w.source, matched, !m.tracking() || p.incremental)
}

// changingCatalog is called before a predicate comes into being, is declared otherwise, or ceases to be.
func (m *Machine) changingCatalog() {
	if m.untracked {
		m.allStale = m.evaluated
		return
	}
	if m.tracking() {
		m.readSet().notes |= catalogSource
	}
	m.invalidate(catalogSource, nil, !m.tracking())
}

// dropVolatile is called before a query starts, or goes on after another.
func (p *Program) dropVolatile() {
	if p.volatileFor == 0 {
		return
	}
	p.volatileFor = 0
	if p.untracked {
		p.abolishTables()
		return
	}
	first := len(p.stale)
	p.markStale(volatileSource, nil, true)
	p.dropStale(p.stale[first:], func(*table) bool { return true })
}

func (p *Program) invalidate(source sources, matched []read, notesToo bool) {
	first := len(p.stale)
	p.markStale(source, matched, notesToo)
	p.dropStale(p.stale[first:], (*table).isPrompt)
}

func (p *Program) invalidateAllOn(source sources) {
	first := len(p.stale)
	p.markAllOn(source)
	p.dropStale(p.stale[first:], (*table).isPrompt)
}

// markStale marks the records that read the whole of a source, or some keys of it, and their readers.
func (p *Program) markStale(source sources, keys []read, notesToo bool) {
	if p.records.Len() == 0 {
		return
	} else if !p.indexReaders() {
		p.readerIndex.free(p.pool)
		p.markAllOn(source)
		return
	}
	next := len(p.stale)
	for _, key := range append(keys, source.whole()) {
		p.markReaders(key)
		if notesToo {
			p.markReaders(key.asNotes())
		}
	}
	for ; next < len(p.stale); next++ {
		p.markReaders(readOfRecord(p.stale[next]))
	}
}

func (p *Program) markReaders(r read) {
	p.readers.each(r.hash(), p.markRecord)
	p.readers.empty(r.hash())
}

// markAllOn needs no index, and looks at every record.
func (p *Program) markAllOn(source sources) {
	for i, r := range p.records.Slice() {
		if r.sources&source != 0 {
			p.markRecord(uint32(i))
		}
	}
}

func (p *Program) markRecord(i uint32) {
	if r := p.records.At(int(i)); !r.isStale() {
		r.sources |= staleSource
		p.stale = append(p.stale, i)
	}
}

// dropStale drops the subgoals that some records have in the tables that are due.
func (p *Program) dropStale(records []uint32, due func(*table) bool) {
	var dropped []word
	for _, i := range records {
		if s := p.records.At(int(i)).subgoal; s != 0 && due(at[subgoal](s).tableOf()) {
			dropped = append(dropped, s)
		}
	}
	if dropped != nil {
		p.events.Invalidations += int64(len(dropped))
		p.dropSubgoals(dropped)
	}
}

// Refresh drops every subgoal that rests on a clause that has changed. Open
// queries keep the answers that they are reading.
func (p *Program) Refresh() {
	if p.allStale {
		for _, t := range p.tables {
			p.events.Invalidations += int64(t.subgoals.Len())
		}
		p.abolishTables()
	}
	if len(p.stale) > 0 {
		p.dropStale(p.stale, func(*table) bool { return true })
		p.stale = nil
	}
}
