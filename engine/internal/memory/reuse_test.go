package memory

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// churn takes and frees blocks at random, in waves, and checks that none is overwritten.
func churn(t *testing.T, alloc func(cells int) uintptr, free func(block []uint64), trim func()) {
	r := rand.New(rand.NewPCG(2, 2))
	var blocks [][]uint64
	drop := func(share int) {
		blocks = slices.DeleteFunc(blocks, func(block []uint64) bool {
			if slices.Min(block) != uint64(Address(&block[0])) || slices.Max(block) != block[0] {
				t.Fatal("a block was overwritten")
			}
			dropped := r.IntN(100) < share
			if dropped {
				free(block)
			}
			return dropped
		})
		trim()
	}
	for range 40 {
		most := 1 + r.IntN(15)
		for cells := 0; cells < 100_000; {
			n := 1 + r.IntN(1<<r.IntN(most+1))
			block := Slice[uint64](alloc(n), n)
			if slices.Max(block) != 0 {
				t.Fatalf("a block of %d cells is not zero", n)
			}
			for i := range block {
				block[i] = uint64(Address(&block[0]))
			}
			blocks, cells = append(blocks, block), cells+n
		}
		drop([]int{30, 90, 99}[r.IntN(3)])
	}
	drop(100)
}

func TestPoolGivesBackWhatIsFreed(t *testing.T) {
	b := NewBudget(16 << 20)
	p := NewPool(b)
	churn(t, func(cells int) uintptr { return p.Alloc(uintptr(cells) * 8) },
		func(block []uint64) { p.Free(Address(&block[0]), uintptr(len(block))*8) }, p.Trim)
	if b.Used() != 0 {
		t.Errorf("%d bytes are still charged", b.Used())
	}
}

func TestArenaGivesBackWhatIsCleared(t *testing.T) {
	b := NewBudget(8 << 20)
	a := NewArena(b)
	churn(t, a.Alloc, func(block []uint64) { clear(block) }, a.Trim)
	if b.Used() != 0 || a.Top() != a.Base() {
		t.Errorf("%d bytes are still charged", b.Used())
	}
	*At[int](a.Alloc(1)) = 1
	if a.Free(); b.Used() != 0 {
		t.Errorf("%d bytes are charged in the end", b.Used())
	}
}

func TestOneLateCellHoldsOneGranule(t *testing.T) {
	b := NewBudget(8 << 20)
	a := NewArena(b)
	defer a.Free()
	if !exhausts(func() {
		for {
			*At[int](a.Alloc(1)) = 1
		}
	}) || b.Used() < 7<<20 {
		t.Fatalf("it stopped at %d bytes", b.Used())
	}
	clear(Slice[byte](a.Base(), int(a.Top()-a.Base()-8)))
	if a.Trim(); b.Used() != granule {
		t.Errorf("%d bytes are charged", b.Used())
	}
}

func TestRetainKeepsCollidingEntries(t *testing.T) {
	p := NewPool(NewBudget(0))
	defer p.Close()
	hashOf := func(entry int) uint32 { return ^(uint32(entry/3) * 2654435761) }
	var h Hash
	const n = 6000
	for entry := range n {
		h.Add(p, hashOf(entry), entry)
	}
	for _, every := range []int{2, 4, 100} {
		h.Retain(p, func(entry int) bool { return entry%every == 0 })
		for entry := range n {
			slot := h.First(hashOf(entry))
			for !slot.Empty() && slot.Entry() != entry {
				slot = h.Next(slot)
			}
			if slot.Empty() != (entry%every != 0) {
				t.Fatalf("entry %d: empty is %v", entry, slot.Empty())
			}
		}
	}
	if h.Bytes() > 1<<10 {
		t.Errorf("%d entries take %d bytes", n/100, h.Bytes())
	}
}

func TestAccountsShareALimit(t *testing.T) {
	a := NewBudget(100)
	b := a.Account()
	a.Charge(60)
	b.Charge(30)
	if !exhausts(func() { b.Charge(11) }) || a.Used() != 90 || b.Own() != 30 {
		t.Errorf("%d bytes are charged, %d of them to the second account", a.Used(), b.Own())
	}
	if a.Settle(); b.Used() != 30 {
		t.Errorf("%d bytes are charged once the first is settled", b.Used())
	}
}
