// Package trailed has slices whose changes can be taken back, a level at a time.
//
// An item is copied to the trail the first time that it is edited at a level, unless it
// was appended at that level. So work that never backtracks leaves no trail.
package trailed

import (
	"iter"
	"unsafe"
)

// A Slice is at level 0 and empty at first.
type Slice[T any] struct {
	items  []version[T]
	trail  []change[T]
	levels []height // levels[i] is the state in which level i was left
}

type version[T any] struct {
	value T
	level int32
}

type change[T any] struct {
	index int32
	old   version[T]
}

type height struct{ items, trail int }

// Len returns the number of items.
func (s *Slice[T]) Len() int { return len(s.items) }

// At returns an item. What is written through the pointer is never taken back.
// Like that of [Slice.Edit], the pointer lasts until the next Append.
func (s *Slice[T]) At(i int) *T { return &s.items[i].value }

// Edit returns an item that is to be changed. The copy on the trail is shallow,
// so a slice within the item may be appended to or replaced, but not overwritten.
func (s *Slice[T]) Edit(i int) *T {
	item := &s.items[i]
	if level := int32(len(s.levels)); item.level != level {
		s.trail = append(s.trail, change[T]{int32(i), *item})
		item.level = level
	}
	return &item.value
}

// Append adds an item, and returns its index.
func (s *Slice[T]) Append(value T) int {
	s.items = append(s.items, version[T]{value, int32(len(s.levels))})
	return len(s.items) - 1
}

// IsNew reports whether an item was appended at the current level.
func (s *Slice[T]) IsNew(i int) bool {
	return len(s.levels) == 0 || i >= s.levels[len(s.levels)-1].items
}

// Level returns the current level.
func (s *Slice[T]) Level() int { return len(s.levels) }

// Push starts the next level.
func (s *Slice[T]) Push() { s.levels = append(s.levels, height{len(s.items), len(s.trail)}) }

// Undo returns to a level, if it is below the current one.
func (s *Slice[T]) Undo(level int) {
	if level >= len(s.levels) {
		return
	}
	h := s.levels[level]
	for i := len(s.trail) - 1; i >= h.trail; i-- {
		s.items[s.trail[i].index] = s.trail[i].old
	}
	clear(s.items[h.items:])
	clear(s.trail[h.trail:])
	s.items, s.trail, s.levels = s.items[:h.items], s.trail[:h.trail], s.levels[:level]
}

// ChangedAbove iterates over the indexes of the items that were appended or edited
// above a level. One may come more than once.
func (s *Slice[T]) ChangedAbove(level int) iter.Seq[int] {
	return func(yield func(int) bool) {
		if level >= len(s.levels) {
			return
		}
		h := s.levels[level]
		for _, c := range s.trail[h.trail:] {
			if int(c.index) < h.items && !yield(int(c.index)) {
				return
			}
		}
		for i := h.items; i < len(s.items) && yield(i); i++ {
		}
	}
}

// Bytes returns the memory in use, without what the items point to.
func (s *Slice[T]) Bytes() uintptr {
	return uintptr(len(s.items)+len(s.trail))*unsafe.Sizeof(change[T]{}) + uintptr(len(s.levels))*unsafe.Sizeof(height{})
}
