package machine

import (
	"unsafe"

	"github.com/pleat/pleat/engine/internal/memory"
)

// heapSlack is the room beyond the heap's limit. Instructions allocate from it
// without a check; the limit is checked at calls and returns.
const heapSlack = 4096 * cellSize

// stacks are a machine's four areas, and the registers that point into them.
type stacks struct {
	h  word // the top of the heap
	hb word // its top at the newest choice point: older cells are trailed when bound
	tr word // the top of the trail
	e  word // the current frame
	cp word // the site to return to
	b  word // the newest choice point
	b0 word // the newest choice point when the running predicate was called

	trailMask word // 0, or trailEverything

	heap, frames, choices memory.Region
	// The trail has an entry for a heap cell at most, so it needs no check if it
	// is as large as the heap. Only the part in use is charged to the budget.
	trail memory.Region
}

func (s *stacks) free() {
	for _, r := range []*memory.Region{&s.heap, &s.frames, &s.choices, &s.trail} {
		r.Free()
	}
}

// alloc returns n cells of heap. It never moves the heap's contents.
func (m *Machine) alloc(n int) word {
	p := m.h
	if end := p + word(n)*cellSize; end+heapSlack > word(m.heap.End) {
		m.growHeap(end)
	}
	m.h += word(n) * cellSize
	return p
}

func (m *Machine) growHeap(end word) {
	if end+heapSlack <= word(m.heap.End) {
		return
	}
	m.afford(0)
	m.heap.Grow(uintptr(end + heapSlack))
	m.trail.Grow(m.trail.Base + m.heap.Size())
}

// afford ends the query unless the budget has room for n bytes of passing use.
func (m *Machine) afford(n uintptr) {
	n += uintptr(m.tr) - m.trail.Base
	m.budget.Charge(n)
	m.budget.Refund(n)
}

func (m *Machine) newVar() word {
	v := m.alloc(1)
	*v.cell(0) = v
	return v
}

// newCompound allocates a list cell or structure. The caller fills its arguments.
func (m *Machine) newCompound(f word) word {
	if f == consFunctor {
		return m.alloc(2) | tagList
	}
	p := m.alloc(1 + f.arity())
	*p.cell(0) = f
	return p | tagStruct
}

func (m *Machine) newTerm(name word, args ...word) word {
	if len(args) == 0 {
		return name
	}
	w := m.newCompound(functor(name, len(args)))
	copy(w.args(), args)
	return w
}

func (m *Machine) newList(items []word, tail word) word {
	if len(items) == 0 {
		return tail
	}
	p := m.alloc(2 * len(items))
	for i, item := range items {
		*p.cell(2 * i), *p.cell(2*i + 1) = item, (p+word(2*i+2)*cellSize)|tagList
	}
	*p.cell(2*len(items) - 1) = tail
	return p | tagList
}

func (s *stacks) bind(v, w word) {
	*v.cell(0) = w
	if v < s.hb {
		*s.tr.cell(0) = v
		s.tr += cellSize
	}
}

// undo unbinds the variables trailed above tr.
func (s *stacks) undo(tr word) {
	for p := s.tr; p > tr; {
		p -= cellSize
		v := *p.cell(0)
		*v.cell(0) = v
	}
	s.tr = tr
}

// A frame is known by the address of its end, so that its size need not be kept.
// Below that lie the caller's frame, the site to return to there, and the slots.
// A slot is written once on the way forward, so it needs no trailing.
const frameHeader = 2

func (w word) callerFrame() word { return *w.cell(-1) }
func (w word) callerSite() word  { return *w.cell(-2) }
func (w word) slot(i int) *word  { return w.cell(-frameHeader - 1 - i) }

// pushFrame starts a frame with n slots.
func (s *stacks) pushFrame(n int) {
	e := max(s.e, s.choice().top) + word(frameHeader+n)*cellSize
	if e > word(s.frames.End) {
		s.frames.Grow(uintptr(e))
	}
	*e.cell(-1), *e.cell(-2) = s.e, s.cp
	s.e = e
}

func (s *stacks) popFrame() { s.e, s.cp = s.e.callerFrame(), s.e.callerSite() }

// A choice is a choice point. The terms that it saves follow it.
type choice struct {
	prev    word
	alt     word // the instruction to run on backtracking
	e, cp   word
	h, tr   word
	top     word // the frames below this address are still needed
	level   word // of the constraints
	delays  uint32
	n       uint32
	a, b, c word // whatever alt needs besides terms
}

const choiceSize = word(unsafe.Sizeof(choice{}))

func (c *choice) saved() []word { return (addressOf(c) + choiceSize).cells(int(c.n)) }

func (s *stacks) choice() *choice { return at[choice](s.b) }

// pushChoice makes a choice point that saves terms.
func (m *Machine) pushChoice(alt *instr, terms []word) *choice {
	prev := m.choice()
	b := m.b + choiceSize + word(prev.n)*cellSize
	if end := b + choiceSize + word(len(terms))*cellSize; end > word(m.choices.End) {
		m.choices.Grow(uintptr(end))
	}
	c := at[choice](b)
	c.prev, c.alt, c.e, c.cp, c.h, c.tr = m.b, addressOf(alt), m.e, m.cp, m.h, m.tr
	c.top, c.level, c.delays, c.n = max(m.e, prev.top), m.level, uint32(m.delays.Len()), uint32(len(terms))
	for i, w := range terms {
		*(b + choiceSize).cell(i) = w
	}
	m.b, m.hb = b, m.h|m.trailMask
	return c
}

// cutTo discards the choice points newer than b.
func (s *stacks) cutTo(b word) { s.b, s.hb = b, at[choice](b).h|s.trailMask }

func (s *stacks) popChoice() { s.cutTo(s.choice().prev) }

// restore returns to the state of the newest choice point, which stays.
func (m *Machine) restore() {
	c := m.choice()
	m.undo(c.tr)
	m.h, m.e, m.cp, m.level, m.scanned = c.h, c.e, c.cp, c.level, c.tr
	m.delays.SetLen(int(c.delays))
}

// eachChoice iterates over the choice points, newest first.
func (s *stacks) eachChoice(yield func(*choice) bool) {
	for b := s.b; b != 0 && yield(at[choice](b)); b = at[choice](b).prev {
	}
}
