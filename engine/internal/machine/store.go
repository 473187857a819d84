package machine

import (
	"sync"

	"github.com/pleat/pleat/engine/internal/memory"
)

// The store hash-conses compound terms, and holds the atoms that they mention.
// A stored term may contain numbered variables. Only a ground one gets a
// canonical tag and may be used in place; the others are loaded onto the heap.
//
// Stored cells never change, so forks of a program read them freely. They take
// the lock to search or add, unless they met the term recently.
type store struct {
	cells memory.Arena
	index memory.Hash
	pool  *memory.Pool
	atoms atomTable
	used  int // cells

	mu     sync.Mutex
	forks  int
	shared bool // there may be a fork, so nothing is collected
	// These are all that the store held when it was last shared. Packed terms may refer to any of it.
	pinnedTerms, pinnedAtoms bitmap
}

// recentCells are addresses in the store, by the hash of their cells.
type recentCells [1 << 15]word

// createStore makes a program's store, unless memory runs out.
func (p *Program) createStore() {
	s := &store{pool: memory.NewPool(p.budget)}
	defer func() {
		if p.store == nil {
			s.release()
		}
	}()
	s.index.Reserve(s.pool)
	s.atoms.init(p.budget)
	s.cells = memory.NewArena(p.budget)
	p.store, p.atoms, p.pressAt, p.budget.OnCharge = s, &s.atoms, p.highWater(), p.watchMemory
}

// storeCons returns the stored list cell with a stored head and tail.
func (p *Program) storeCons(head, tail word) word {
	hash, tag := finish(mix(mix(0, head), tail)), tagList|head&tail&canonicalBit
	if s := p.store; p.recentCells == nil && !s.shared { // as find does, but lists are most of the work
		base := word(s.cells.Base())
		for slot := s.index.First(hash); !slot.Empty(); slot = s.index.Next(slot) {
			if c := base + word(slot.Entry())*cellSize; slot.Has(hash) && *c.cell(0) == head && *c.cell(1) == tail {
				return c | tag
			}
		}
		return s.add([]word{head, tail}, hash) | tag
	}
	return p.storeCells([]word{head, tail}) | tag
}

// storeStruct returns the stored structure with these cells: a functor, then stored arguments.
func (p *Program) storeStruct(cells []word) word {
	ground := word(canonicalBit)
	for _, w := range cells[1:] {
		ground &= w
	}
	return p.storeCells(cells) | tagStruct | ground
}

// storeCells returns the address of the one copy of cells. A structure starts
// with a functor and a list cell never does, so the two cannot be confused.
func (p *Program) storeCells(cells []word) word {
	hash := hashWords(cells)
	switch {
	case p.recentCells != nil:
		recent := &p.recentCells[hash%uint32(len(p.recentCells))]
		if *recent == 0 || !sameWords(*recent, cells) {
			*recent = p.store.findShared(cells, hash)
		}
		return *recent
	case p.store.shared:
		return p.store.findShared(cells, hash)
	}
	return p.store.find(cells, hash)
}

func (s *store) findShared(cells []word, hash uint32) word {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.find(cells, hash)
}

func (s *store) find(cells []word, hash uint32) word {
	base := word(s.cells.Base())
	for slot := s.index.First(hash); !slot.Empty(); slot = s.index.Next(slot) {
		if p := base + word(slot.Entry())*cellSize; slot.Has(hash) && sameWords(p, cells) {
			return p
		}
	}
	return s.add(cells, hash)
}

func (s *store) add(cells []word, hash uint32) word {
	s.index.Reserve(s.pool) // before anything has changed
	p := word(s.cells.Alloc(len(cells)))
	for i, w := range cells {
		*p.cell(i) = w
	}
	s.used += len(cells)
	s.index.Add(s.pool, hash, int(uintptr(p)-s.cells.Base())/cellSize)
	return p
}

func (s *store) cellsUsed() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.used
}

func (s *store) share() *store {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.forks++; !s.shared { // forks that are running read these
		s.shared, s.atoms.shared = true, true
	}
	return s
}

// unshareStore lets the program that made the store collect it again, if its forks are gone.
func (p *Program) unshareStore() {
	s := p.store
	if !s.shared || p.recentCells != nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.forks > 0 {
		return
	}
	s.shared, s.atoms.shared = false, false
	s.pinnedTerms, s.pinnedAtoms = entriesOf(&s.index, &s.cells), entriesOf(&s.atoms.index, &s.atoms.entries)
	p.survived = p.holdings()
}

// entriesOf returns the cells of an arena that an index leads to.
func entriesOf(index *memory.Hash, arena *memory.Arena) bitmap {
	entries := newBitmap(word(arena.Top() - arena.Base()))
	for entry := range index.Entries {
		entries.set(word(entry) * cellSize)
	}
	return entries
}

// release frees the store once the program and all its forks have released it.
func (s *store) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.forks--; s.forks < 0 {
		s.cells.Free()
		s.atoms.free()
		s.pool.Close()
	}
}
