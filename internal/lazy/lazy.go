// Package lazy makes a package's values on first use.
//
// The result of [sync.OnceValue] is itself made when the program starts. That runs code of the
// package, and so brings its part of the executable into the memory of commands that never use it.
package lazy

import "sync"

// A Value is the result of Make, which is called once at most.
type Value[T any] struct {
	Make  func() T
	once  sync.Once
	value T
}

// Get returns the value. It is safe for concurrent use.
func (v *Value[T]) Get() T {
	v.once.Do(func() { v.value = v.Make() })
	return v.value
}
