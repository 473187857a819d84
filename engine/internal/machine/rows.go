package machine

import (
	"math"
	"unsafe"

	"github.com/pleat/pleat/engine/internal/memory"
)

// A subgoal's answers lie in one block, in the order of their arrival. First come the rows: for each
// answer, the stored value of each of the subgoal's variables, the first paired with the answer's constraints
// if it has any. Then comes a mark for each, unless all are true. A block of one word lies in the subgoal itself.

type answerMark uint32

const (
	markTrue answerMark = iota
	markRemoved
	markConditional // and once the subgoal is complete, undefined
	firstAtomMark   // from here on, an atom of the residual program being solved
)

const markSize = unsafe.Sizeof(markTrue)

// block returns the address of the answers. It changes when one is added or first marked.
func (s *subgoal) block() word {
	if s.is(spilled) {
		return s.answers
	}
	return addressOf(&s.answers)
}

// row returns the address of answer i, unless the rows are narrow.
func (s *subgoal) row(i int) word { return s.block() + word(i)*word(s.width)*cellSize }

func (s *subgoal) words() int { return int(s.count) * int(s.width) }

// capacity returns the number of answers that the block has room for.
func (s *subgoal) capacity() uintptr {
	if s.is(fitted) {
		return uintptr(s.count)
	}
	return 1 << (s.growths & 63) >> 1
}

func (s *subgoal) rowBytes() uintptr {
	return (s.capacity()*uintptr(s.width)*s.wordSize() + markSize - 1) &^ (markSize - 1)
}

func (s *subgoal) blockBytes() uintptr {
	if s.is(marked) {
		return s.rowBytes() + s.capacity()*markSize
	}
	return s.rowBytes()
}

// spilledBytes returns the memory that the answers take outside the subgoal.
func (s *subgoal) spilledBytes() uintptr {
	if s.is(spilled) {
		return s.blockBytes()
	}
	return 0
}

// marks returns them in place, or nil if the subgoal has none.
func (s *subgoal) marks() []answerMark {
	if !s.is(marked) {
		return nil
	}
	return memory.Slice[answerMark](uintptr(s.block())+s.rowBytes(), int(s.count))
}

func (s *subgoal) mark(i int) answerMark {
	if s.is(marked) {
		return s.storedMark(i)
	}
	return markTrue
}

// storedMark is apart from mark, so that the common case is inlined.
//
//go:noinline
func (s *subgoal) storedMark(i int) answerMark { return s.marks()[i] }

func (s *subgoal) setMark(pool *memory.Pool, i int, mark answerMark) {
	if !s.is(marked) {
		s.enlarge(pool, s.growths, marked)
	}
	s.marks()[i] = mark
}

// addRow adds a true answer.
func (s *subgoal) addRow(pool *memory.Pool, row []word) {
	if s.count == 0 && s.width <= 1 && !s.is(marked) {
		s.growths = 1
	} else if uintptr(s.count) == s.capacity() {
		s.enlarge(pool, s.growths+1, 0)
	}
	to := s.row(int(s.count))
	for i, w := range row {
		*to.cell(i) = w
	}
	if s.count++; s.is(marked) {
		s.marks()[s.count-1] = markTrue
	}
}

// enlarge makes room for more answers, or for marks. If memory runs out, it has changed nothing.
func (s *subgoal) enlarge(pool *memory.Pool, growths uint8, with traits) {
	next := *s
	next.growths, next.traits = growths, s.traits|with
	if next.capacity() > math.MaxInt32 {
		panic(memory.Exhausted{})
	}
	switch size := next.blockBytes(); {
	case s.is(spilled):
		next.answers = word(pool.Enlarge(uintptr(s.answers), s.blockBytes(), size))
	case size > cellSize:
		next.answers, next.traits = word(pool.Alloc(size)), next.traits|spilled
		*next.answers.cell(0) = s.answers
	}
	wasMarked, marksAt := s.is(marked), s.rowBytes()
	if *s = next; wasMarked {
		copy(s.marks(), memory.Slice[answerMark](uintptr(s.block())+marksAt, int(s.count)))
	} else if s.is(marked) {
		clear(s.marks())
	}
}

// dropRemoved takes the removed answers from a marked subgoal. It reports whether the rest are all true.
func (s *subgoal) dropRemoved() (allTrue bool) {
	n, allTrue, marks := 0, true, s.marks()
	for i, mark := range marks {
		if mark != markRemoved {
			copy(s.row(n).cells(int(s.width)), s.row(i).cells(int(s.width)))
			marks[n], allTrue = mark, allTrue && mark == markTrue
			n++
		}
	}
	s.count = uint32(n)
	return allTrue
}

// clear makes a subgoal unevaluated.
func (s *subgoal) clear(pool *memory.Pool) {
	if s.is(spilled) {
		pool.Free(uintptr(s.answers), s.blockBytes())
	}
	s.answers, s.count, s.growths, s.status = 0, 0, 0, unevaluated
	s.traits &= unifying | constrainedGoal
}
