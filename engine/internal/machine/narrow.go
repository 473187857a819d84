package machine

import (
	"unsafe"

	"github.com/pleat/pleat/engine/internal/memory"
)

// A complete subgoal's rows are only read, so if all their words fit in a half or a quarter of the space they are kept so.

// A narrowWord is a canonical word in few bits: two of its tag, below the
// integer, the number of the atom, or the place of the compound in the store.
type narrowWord interface{ int16 | int32 }

// minNarrowed is the number of words from which narrowing is worth a move.
const minNarrowed = 64

// narrowed returns what widens to w, if anything does.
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
	w := word(n>>2)<<3 | word(n&3)<<1 | canonicalBit
	if w.isAtom() {
		return word(n>>2)<<32 | tagAtom
	} else if !w.isSmall() {
		return w + store
	}
	return w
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

func narrowInto[N narrowWord](to uintptr, wide []word, store word) {
	narrow := memory.Slice[N](to, len(wide))
	for i, w := range wide {
		narrow[i] = N(w.narrowed(store))
	}
}

// appendWidened appends n words of narrow rows, from word first on.
func (s *subgoal) appendWidened(to []word, first, n int, store word) []word {
	if s.is(quartered) {
		return appendWidened[int16](to, s.answers, first, n, store)
	}
	return appendWidened[int32](to, s.answers, first, n, store)
}

func appendWidened[N narrowWord](to []word, block word, first, n int, store word) []word {
	for _, w := range memory.Slice[N](uintptr(block)+uintptr(first)*unsafe.Sizeof(N(0)), n) {
		to = append(to, widened(int32(w), store))
	}
	return to
}

// widenRows returns the address of a copy of n narrow rows from first on, which lasts until the next.
func (m *Machine) widenRows(s *subgoal, first, n int) word {
	m.widened = s.appendWidened(m.widened[:0], first*int(s.width), n*int(s.width), m.packing.store)
	return addressOf(&m.widened[0])
}

// markNarrow marks the words that a look at the pool would miss.
func (k *marker) markNarrow(subgoals []word) {
	var batch [256]word
	for _, w := range subgoals {
		s := at[subgoal](w)
		for first := 0; s.isNarrow() && first < s.words(); first += len(batch) {
			for _, w := range s.appendWidened(batch[:0], first, min(len(batch), s.words()-first), k.base) {
				k.mark(w)
			}
		}
	}
}
