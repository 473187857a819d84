package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/internal/clp"
	"github.com/pleat/pleat/engine/internal/memory"
	"github.com/pleat/pleat/engine/term"
)

// bags keep the solutions of the findall/3 calls in progress, innermost last.
// A pointer in them is an offset into cells.
type bags struct {
	starts       []bagStart
	items, cells memory.Vec[word]
}

type bagStart struct {
	items, cells, delays int
	level                word // of the constraints
}

var (
	openBag  = term.Functor{Name: "$open_bag", Arity: 1}
	addToBag = term.Functor{Name: "$add_to_bag", Arity: 2}
	closeBag = term.Functor{Name: "$close_bag", Arity: 3}
)

func init() {
	define(openBag.Name, 1, func(m *Machine, a []word) bool {
		b := &m.bags
		b.starts = append(b.starts, bagStart{b.items.Len(), b.cells.Len(), m.delays.Len(), m.level})
		return m.unify(a[0], smallOf(len(b.starts)-1))
	})
	define(addToBag.Name, 2, func(m *Machine, a []word) bool {
		b, w := &m.bags, a[1]
		if m.careful && m.delays.Len() > b.starts[a[0].int()].delays {
			m.refuseUndefined()
		}
		if m.constrained {
			if !m.solvable(b.starts[a[0].int()].level, clp.Waiting) {
				return false
			}
			m.relyOn(b.starts[a[0].int()].level)
			w = m.withGoals(w, m.constraints.doubtful)
		}
		if !w.isCanonical() {
			from, offset := m.h, word(b.cells.Len())*cellSize
			w = relocate(m.copyTerm(w), offset-from)
			b.cells.Reserve(m.pool, int(m.h-from)/cellSize)
			for p := from; p < m.h; p += cellSize {
				b.cells.Push(m.pool, relocate(*p.cell(0), offset-from))
			}
		}
		b.items.Push(m.pool, w)
		return true
	})
	define(closeBag.Name, 3, func(m *Machine, a []word) bool {
		b := &m.bags
		if !a[1].isRef() && a[2] == atomNil {
			m.checkListPattern(a[1])
		}
		start := b.starts[a[0].int()]
		items := m.loadBag(start)
		var goals []word
		for i := 0; m.constrained && i < len(items); i++ {
			goals = append(goals, 0)
			items[i], goals[i] = splitGoals(items[i])
		}
		list := a[2]
		m.drain(&b.items, start.items, func(batch []word, _ int) { list = m.newList(batch, list) })
		m.truncateBags(int(a[0].int()))
		for _, each := range goals {
			if !m.postGoals(each) {
				return false
			}
		}
		return m.unify(a[1], list)
	})
	// '$full_bag'(Items) empties the innermost bag if it holds a whole batch, for
	// the caller to add a summary in its place. So it fails if that could fail.
	define("$full_bag", 1, func(m *Machine, a []word) bool {
		const batch = 256
		b := &m.bags
		start := b.starts[len(b.starts)-1]
		if b.items.Len()-start.items != batch || m.constrained && (!m.solvable(start.level, clp.Waiting) || b.hasGoals(start)) {
			return false
		}
		list := m.newList(m.loadBag(start), atomNil)
		b.items.SetLen(start.items)
		return m.unify(a[0], list)
	})
}

// loadBag moves the cells of the innermost bag to the heap. It returns the items, in place.
func (m *Machine) loadBag(start bagStart) []word {
	cells, items := &m.bags.cells, m.bags.items.Slice()[start.items:]
	shift := m.alloc(cells.Len()-start.cells) - word(start.cells)*cellSize
	m.drain(cells, start.cells, func(batch []word, first int) {
		for i, w := range batch {
			*shift.cell(first + i) = relocate(w, shift)
		}
	})
	for i, w := range items {
		items[i] = relocate(w, shift)
	}
	return items
}

// drain takes the words of v from start on, in batches, the last first. It frees
// each batch of a large bag when that has been taken, so that the bag never exists twice.
func (m *Machine) drain(v *memory.Vec[word], start int, take func(batch []word, first int)) {
	const batch = 1 << 16
	for v.Len() > start {
		first := max(start, v.Len()-batch)
		take(v.Slice()[first:], first)
		if v.SetLen(first); first > start {
			v.Shrink(m.pool)
		}
	}
}

// hasGoals reports whether some item of the innermost bag has constraints.
func (b *bags) hasGoals(start bagStart) bool {
	return slices.Contains(b.cells.Slice()[start.cells:], constrainedFunctor)
}

func relocate(w, shift word) word {
	if onHeap(w) {
		return w + shift
	}
	return w
}

// maxIdleBags is the most memory that empty bags hold on to.
const maxIdleBags = 256 << 10

// truncateBags leaves the n outermost bags.
func (m *Machine) truncateBags(n int) {
	b := &m.bags
	if n >= len(b.starts) {
		return
	}
	b.items.SetLen(b.starts[n].items)
	b.cells.SetLen(b.starts[n].cells)
	b.starts = b.starts[:n]
	if n == 0 && b.items.Bytes()+b.cells.Bytes() > maxIdleBags {
		b.free(m.pool)
	}
}

func (b *bags) free(pool *memory.Pool) {
	b.items.Free(pool)
	b.cells.Free(pool)
}
