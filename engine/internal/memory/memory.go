// Package memory gives the machine pointer-free memory that Go's collector
// never sees.
//
// It comes straight from the operating system, for three reasons. Addresses are
// stable, so a tagged word can hold one and a stack grows without being copied.
// What is freed is returned at once, so a growing table does not leave its old
// copies behind. And every byte is charged to a [Budget], so a limit is exact.
//
// Nothing stored here keeps a Go object alive.
package memory

import (
	"sync/atomic"
	"unsafe"

	"github.com/pleat/pleat/internal/budget"
)

// Exhausted is the value of the panic that reports a spent [Budget] or a
// refusal by the operating system. The failed operation has changed nothing.
type Exhausted struct{}

// A Budget is an account whose charges count against a limit, together with those
// of the accounts that share it. It is safe for concurrent use.
type Budget struct {
	// OnCharge, if not nil, is called after each charge to this account.
	OnCharge func()
	// OnShortage, if not nil, is called before a charge to it is refused, and may make room.
	OnShortage func()

	limit         int64
	used          *atomic.Int64 // by all the accounts
	mapped, other atomic.Int64  // by this one
	spare         bool
}

// NewBudget returns a budget of limit bytes, or for 0 one of [budget.DefaultMemory].
func NewBudget(limit int64) *Budget {
	if limit <= 0 {
		limit = budget.DefaultMemory()
	}
	return &Budget{limit: limit, used: new(atomic.Int64)}
}

// Account returns another account under the same limit.
func (b *Budget) Account() *Budget { return &Budget{limit: b.limit, used: b.used} }

// Spare returns a budget of the same size for memory that is mostly never
// touched, and so does not count as the process's.
func (b *Budget) Spare() *Budget {
	return &Budget{limit: b.limit, used: new(atomic.Int64), spare: true}
}

// Limit returns the size of the budget in bytes.
func (b *Budget) Limit() int64 { return b.limit }

// Used returns the bytes charged to all the accounts, and not refunded.
func (b *Budget) Used() int64 { return b.used.Load() }

// Own returns this account's part of them.
func (b *Budget) Own() int64 { return b.mapped.Load() + b.other.Load() }

// Charge spends n bytes, or panics with [Exhausted].
func (b *Budget) Charge(n uintptr) { b.spend(&b.other, n) }

// Refund gives back n bytes.
func (b *Budget) Refund(n uintptr) {
	b.other.Add(-int64(n))
	b.used.Add(-int64(n))
}

// Settle refunds all that [Budget.Charge] has spent. Pools and regions give back their own.
func (b *Budget) Settle() { b.used.Add(-b.other.Swap(0)) }

func (b *Budget) spend(part *atomic.Int64, n uintptr) {
	for relieved := false; b.used.Add(int64(n)) > b.limit; relieved = true {
		if b.used.Add(-int64(n)); relieved || b.OnShortage == nil || int64(n) > b.limit-b.Own() {
			panic(Exhausted{})
		}
		b.OnShortage()
	}
	part.Add(int64(n))
	if b.OnCharge != nil {
		b.OnCharge()
	}
}

// chargeMapping is Charge for memory outside Go's heap, of which the process keeps count.
func (b *Budget) chargeMapping(n uintptr) {
	b.spend(&b.mapped, n)
	b.noteMapping(int64(n))
}

func (b *Budget) refundMapping(n uintptr) {
	b.mapped.Add(-int64(n))
	b.used.Add(-int64(n))
	b.noteMapping(-int64(n))
}

func (b *Budget) noteMapping(bytes int64) {
	if !b.spare {
		budget.Map(bytes)
	}
}

// refuse undoes chargeMapping when the operating system has said no.
func (b *Budget) refuse(charged uintptr) {
	b.refundMapping(charged)
	panic(Exhausted{})
}

// At returns the T at an address.
func At[T any](address uintptr) *T { return (*T)(unsafe.Add(nil, address)) }

// Address is the inverse of [At].
func Address[T any](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }

// Slice returns the n values of type T that start at an address.
func Slice[T any](address uintptr, n int) []T { return unsafe.Slice(At[T](address), n) }

const (
	// granule is a multiple of the page size on every supported system.
	granule = 64 << 10
	// hugePage is the size from which fewer page faults and TLB misses are worth coarser pages.
	hugePage = 2 << 20
	// hugeArea is that size for an area that fills gradually, whose last page is half wasted.
	hugeArea = 4 * hugePage
)

func roundUp(n, unit uintptr) uintptr { return (n + unit - 1) &^ (unit - 1) }
