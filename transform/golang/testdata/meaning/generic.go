package meaning

import "crypto/subtle"

// In some instance, each function whose name starts with Shared changes a value by a write of another type.

type pair[T any] struct {
	values  []T
	indices []int
}

func SharedBehindFields[T any](p pair[T]) { p.values[0] = p.values[p.indices[0]] }

func SharedParameters[T, U any](p *T, q *U, u U) T { *q = u; return *p }

type counted[T any] struct {
	n int
	v *T
}

func SharedInstances[T any](p *counted[T], q *counted[int]) int { p.n = 0; return q.n }

type ordinal int

func SharedUnderlying[T ~int](a []T, b []ordinal) ordinal { a[0] = 0; return b[0] }

func SharedMaps[T any](m map[int]T, n map[int]int) int { delete(m, 0); return n[0] }

// SharedOwner clears p.values if T is a struct that holds the pair, and p is in the first element.
func SharedOwner[T any](p *pair[T], v T) { p.values[0] = v }

func SharedInACall[T any](p pair[T]) { SharedBehindFields(p) }

func ApartSwap[S ~[]E, E any](s S) { s[0], s[1] = s[1], s[0] }

type link[T any] struct {
	v    T
	next *link[T]
}

func ApartLinks[T any](p *link[T]) { p.v, p.next = p.next.v, p.next.next }

func ApartNew[T any](a []T, at []int) []T { return []T{a[at[0]]} }

// The compiler replaces a function that this one reaches, and whose body is a panic.
func Intrinsic() int { return subtle.ConstantTimeByteEq(1, 1) }
