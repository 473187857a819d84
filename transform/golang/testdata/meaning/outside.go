package meaning

import (
	"fmt"
	"runtime"
	"unsafe"
)

// A run of each function here, from arguments that are zero, ends as the comment on its line says.

func Spawn()                     { go Spawn() }                         // outside: go statement
func Deferred()                  { defer Deferred() }                   // outside: defer statement
func Channel()                   { _ = make(chan int) }                 // outside: channel: make(chan int)
func Closure(n int)              { func() { n++ }() }                   // outside: function value
func Method(p point)             { _ = p.sum }                          // outside: function value: p.sum
func Indirect(f func())          { f() }                                // outside: call of a function value: f()
func Boxed(n int) any            { return n }                           // outside: conversion to any
func Invoke(e error)             { _ = e.Error() }                      // outside: call of an interface's method: e.Error()
func Float(x float64)            { _ = x * x }                          // outside: * on float64: x * x
func Unsafe(p *int)              { _ = unsafe.Pointer(p) }              // outside: conversion to unsafe.Pointer: unsafe.Pointer(p)
func Runtime()                   { runtime.Gosched() }                  // outside: call of a function with no body in Go: runtime.Gosched()
func Wrapped(e error)            { _ = fmt.Errorf("%w", e) }            // outside: conversion to any
func Stringer()                  { _ = fmt.Errorf("%v", fault(1)) }     // outside: conversion to any
func TwoErrors()                 { _ = judge(4) == judge(4) }           // outside: comparison of errors, neither of which is nil or from errors.New: judge(4) == judge(4)
func Empty()                     { _ = new(struct{}) == new(struct{}) } // outside: comparison of pointers to values of size zero: new(struct{}) == new(struct{})
func Keys(m map[*int]int)        { _ = m[nil] }                         // outside: keys of map[*int]int: m[nil]
func Equal[T comparable](a, b T) { _ = a == b }                         // outside: comparison of T: a == b
func Formatted(n int)            { panic(fmt.Sprint("bad ", n)) }       // failed: panic(fmt.Sprint("bad ", n))
func Beyond(a []int, i int)      { a[i+1] = 0 }                         // failed: index out of range: a[i+1]
func Field(p *point)             { p.x++ }                              // failed: nil pointer dereference: p.x
func Divide(n int)               { n /= n }                             // failed: division by zero: n /= n

func Copied(x float64, c chan int, v any) (float64, any) { return x, v } // returned: return

func Push[T any](v T) { new(stack[T]).push(v) } // returned: return

func Inserting() {
	m := map[int]int{1: 1}
	for k := range m { // outside: insertion into a map while ranging over it
		delete(m, k)
		m[k] = 2
	}
}

func (p *point) take() int { p.x++; return p.x }

func Unordered() int {
	p := &point{}
	return p.x + p.take() // outside: the order of a read and a call that changes it is not specified: p.take()
}

func UnorderedLiteral() []int {
	p := &point{}
	return []int{p.x, p.take()} // outside: the order of a read and a call that changes it is not specified: p.take()
}

func UnorderedDeclaration(p point) int {
	var a, b = p.x, p.take() // outside: the order of a read and a call that changes it is not specified: p.take()
	return a + b
}

func UnorderedTargets() []*point {
	p := &point{}
	return []*point{{x: p.x}, {x: p.take()}} // outside: the order of a read and a call that changes it is not specified: p.take()
}

func UnorderedBlank(p point) int {
	var a, _ = p.x, p.take() // outside: the order of a read and a call that changes it is not specified: p.take()
	return a
}

func Numbered[T int8 | int16](a []int, i T) { _ = a[i] } // outside: number of type T: a[i]

func Endless[T ~[1]T](v T) T { return v } // returned: return

func Composed[T ~struct{ x int }]() T { return T{x: 1} } // outside: fields of T

func Repeated(n int) map[int]int {
	return map[int]int{n: 1, 0: 2} // outside: the order of a map literal's equal keys is not specified
}

func Spread(values []any) error {
	return fmt.Errorf("%v", values...) // outside: fmt.Errorf of a value that is not basic: fmt.Errorf("%v", values...)
}

func Ordered() int {
	p := &point{}
	return bit(p.x > 0) + p.y + p.take() // returned: return
}

func BothSides(p point) byte {
	return string(rune(p.take()))[p.take()] // outside: calls on both sides of an index: string(rune(p.take()))[p.take()]
}

// These variables may hold anything, so here they are zero.
var (
	assigned  = 1
	addressed = point{1, 1}
	sliced    = [1]int{1}
	computed  = bit(true)
	target    = &point{1, 1}
)

func init() { assigned, _ = 2, sliced[:]; addressed.move(1) }

func Variables() int {
	return 1 / (assigned + addressed.y + sliced[0] + computed + target.x + primes[0]) // failed: division by zero: 1 / (assigned + addressed.y + sliced[0] + computed + target.x + primes[0])
}

// A goto passes an assertion that follows its label, and a continue does not.
func Labelled() {
	n := 0
again:
	//@ assert n == 0
	for i := 0; i < 2; i++ {
		n++
		continue again
	}
more:
	//@ assert n == 2 // failed: assert n == 2
	switch n++; {
	case n < 9:
		goto more
	}
}

func NilArray() { _ = [3]int([]int(nil)) } // outside: conversion of nil to an array

func SizeOfNothing[T any]() uintptr { return unsafe.Sizeof(*(*T)(nil)) } // outside: built-in function Sizeof: unsafe.Sizeof(*(*T)(nil))
