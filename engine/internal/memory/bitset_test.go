package memory

import (
	"math/rand/v2"
	"testing"
)

func TestBitSetAgreesWithAMap(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	pool := NewPool(NewBudget(1 << 26))
	defer pool.Close()
	for _, mask := range []uint64{0xff, 0xffff, 0xff00ff, 0xffff << 7, 0x7ff<<(MemberBits-11) | 0x1f, 1<<MemberBits - 1} {
		var set BitSet
		want := map[uint64]bool{}
		for range 20000 {
			n := r.Uint64() & mask
			if !set.Empty() && set.Has(n) != want[n] || set.Add(pool, n) == want[n] {
				t.Fatalf("%#x is a member: want %v", n, want[n])
			}
			want[n] = true
		}
		set.Free(pool)
	}
}
