// Package testgo reads the Go functions that tests take as examples. It panics at any fault in them.
package testgo

import (
	"context"
	"path"
	"sync"

	"github.com/pleat/pleat/transform/golang"
)

// Examples returns the functions of some packages.
type Examples func() []*golang.Function

// Load returns examples that are read once, when they are first wanted.
func Load(dir string, patterns ...string) Examples {
	return sync.OnceValue(func() []*golang.Function {
		program, err := golang.Load(context.Background(), dir, patterns...)
		if err != nil {
			panic(err)
		}
		return program.Functions()
	})
}

// Name returns a function's name, after that of its package's folder.
func Name(f *golang.Function) string { return path.Base(f.Package) + "." + f.Name }

// Claim returns a new claim of the first function that has a name, with or without its package.
func (e Examples) Claim(name string) *golang.Claim {
	for _, f := range e() {
		if f.Name == name || Name(f) == name {
			return Claim(f)
		}
	}
	panic("no example is named " + name)
}

// Claim returns a function's claim, with all the rules of its package.
func Claim(f *golang.Function) *golang.Claim {
	claim, err := f.Claim(func(string) bool { return true }, func(int) error { return nil })
	if err != nil {
		panic(err)
	}
	return claim
}
