package memory

import (
	"math"
	"unsafe"
)

// A Vec is a growable array in a [Pool]. T must hold no Go pointer. A Vec holds
// none itself, so it can be a field of a record in a pool. The zero Vec is empty.
// Growth moves the elements.
type Vec[T any] struct {
	base    uintptr
	n, room uint32
}

func sizeOf[T any]() uintptr { return unsafe.Sizeof(*(*T)(nil)) }

// Len returns the number of elements.
func (v *Vec[T]) Len() int { return int(v.n) }

// Bytes returns the memory that v occupies.
func (v *Vec[T]) Bytes() uintptr { return uintptr(v.room) * sizeOf[T]() }

// At returns element i, with no check of bounds.
func (v *Vec[T]) At(i int) *T {
	return (*T)(unsafe.Add(nil, v.base+uintptr(i)*unsafe.Sizeof(*(*T)(nil))))
}

// Last returns the last element of a Vec that is not empty.
func (v *Vec[T]) Last() *T { return v.At(int(v.n) - 1) }

// Slice returns the elements, in place.
func (v *Vec[T]) Slice() []T { return Slice[T](v.base, int(v.n)) }

// SetLen truncates v, or extends it into room that was reserved.
func (v *Vec[T]) SetLen(n int) { v.n = uint32(n) }

// Push appends x.
func (v *Vec[T]) Push(p *Pool, x T) {
	if v.n == v.room {
		v.grow(p, 1)
	}
	*v.At(int(v.n)) = x
	v.n++
}

// Extend appends a zero element and returns it. For a large T, filling that is quicker than [Vec.Push].
func (v *Vec[T]) Extend(p *Pool) *T {
	if v.n == v.room {
		v.grow(p, 1)
	}
	x := v.At(int(v.n))
	v.n++
	*x = *new(T)
	return x
}

// Append appends xs.
func (v *Vec[T]) Append(p *Pool, xs []T) {
	v.Reserve(p, len(xs))
	for i, x := range xs {
		*v.At(int(v.n) + i) = x
	}
	v.n += uint32(len(xs))
}

// Reserve makes room for n more elements. Room that was never used is zero.
func (v *Vec[T]) Reserve(p *Pool, n int) {
	if int(v.room-v.n) < n {
		v.grow(p, n)
	}
}

func (v *Vec[T]) grow(p *Pool, more int) {
	room := max(uint64(v.n)+uint64(more), 2*uint64(v.room))
	if room > math.MaxUint32 {
		panic(Exhausted{})
	}
	v.base = p.Enlarge(v.base, v.Bytes(), uintptr(room)*sizeOf[T]())
	v.room = uint32(room)
}

// Free empties v and returns its memory to the pool.
func (v *Vec[T]) Free(p *Pool) {
	p.Free(v.base, v.Bytes())
	*v = Vec[T]{}
}
