package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/internal/memory"
)

// A complete subgoal's rows are only read, so if all their words fit in half the space they are kept so.

// A narrowWord is a canonical word in 32 bits: two of its tag, below the
// integer, the number of the atom, or the place of the compound in the store.
type narrowWord int32

// minNarrowed is the number of words from which narrowing is worth a move.
const minNarrowed = 64

// narrowed returns what widens to w, if anything does.
func (w word) narrowed(store word) narrowWord {
	ordinal := w >> 3
	if w.isAtom() {
		ordinal = w >> 32
	} else if !w.isSmall() {
		ordinal = (w - store) >> 3
	}
	return narrowWord(ordinal<<2 | w>>1&3)
}

func (n narrowWord) widened(store word) word {
	w := word(n>>2)<<3 | word(n&3)<<1 | canonicalBit
	if w.isAtom() {
		return word(n>>2)<<32 | tagAtom
	} else if !w.isSmall() {
		return w + store
	}
	return w
}

func (s *subgoal) words() int     { return int(s.count) * int(s.width) }
func (s *subgoal) isNarrow() bool { return s.rows.Len() < s.words() }

func (s *subgoal) narrowRows() []narrowWord {
	return memory.Slice[narrowWord](memory.Address(s.rows.At(0)), s.words())
}

// shrinkRows makes the rows of a subgoal that has just been completed as small as it can.
// Those of a subsumptive table stay wide, since its instances search them in place.
func (m *Machine) shrinkRows(s *subgoal) {
	wide, store := s.rows.Slice(), m.packing.store
	tooWide := func(w word) bool { return w.narrowed(store).widened(store) != w }
	if len(wide) >= minNarrowed && !s.tableOf().subsumptive && !slices.ContainsFunc(wide, tooWide) {
		narrow := s.narrowRows()
		for i, w := range wide {
			narrow[i] = w.narrowed(store)
		}
		s.rows.SetLen((len(wide) + 1) / 2)
	}
	s.rows.Shrink(m.pool)
}

// widenRows returns the address of a copy of n narrow rows from first on, which lasts until the next.
func (m *Machine) widenRows(s *subgoal, first, n int) word {
	m.widened = m.widened[:0]
	for _, w := range s.narrowRows()[first*int(s.width) : (first+n)*int(s.width)] {
		m.widened = append(m.widened, w.widened(m.packing.store))
	}
	return addressOf(&m.widened[0])
}

// markNarrow marks the words that a look at the pool would miss.
func (k *marker) markNarrow(subgoals []word) {
	for _, w := range subgoals {
		if s := at[subgoal](w); s.isNarrow() {
			for _, n := range s.narrowRows() {
				k.mark(n.widened(k.base))
			}
		}
	}
}
