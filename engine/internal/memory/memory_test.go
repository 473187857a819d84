package memory

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func exhausts(f func()) (yes bool) {
	defer func() { yes = recover() == Exhausted{} }()
	f()
	return false
}

func TestBlocksAreZeroAndDisjoint(t *testing.T) {
	b, r := NewBudget(0), rand.New(rand.NewPCG(1, 1))
	p := NewPool(b)
	var blocks [64][]byte
	for range 5000 {
		i := r.IntN(len(blocks))
		if old := blocks[i]; old != nil {
			if slices.ContainsFunc(old, func(c byte) bool { return c != byte(i+1) }) {
				t.Fatal("a block was overwritten")
			}
			p.Free(Address(&old[0]), uintptr(len(old)))
		}
		n := 1 + r.IntN(1<<r.IntN(19))
		address := p.Alloc(uintptr(n))
		if blocks[i] = Slice[byte](address, n); address%8 != 0 || slices.Max(blocks[i]) != 0 {
			t.Fatalf("a block of %d bytes is not aligned, or not zero", n)
		}
		for j := range n {
			blocks[i][j] = byte(i + 1)
		}
	}
	p.Close()
	if b.Used() != 0 {
		t.Errorf("%d bytes are still charged", b.Used())
	}
}

func TestVecKeepsItsElementsWhenRefused(t *testing.T) {
	b := NewBudget(8 << 20)
	p := NewPool(b)
	defer p.Close()
	var v Vec[int]
	if !exhausts(func() {
		for i := range 2 << 20 {
			v.Push(p, i)
		}
	}) || b.Used() > b.Limit() || v.Bytes() < 4<<20 {
		t.Fatalf("%d bytes are charged, for a Vec of %d", b.Used(), v.Bytes())
	}
	for i, x := range v.Slice() {
		if x != i {
			t.Fatalf("element %d is %d", i, x)
		}
	}
}

func TestHashFindsCollidingEntries(t *testing.T) {
	p := NewPool(NewBudget(0))
	defer p.Close()
	hashOf := func(entry int) uint32 { return ^(uint32(entry/3) * 2654435761) } // the first wrap around
	var h Hash
	const n = 50_000
	for entry := range n {
		h.Add(p, hashOf(entry), entry)
	}
	for entry := range 2 * n {
		slot := h.First(hashOf(entry))
		for !slot.Empty() && !(slot.Has(hashOf(entry)) && slot.Entry() == entry) {
			slot = h.Next(slot)
		}
		if slot.Empty() != (entry >= n) {
			t.Fatalf("entry %d: empty is %v", entry, slot.Empty())
		}
	}
}

func TestRegionGrowsInPlace(t *testing.T) {
	b := NewBudget(16 << 20)
	r := NewRegion(b)
	r.Grow(r.Base + 8)
	*At[int](r.Base) = 7
	r.Grow(r.Base + 9<<20)
	*At[byte](r.End - 1) = 1
	if !exhausts(func() { r.Grow(r.Base + 17<<20) }) || *At[int](r.Base) != 7 || b.Used() != int64(r.Size()) {
		t.Errorf("%d bytes are charged for a region of %d", b.Used(), r.Size())
	}
	r.Free()
	if b.Used() != 0 {
		t.Errorf("%d bytes are still charged", b.Used())
	}
}

func TestRemoveKeepsCollidingEntries(t *testing.T) {
	t.Run("adjacent", testRemove[Slot])
	t.Run("grouped", testRemove[[Neighbours + 1]Slot])
}

func testRemove[S Slot | [Neighbours + 1]Slot](t *testing.T) {
	p := NewPool(NewBudget(0))
	defer p.Close()
	hashOf := func(entry int) uint32 { return ^(uint32(entry/20) * 2654435761) ^ uint32(entry%Neighbours) }
	var h Index[S]
	find := func(entry int) *Slot {
		slot := h.Find(hashOf(entry), h.First(hashOf(entry)))
		for !slot.Empty() && slot.Entry() != entry {
			slot = h.Find(hashOf(entry), h.Next(slot))
		}
		return slot
	}
	const n = 3000
	for entry := range n {
		h.Add(p, hashOf(entry), entry)
	}
	for entry := 0; entry < n; entry += 3 {
		h.Remove(find(entry))
	}
	for entry := range n {
		if find(entry).Empty() != (entry%3 == 0) {
			t.Fatalf("entry %d: empty is %v", entry, find(entry).Empty())
		}
	}
}
