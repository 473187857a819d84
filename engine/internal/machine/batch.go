package machine

import "slices"

// Once a table has outgrown the processor's caches, adding an answer is mostly waiting: for the store's
// index, the stored term, and the set of answers. So its answers are gathered, and a batch of them takes each of
// those steps together. No consumer can tell, as long as the batch is added before the newest generator changes.

const (
	batchSize    = 32
	maxPostponed = 3 // the outermost compounds of a term, which are the likeliest to be rare

	// A subgoal is batched if its set of answers, or the store that they are in, has an index of so many bytes.
	minBatchedIndex = 512 << 10
)

// A batch holds answers of one subgoal, all true and ground.
type batch struct {
	target  *subgoal // nil if there are none
	rows    []word
	spines  []spine
	waiting []word // the compounds of the spines, as [Machine.descend] leaves them
}

// A spine is what remains to be stored of a term. The stored part is in the rows.
type spine struct {
	at, start, end int32 // in rows, and in waiting
	// These are of its innermost compound.
	cells int32
	hash  uint32
	entry int // the first in the store's index with that hash, or -1
}

func (b *batch) clear() {
	b.target, b.rows, b.spines, b.waiting = nil, b.rows[:0], b.spines[:0], b.waiting[:0]
}

// considerBatching is for a subgoal whose newest answer is in m.row.
func (m *Machine) considerBatching(s *subgoal, a *answerSet) {
	large := a.bytes() >= minBatchedIndex
	for _, w := range m.row {
		large = large || w.hasCells() && !m.store.shared && m.store.index.Bytes() >= minBatchedIndex
	}
	// A join overtakes the batch. The order of answers then depends on the size of the store, and the checker's results may not.
	if large && m.forbidden&Chance == 0 && m.journal == nil && !s.tableOf().subsumptive {
		s.traits |= batched
	}
}

// postpone puts the answer in the current frame in the batch, if it is plain. If not, the batch is empty afterwards.
func (m *Machine) postpone(s *subgoal) bool {
	b := &m.batch
	if b.target != s || len(b.rows) >= batchSize*int(s.width) {
		m.addBatch()
	}
	if !m.staysPlain(s) || m.constrained {
		m.addBatch()
		return false
	}
	// An error must not leave half an answer in the batch, so its slices are set last.
	rows, spines, waiting := b.rows, b.spines, b.waiting
	for i := range int(s.width) {
		w := m.e.slot(1 + i).deref()
		if !w.isCanonical() {
			base := len(m.scratch)
			var compounds int
			w, compounds = m.descend(w, 0)
			left := m.scratch[base:]
			for ; compounds > maxPostponed; compounds-- {
				w, left = m.storeInnermost(left, w)
			}
			if len(left) > 0 {
				spines = append(spines, spine{at: int32(len(rows)), start: int32(len(waiting)), end: int32(len(waiting) + len(left))})
			}
			waiting, m.scratch = append(waiting, left...), m.scratch[:base]
		}
		rows = append(rows, w)
	}
	if len(m.numbered) > 0 {
		m.unnumber()
		m.addBatch()
		return false
	}
	b.target, b.rows, b.spines, b.waiting = s, rows, spines, waiting
	return true
}

// addBatch adds the answers that were postponed. It overwrites m.row.
func (m *Machine) addBatch() {
	if m.batch.target != nil {
		m.addPostponed()
	}
}

// In what follows, each loop that only reads is kept short, so that the processor has many reads under way.

func (m *Machine) addPostponed() {
	b, s := &m.batch, m.batch.target
	for len(b.spines) > 0 {
		m.storeWave()
	}
	width, a := int(s.width), &m.pending.At(int(s.depth)).answers
	var buffer [batchSize]uint64
	keys, packed := buffer[:len(b.rows)/width], !a.packed.Empty() && a.index.Bytes() == 0
	for i := 0; packed && i < len(keys); i++ {
		keys[i], packed = m.packRow(b.rows[i*width:][:width])
	}
	var sum uint32
	if packed {
		for _, key := range keys {
			sum += a.packed.Touch(key)
		}
	} else if a.index.Bytes() > 0 {
		for i := range keys {
			keys[i] = uint64(hashWords(b.rows[i*width:][:width]))
		}
		for _, hash := range keys {
			sum += uint32(a.index.First(uint32(hash)).Entry())
		}
		for _, hash := range keys {
			if slot := a.index.Find(uint32(hash), a.index.First(uint32(hash))); !slot.Empty() {
				sum += uint32(*s.row(slot.Entry()).cell(0))
			}
		}
	}
	m.prefetched = sum
	for i, key := range keys {
		if packed && a.packed.Has(key) {
			continue
		}
		m.row = append(m.row[:0], b.rows[i*width:][:width]...)
		m.addPlain(s)
	}
	b.clear()
}

// storeWave stores the innermost compound of each spine.
func (m *Machine) storeWave() {
	b := &m.batch
	if !m.store.shared {
		m.prefetchWave()
	}
	for i := range b.spines {
		p := &b.spines[i]
		w, rest := m.storeInnermost(b.waiting[p.start:p.end], b.rows[p.at])
		b.rows[p.at], p.end = w, p.start+int32(len(rest))
	}
	b.spines = slices.DeleteFunc(b.spines, func(p spine) bool { return p.start == p.end })
}

func (m *Machine) prefetchWave() {
	b, index, base := &m.batch, &m.store.index, word(m.store.cells.Base())
	for i := range b.spines {
		p := &b.spines[i]
		cells, _ := innermost(b.waiting[p.start:p.end], b.rows[p.at])
		p.hash, p.cells = hashWords(cells), int32(len(cells))
	}
	var sum uint32
	for i := range b.spines {
		sum += uint32(index.First(b.spines[i].hash).Entry())
	}
	for i := range b.spines {
		p := &b.spines[i]
		p.entry = index.Find(p.hash, index.First(p.hash)).Entry()
	}
	last := int(m.store.cells.Top()-m.store.cells.Base())/cellSize - 1
	for i := range b.spines {
		if p := &b.spines[i]; p.entry >= 0 {
			sum += uint32(*base.cell(p.entry) + *base.cell(min(p.entry+int(p.cells)-1, last)))
		}
	}
	m.prefetched = sum
}
