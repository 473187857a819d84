package machine

import "github.com/pleat/pleat/engine/internal/memory"

// maxScanned is the number of answers at which a subgoal gets a hash index.
const maxScanned = 8

// addAnswer is where a subgoal's clauses end. It records the answer, and fails.
func addAnswer(m *Machine, _ *instr) *instr {
	s := at[subgoal](m.e.slot(0).address())
	if s.status != incomplete {
		return nil
	}
	var limits *constrainedAnswer
	if m.constrained {
		if limits = m.admit(s); limits == nil {
			return nil
		} else if limits.cases != nil { // each of which returns here
			copy(m.x[:], limits.cases)
			return between(m, nil)
		}
	}
	m.row = m.row[:0]
	for i := range int(s.width) {
		w := m.e.slot(1 + i).deref()
		if !w.isCanonical() {
			w = m.internSlow(w, 0)
		}
		m.row = append(m.row, w)
	}
	for i := 0; i < len(m.numbered) && m.forbidden&Inspection != 0; i++ {
		if !m.constrained || !m.isNumeric(m.numbered[i]) {
			m.effect(Inspection, "leaves a variable unbound that is no number")
		}
	}
	if limits != nil && limits.goals != atomNil {
		m.row[0], s.general = m.storeStruct([]word{constrainedFunctor, m.row[0], m.intern(limits.goals)}), true
	}
	if len(m.numbered) > 0 {
		s.general = true
		m.unnumber()
	}
	if s.general && s.tableOf().moded != nil {
		return m.addModed(s)
	}

	i, place := m.findAnswer(s, m.row)
	isNew := i < 0
	if isNew {
		i = m.appendAnswer(s, len(m.row), place)
	}
	if isNew && limits != nil && m.journal != nil {
		m.noteRow(s)
	}
	if m.careful && m.delays.Len() > m.delayBase() {
		m.addCondition(s, i, isNew)
		return nil
	}
	if s.marks.Len() > 0 {
		*s.marks.At(i) = markTrue
	}
	if limits != nil && limits.zone != nil && isNew {
		m.noteZone(s, i, *limits)
	}
	if s.width == 0 {
		// There can be no other answer, and all that runs above the newest generator works for s.
		s.status = settled
		m.cutTo(m.generators.Last().choice)
	}
	return nil
}

// An answerPlace is where a search of a subgoal's index ended. Its slot is nil if there is no index.
type answerPlace struct {
	slot *memory.Slot
	hash uint32
}

// findAnswer returns the newest answer that begins with key, or -1.
func (m *Machine) findAnswer(s *subgoal, key []word) (int, answerPlace) {
	if s.count < maxScanned {
		i := int(s.count) - 1
		for i >= 0 && !sameWords(s.row(i), key) {
			i--
		}
		return i, answerPlace{}
	}
	p := m.pending.At(int(s.depth))
	index, hash := &p.answers, p.hashAnswer(key)
	index.Reserve(m.pool)
	slot := index.First(hash)
	for !slot.Empty() && !(slot.Has(hash) && (!p.mayCollide || sameWords(s.row(slot.Entry()), key))) {
		slot = index.Next(slot)
	}
	return slot.Entry(), answerPlace{slot, hash}
}

// hashAnswer is one-to-one on keys whose small integers and atoms fit in 32 bits
// together. While a subgoal has met no other key, finding a duplicate need not
// read its row, which in a large table is the second of two cache misses.
func (p *pending) hashAnswer(key []word) uint32 {
	width := 0
	if len(key) < len(packedWidths) {
		width = int(packedWidths[len(key)])
	}
	var packed word
	for _, w := range key {
		code := w >> 3 << 1
		if w.isAtom() {
			code = w>>32<<1 | 1
		}
		if w.hasCells() || !w.isCanonical() || code>>(width&63) != 0 || width == 0 {
			p.mayCollide = true
			return hashWords(key)
		}
		packed = packed<<(width&63) | code
	}
	hash := uint32(packed) * 0x9e3779b1
	return (hash ^ hash>>15) * 0x85ebca6b
}

// packedWidths gives the bits for each word of a key, by the key's length.
var packedWidths = [...]uint8{0, 32, 16, 10, 8}

// appendAnswer adds m.row as a true answer, indexed by its first keyWidth words.
func (m *Machine) appendAnswer(s *subgoal, keyWidth int, place answerPlace) int {
	i, p := int(s.count), m.pending.At(int(s.depth))
	s.rows.Append(m.pool, m.row)
	if s.marks.Len() > 0 {
		s.marks.Push(m.pool, markTrue)
	}
	switch s.count++; {
	case s.count == maxScanned:
		for j := range maxScanned {
			if s.mark(j) != markRemoved {
				p.answers.Add(m.pool, p.hashAnswer(s.row(j).cells(keyWidth)), j)
			}
		}
	case place.slot == nil:
	case place.slot.Empty():
		p.answers.Fill(place.slot, place.hash, i)
	default:
		place.slot.Replace(i)
	}
	if p.consumers != 0 {
		m.enqueue(s)
	}
	return i
}

func (m *Machine) enqueue(s *subgoal) {
	if p := m.pending.At(int(s.depth)); !p.queued {
		p.queued = true
		m.work.Push(m.pool, s.depth)
	}
}

// compact drops a complete subgoal's removed answers, and its marks if all the rest are true.
func (s *subgoal) compact(pool *memory.Pool) {
	n, allTrue := 0, true
	for i, mark := range s.marks.Slice() {
		if mark != markRemoved {
			copy(s.row(n).cells(int(s.width)), s.row(i).cells(int(s.width)))
			*s.marks.At(n), allTrue = mark, allTrue && mark == markTrue
			n++
		}
	}
	s.count = uint32(n)
	s.rows.SetLen(n * int(s.width))
	s.marks.SetLen(n)
	if allTrue {
		s.marks.Free(pool)
	}
}
