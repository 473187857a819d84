package machine

import "github.com/pleat/pleat/engine/internal/memory"

// Most answers that a recursion derives are duplicates, so an incomplete subgoal
// keeps its answers in the form that tells one soonest. A few are scanned. While
// all are true, ground and made of small enough words, each is packed into a number
// in a bit set. Otherwise they have a hash index, which can also say where one is.

// maxScanned is the number of answers at which a subgoal gets a bit set or an index.
const maxScanned = 8

// An answerSet has one of its two forms, or neither.
type answerSet struct {
	packed memory.BitSet
	index  memory.Hash
}

func (a *answerSet) bytes() uintptr { return a.packed.Bytes() + a.index.Bytes() }

func (a *answerSet) free(pool *memory.Pool) {
	a.packed.Free(pool)
	a.index.Free(pool)
}

// A packed row has a field for each word: two bits of its tag, above its ordinal.
// fieldSizes gives the bits of a field, by the width of the row.
var fieldSizes = [...]uint8{
	0, memory.MemberBits, memory.MemberBits / 2, memory.MemberBits / 3,
	memory.MemberBits / 4, memory.MemberBits / 5, memory.MemberBits / 6,
}

// field packs a word into size bits, if it is canonical and fits. Integers that
// are close get close numbers, as do atoms and terms that were made at about the same time.
func (m *Machine) field(w word, size uint8) (packed uint64, ok bool) {
	ordinal := w >> 3
	if w.isAtom() {
		ordinal = w >> 32
	} else if !w.isSmall() {
		ordinal = (w - m.packing.store) / (2 * cellSize) // none is shorter
	}
	size = (size - 2) & 63
	return uint64(w>>1&3<<size | ordinal), ordinal>>size == 0 && w.isCanonical()
}

func (m *Machine) packRow(row []word) (packed uint64, ok bool) {
	if len(row) >= len(fieldSizes) {
		return 0, false
	}
	size := fieldSizes[len(row)]
	for _, w := range row {
		field, ok := m.field(w, size)
		if !ok {
			return 0, false
		}
		packed = packed<<(size&63) | field
	}
	return packed, true
}

// addPlain adds m.row, unless it is there, to a subgoal whose answers are all true and ground, as it is.
func (m *Machine) addPlain(s *subgoal) {
	if a := &m.pending.At(int(s.depth)).answers; s.count >= maxScanned && a.index.Bytes() == 0 {
		if packed, ok := m.packRow(m.row); ok && (!a.packed.Empty() || m.packAnswers(s, a)) {
			if a.packed.Add(m.pool, packed) {
				m.appendAnswer(s, answerPlace{})
			}
			return
		}
	}
	if i, place := m.findAnswer(s, m.row); i < 0 {
		m.appendAnswer(s, place)
	}
}

// packAnswers makes a subgoal's bit set, and reports whether all its answers fit.
func (m *Machine) packAnswers(s *subgoal, a *answerSet) bool {
	for i := range int(s.count) {
		packed, ok := m.packRow(s.row(i).cells(int(s.width)))
		if !ok {
			return false
		}
		a.packed.Add(m.pool, packed)
	}
	return true
}

// An answerPlace is where a search of a subgoal's index ended. Its slot is nil if there is no index.
type answerPlace struct {
	slot *memory.Slot
	hash uint32
}

// findAnswer returns the newest answer that begins with key, or -1. It gives up the bit set for good.
func (m *Machine) findAnswer(s *subgoal, key []word) (int, answerPlace) {
	if s.count < maxScanned {
		i := int(s.count) - 1
		for i >= 0 && !sameWords(s.row(i), key) {
			i--
		}
		return i, answerPlace{}
	}
	a := &m.pending.At(int(s.depth)).answers
	if a.index.Bytes() == 0 {
		a.packed.Free(m.pool)
		for i := range int(s.count) {
			if s.mark(i) != markRemoved {
				a.index.Add(m.pool, hashWords(s.row(i).cells(len(key))), i)
			}
		}
	}
	a.index.Reserve(m.pool)
	hash := hashWords(key)
	slot := a.index.First(hash)
	for !slot.Empty() && !(slot.Has(hash) && sameWords(s.row(slot.Entry()), key)) {
		slot = a.index.Next(slot)
	}
	return slot.Entry(), answerPlace{slot, hash}
}
