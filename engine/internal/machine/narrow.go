package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/internal/memory"
)

// A complete subgoal's rows are only read, so if all their words fit in a half or a quarter of the space they are kept so.

// minNarrowed is the number of words from which narrowing is worth a move.
const minNarrowed = 64

// narrowed returns what widens to w, if anything does: two bits of its tag, below
// the integer, the number of the atom, or the place of the compound in the store.
func (w word) narrowed(store word) int32 {
	ordinal := w >> 3
	if w.isAtom() {
		ordinal = w >> 32
	} else if !w.isSmall() {
		ordinal = (w - store) >> 3
	}
	return int32(ordinal<<2 | w>>1&3)
}

func widened(n int32, store word) word {
	ordinal := word(n >> 2)
	switch tag := word(n&3)<<1 | canonicalBit; tag {
	case tagInt:
		return ordinal<<3 | tagInt
	case tagAtom:
		return ordinal<<32 | tagAtom
	default:
		return store + ordinal<<3 + tag
	}
}

func (s *subgoal) isNarrow() bool { return s.is(halved | quartered) }

// wordSize returns the bytes that a word of the rows takes.
func (s *subgoal) wordSize() uintptr { return cellSize >> (s.traits & (halved | quartered)) }

// narrowest returns halved or quartered, if all the words allow it.
func narrowest(words []word, store word) traits {
	form := quartered
	for _, w := range words {
		if n := w.narrowed(store); widened(n, store) != w {
			return 0
		} else if n != int32(int16(n)) {
			form = halved
		}
	}
	return form
}

// minCompacted is the size of a component's answers from which what they leave goes back to the operating system.
const minCompacted = 1 << 20

// fitComponent fits the spilled rows of a component, which take so many bytes.
func (m *Machine) fitComponent(component []pending, bytes uintptr) {
	fitAll := func() {
		for i := range component {
			if s := at[subgoal](component[i].subgoal); s.is(spilled) {
				m.fitRows(s)
			}
		}
	}
	// Subgoals that grew side by side leave blocks of every size behind, which few later ones would use.
	if bytes >= minCompacted && int64(bytes) >= m.budget.Used()/8 {
		m.pool.Compact(fitAll)
	} else {
		fitAll()
	}
}

// fitRows makes the answers of a subgoal that has just been completed as small as it can.
// The rows of a subsumptive table stay wide, since its instances search them in place.
func (m *Machine) fitRows(s *subgoal) {
	allTrue := s.is(marked) && s.dropRemoved()
	if !s.is(spilled) {
		if allTrue {
			s.traits &^= marked
		}
		return
	}
	before, next := s.blockBytes(), *s
	if before < minNarrowed*cellSize && !allTrue {
		return
	}
	if s.words() == 0 && allTrue {
		m.pool.Free(uintptr(s.answers), before)
		s.traits, s.growths = s.traits&^(spilled|marked), 1
		return
	}
	if next.traits |= fitted; allTrue {
		next.traits &^= marked
	}
	wide, store := s.block().cells(s.words()), m.packing.store
	if len(wide) >= minNarrowed && !s.tableOf().subsumptive {
		next.traits |= narrowest(wide, store)
	}
	m.pool.Shrink(uintptr(s.answers), before, next.blockBytes(), func(to uintptr) {
		switch next.answers = word(to); {
		case next.is(quartered):
			narrowInto[int16](to, wide, store)
		case next.is(halved):
			narrowInto[int32](to, wide, store)
		default:
			copy(next.answers.cells(len(wide)), wide)
		}
		copy(next.marks(), s.marks())
		*s = next
	})
}

func narrowInto[N int16 | int32](to uintptr, wide []word, store word) {
	narrow := memory.Slice[N](to, len(wide))
	for i, w := range wide {
		narrow[i] = N(w.narrowed(store))
	}
}

// narrowWord returns word i of narrow rows.
func (s *subgoal) narrowWord(i int) int32 {
	if s.is(quartered) {
		return int32(*at[int16](s.answers + word(i)*2))
	}
	return *at[int32](s.answers + word(i)*4)
}

// widenRows returns the address of a copy of n narrow rows from first on, which lasts until the next.
func (m *Machine) widenRows(s *subgoal, first, n int) word {
	first, n = first*int(s.width), n*int(s.width)
	m.widened = slices.Grow(m.widened[:0], n)[:n]
	rows, store := m.widened, m.packing.store
	for i := range rows {
		rows[i] = widened(s.narrowWord(first+i), store)
	}
	return addressOf(&rows[0])
}

// wideRow returns answer i, in place or as widenRows does.
func (m *Machine) wideRow(s *subgoal, i int) []word {
	if s.isNarrow() {
		return m.widenRows(s, i, 1).cells(int(s.width))
	}
	return s.row(i).cells(int(s.width))
}

// markNarrow marks the words that a look at the pool would miss.
func (k *marker) markNarrow(subgoals []word) {
	for _, w := range subgoals {
		if s := at[subgoal](w); s.isNarrow() {
			for i := range s.words() {
				k.mark(widened(s.narrowWord(i), k.base))
			}
		}
	}
}
