package machine

// addAnswer is where a subgoal's clauses end. It records the answer, and fails.
func addAnswer(m *Machine, _ *instr) *instr {
	s := at[subgoal](m.e.slot(0).address())
	if s.status != incomplete || s.is(batched) && m.postpone(s) {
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
	} else if s.count > maxScanned && m.isDuplicate(s) {
		return nil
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
		m.row[0] = m.storeStruct([]word{constrainedFunctor, m.row[0], m.intern(limits.goals)})
		s.traits |= unifying
	}
	if len(m.numbered) > 0 {
		s.traits |= unifying
		m.unnumber()
	}
	if s.is(unifying) && s.tableOf().moded != nil {
		return m.addModed(s)
	}
	if m.staysPlain(s) {
		m.addPlain(s)
		return nil
	}

	i, place := m.findAnswer(s, m.row)
	isNew := i < 0
	if isNew {
		i = m.appendAnswer(s, place)
	}
	if isNew && limits != nil && m.journal != nil {
		m.noteRow(s)
	}
	if m.careful && m.delays.Len() > m.delayBase() {
		m.addCondition(s, i, isNew)
		return nil
	}
	if s.is(marked) {
		s.marks()[i] = markTrue
	}
	if limits != nil && limits.zone != nil && isNew {
		m.noteZone(s, i, *limits)
	}
	if s.width == 0 {
		// There can be no other answer, and all that runs above the newest generator works for s.
		s.status = settled
		if g := m.generators.Last(); g.owner == addressOf(s) { // rather than for a router
			m.dropAlternatives(g.choice)
		}
	}
	return nil
}

// isDuplicate reports whether the frame holds an answer that is in the bit set of s.
func (m *Machine) isDuplicate(s *subgoal) bool {
	set := &m.pending.At(int(s.depth)).answers.packed
	if set.Empty() {
		return false
	}
	packed, size := uint64(0), fieldSizes[s.width]
	for i := range int(s.width) {
		field, ok := m.field(m.e.slot(1+i).deref(), size)
		if !ok {
			return false
		}
		packed = packed<<(size&63) | field
	}
	return set.Has(packed)
}

// staysPlain reports whether s has variables, its answers are all true and ground,
// and the running branch has no condition to add to them.
func (m *Machine) staysPlain(s *subgoal) bool {
	return !s.is(unifying|marked) && s.width > 0 && (!m.careful || !m.constrained && m.delays.Len() == m.delayBase())
}

// reviewedEvery is the number of answers after which a subgoal is looked at as a large one.
const reviewedEvery = 4096

// appendAnswer adds m.row as a true answer.
func (m *Machine) appendAnswer(s *subgoal, place answerPlace) int {
	i, p := int(s.count), m.pending.At(int(s.depth))
	s.addRow(m.pool, m.row)
	switch {
	case place.slot == nil:
	case place.slot.Empty():
		p.answers.index.Fill(place.slot, place.hash, i)
	default:
		place.slot.Replace(i)
	}
	if s.count%reviewedEvery == 0 {
		m.considerBatching(s, &p.answers)
		if uintptr(s.count)%(s.capacity()/8) == 0 { // a few times before each doubling
			m.expectCharge(s.blockBytes() + 2*p.answers.bytes())
		}
	}
	if p.consumers.Len() > 0 && !p.queued {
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
