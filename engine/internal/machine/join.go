package machine

import "slices"

// The last goal of a tabled clause is the innermost loop of a join. If it reads
// facts or a table, and only the subgoal's new answer follows, its rows go
// straight into that subgoal: with no choice point, no binding and no instruction.

// A join turns the rows of a relation into answers. The words that are the same in all of them are in m.row.
type join struct {
	target  *subgoal
	answers *answerSet
	columns []joinColumn
	fixed   uint64 // the fields of those words, in a packed row
	size    uint8  // of a field, or 0 if the answers cannot be packed
}

// A joinColumn is a word of the answers that comes from the rows.
type joinColumn struct {
	from, to int32
	shift    uint8 // of its field
}

// endsInAnswer reports whether the running goal is the last of a subgoal's clause.
func (m *Machine) endsInAnswer() bool { return at[instr](m.cp).flags == answerSite }

// startJoin prepares m.join for such a goal, if its answers will be plain. The
// terms stand for the columns of a row: each is ground, or a variable that occurs once.
func (m *Machine) startJoin(terms []word) bool {
	s, j := at[subgoal](m.e.slot(0).address()), &m.join
	if s.status != incomplete || !m.staysPlain(s) {
		return false
	}
	j.target, j.answers = s, &m.pending.At(int(s.depth)).answers
	j.columns, j.fixed, j.size, m.row = j.columns[:0], 0, 0, m.row[:0]
	if int(s.width) < len(fieldSizes) {
		j.size = fieldSizes[s.width]
	}
	for i := range int(s.width) {
		w, shift := m.e.slot(1+i).deref(), uint8(int(s.width)-1-i)*j.size
		m.row = append(m.row, w)
		if !w.isCanonical() {
			from := slices.Index(terms, w)
			if from < 0 {
				return false
			}
			j.columns = append(j.columns, joinColumn{int32(from), int32(i), shift})
		} else if field, ok := m.field(w, j.size); ok {
			j.fixed |= field << (shift & 63)
		} else {
			j.size = 0
		}
	}
	return true
}

// firstUnknown returns the first of n rows, stride bytes apart, whose answer is not known to be
// a duplicate, or n. Most of a join's time is spent here, so it calls nothing.
func (m *Machine) firstUnknown(row, stride word, n int) int {
	j := &m.join
	set, size := &j.answers.packed, j.size
	if size == 0 || set.Empty() {
		return 0
	}
	if len(j.columns) == 1 {
		fixed, shift := j.fixed, j.columns[0].shift&63
		row += word(j.columns[0].from) * cellSize
		for i := range n {
			if field, ok := m.field(*row.cell(0), size); !ok || !set.Has(fixed|field<<shift) {
				return i
			}
			row += stride
		}
		return n
	}
	for i := range n {
		packed := j.fixed
		for _, c := range j.columns {
			field, ok := m.field(*row.cell(int(c.from)), size)
			if !ok {
				return i
			}
			packed |= field << (c.shift & 63)
		}
		if !set.Has(packed) {
			return i
		}
		row += stride
	}
	return n
}

// joinRow adds the answer that a row gives.
func (m *Machine) joinRow(row word) {
	for _, c := range m.join.columns {
		m.row[c.to] = *row.cell(int(c.from))
	}
	m.addPlain(m.join.target)
}

// maxJoined is the most rows in one join, which nothing can interrupt. Between two, the
// query can be stopped or memory freed, since their rows count as calls.
const maxJoined = pollEvery

// endJoin fails, as the last answer would have.
func (m *Machine) endJoin() *instr {
	if m.fuel < 0 {
		m.attend(0, m.cp)
	}
	return nil
}

// joinsAnswers is startJoin for a call of s, whose variables are in m.template.
func (m *Machine) joinsAnswers(s *subgoal) bool {
	return m.endsInAnswer() && !s.is(unifying|marked) && m.startJoin(m.template)
}

// joinComplete joins all the answers of a complete subgoal, and ends the join.
func (m *Machine) joinComplete(s *subgoal) *instr {
	const batch = 128 // rows that are widened at a time
	stride := word(s.width) * cellSize
	for first := 0; first < int(s.count); first += batch {
		rows, n := s.row(first), min(batch, int(s.count)-first)
		if s.isNarrow() {
			rows = m.widenRows(s, first, n)
		}
		for i := 0; i < n; i++ {
			if i += m.firstUnknown(rows+word(i)*stride, stride, n-i); i < n {
				m.joinRow(rows + word(i)*stride)
			}
		}
	}
	m.fuel -= int32(s.count)
	return m.endJoin()
}

// joinAnswers joins the answers of an incomplete subgoal from first on, also those that it adds itself.
// It returns where it stopped.
func (m *Machine) joinAnswers(s *subgoal, first int) int {
	for i := first; ; {
		n := min(int(s.count), first+maxJoined) - i
		if n == 0 {
			m.fuel -= int32(i - first)
			return i
		}
		known := m.firstUnknown(s.row(i), word(s.width)*cellSize, n)
		if i += known; known < n {
			m.joinRow(s.row(i))
			i++
		}
	}
}

// joinsFacts is startJoin for a lookup.
func (m *Machine) joinsFacts(args []word) bool {
	for i, a := range args {
		if a.isRef() && slices.Contains(args[:i], a) {
			return false
		}
	}
	return m.startJoin(args)
}

// joinFacts joins the facts of a lookup, of which the first two have been found. It returns the first two that are left.
func (m *Machine) joinFacts(ix *index, first, second link, v view, args []word) (link, link) {
	for n := 0; first != 0 && n < maxJoined; n++ {
		if row := ix.pred.clauses.row(int(first - 1)); m.firstUnknown(row, 0, 1) == 0 {
			m.joinRow(row)
		}
		if first = second; first != 0 {
			second = ix.matching(ix.after(first), v, args)
		}
		m.fuel--
	}
	return first, second
}
