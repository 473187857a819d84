package machine

import (
	"unsafe"

	"github.com/pleat/pleat/engine/internal/memory"
)

// A record says what a complete subgoal read, if any of that can change. Records
// are kept in the order of completion, so each reads only earlier ones. One outlasts
// its subgoal while another's rests on it.
type record struct {
	subgoal word    // 0 once it has been dropped
	sources sources // of all that it rests on, however indirectly
	end     uint32  // of its reads
}

func (r *record) isStale() bool { return r.sources&staleSource != 0 }

// dependencies are a program's records, and what finds the ones that a change invalidates.
type dependencies struct {
	records  memory.Vec[record]
	recorded memory.Vec[read] // the reads of each record in turn
	garbage  int              // records and reads of dropped subgoals, since the last compaction
	readerIndex

	stale       []uint32 // the records whose subgoals wait for [Program.Refresh]
	allStale    bool     // and whether all others do
	volatileFor uintptr  // the address of the machine whose subgoals may rest on volatileSource, or 0
	untracked   bool     // see [Program.Untrack]
	watches     uint64
}

// Untrack saves the cost of noting what tables read, unless some are incremental.
// It is for a program that will change no more: any change then invalidates all tables.
func (p *Program) Untrack() { p.untracked = !p.tracksReads }

// recordOf returns that of a complete subgoal, whose depth is then its number, or nil.
func (d *dependencies) recordOf(s *subgoal) *record {
	if int(s.depth) < d.records.Len() && d.records.At(int(s.depth)).subgoal == addressOf(s) {
		return d.records.At(int(s.depth))
	}
	return nil
}

func (d *dependencies) readsOf(i int) []read {
	start := uint32(0)
	if i > 0 {
		start = d.records.At(i - 1).end
	}
	return d.recorded.Slice()[start:d.records.At(i).end]
}

func (d *dependencies) recordBytes(s *subgoal) uintptr {
	if d.recordOf(s) == nil {
		return 0
	}
	return unsafe.Sizeof(record{}) + uintptr(len(d.readsOf(int(s.depth))))*unsafe.Sizeof(read(0))
}

// reserveRecords reports, given that something has been read, whether the component at a depth has
// read it. If so it makes sure that [Machine.recordComponent] will not run out of memory.
func (m *Machine) reserveRecords(depth int) bool {
	if int(m.readSets.Last().depth) < depth {
		return false
	}
	r, subgoals := m.readSetFrom(uint32(depth)), m.pending.Len()-depth
	m.records.Reserve(m.pool, subgoals)
	m.recorded.Reserve(m.pool, m.reads.Len()-int(r.start)+subgoals+int(8*unsafe.Sizeof(r.sources)))
	return true
}

// recordComponent gives the leader of the newest component all its reads, and has the rest read the leader.
func (m *Machine) recordComponent(depth int) {
	r := *m.readSets.Last()
	if r.sources != 0 {
		leader := readOfRecord(uint32(m.records.Len()))
		m.recordReads(r)
		for i := depth; i < m.pending.Len(); i++ {
			if i > depth {
				m.recorded.Push(m.pool, leader)
			}
			s := at[subgoal](m.pending.At(i).subgoal)
			s.depth = uint32(m.records.Len())
			m.records.Push(m.pool, record{addressOf(s), r.sources, uint32(m.recorded.Len())})
			if r.sources&staleSource != 0 {
				m.stale = append(m.stale, s.depth)
			}
		}
	}
	m.reads.SetLen(int(r.start))
	m.readSets.SetLen(m.readSets.Len() - 1)
	if r.notes != 0 && depth > 0 {
		m.readSetFrom(uint32(depth - 1)).notes |= r.notes
	}
}

func (m *Machine) recordReads(r readSet) {
	reads := m.reads.Slice()[r.start:]
	for _, p := range reads {
		// A subgoal that this very evaluation has invalidated will pass on no further change.
		if i, ok := p.record(); ok && m.records.At(int(i)).isStale() {
			r.coarse = true
		}
	}
	add := func(key read, source sources) {
		if source&r.notes != 0 {
			key = key.asNotes()
		}
		m.recorded.Push(m.pool, key)
	}
	if !r.coarse {
		for _, p := range reads {
			add(p.read, p.source)
		}
		return
	}
	for rest := r.sources; rest != 0; rest &= rest - 1 {
		add((rest & -rest).whole(), rest&-rest)
	}
}

// forgetRecord is for a subgoal that is being dropped.
func (d *dependencies) forgetRecord(s *subgoal) {
	if r := d.recordOf(s); r != nil {
		r.subgoal = 0
		d.garbage += 1 + len(d.readsOf(int(s.depth)))
	}
}

// tidyRecords compacts the records once half of them may be garbage.
func (p *Program) tidyRecords() {
	if 2*p.garbage > p.records.Len()+p.recorded.Len() {
		p.compactRecords()
	}
}

// compactRecords frees the records that no subgoal rests on, and renumbers the rest.
func (p *Program) compactRecords() {
	numbers := p.neededRecords()
	renumber := func(r read) read {
		if i, ok := r.record(); ok {
			return readOfRecord(numbers[i])
		}
		return r
	}
	p.readerIndex.free(p.pool)
	p.stale, p.garbage = nil, 0
	var kept, start, end uint32
	for i, r := range p.records.Slice() {
		reads := p.recorded.Slice()[start:r.end]
		if start = r.end; numbers[i] == 0 {
			continue
		}
		if r.isStale() {
			reads, p.stale = nil, append(p.stale, kept)
		}
		for _, old := range reads {
			*p.recorded.At(int(end)) = renumber(old)
			end++
		}
		if r.subgoal != 0 {
			at[subgoal](r.subgoal).depth = kept
		}
		*p.records.At(int(kept)), numbers[i] = record{r.subgoal, r.sources, end}, kept
		kept++
	}
	p.records.SetLen(int(kept))
	p.recorded.SetLen(int(end))
	if kept == 0 {
		p.records.Free(p.pool)
		p.recorded.Free(p.pool)
	}
	for _, m := range p.open {
		for i := range m.reads.Len() {
			m.reads.At(i).read = renumber(m.reads.At(i).read)
		}
	}
}

// neededRecords has 1 for each record that some subgoal, complete or not, rests on.
func (p *Program) neededRecords() []uint32 {
	needed := make([]uint32, p.records.Len())
	need := func(r read) {
		if i, ok := r.record(); ok {
			needed[i] = 1
		}
	}
	for _, m := range p.open {
		for _, r := range m.reads.Slice() {
			need(r.read)
		}
	}
	for i := len(needed) - 1; i >= 0; i-- {
		r := p.records.At(i)
		if r.subgoal != 0 {
			needed[i] = 1
		}
		if needed[i] != 0 && !r.isStale() {
			for _, earlier := range p.readsOf(i) {
				need(earlier)
			}
		}
	}
	return needed
}
