//go:build go1.22

// Package check evaluates annotations while a Go test runs. Package rewrite writes the calls
// to it, and an overlay adds its text to the user's build. So it imports only the standard
// library, and its callers need no generics: their modules may be old.
//
// A condition is a closure over the function's variables. It is true, false, without a
// value (it panics), or undecided: it met a limit, an unbounded quantifier or a pending
// function. An undecided condition passes, so that no check fails on a true claim. Only
// in the test of a counterexample, and at its own condition, do samples stand for all
// values, and a long computation for an endless one.
//
// All state is in a [Call] or an [Eval], so tests may run in parallel.
package check

import (
	"fmt"
	"hash/crc32"
	"os"
	"runtime"
)

// A Failure is what a failed check panics with.
type Failure struct {
	Site   string // the position and the condition
	Reason string
}

func (f *Failure) Error() string { return f.Site + ": " + f.Reason }

// A Call is one call of a function that has annotations.
type Call struct {
	function string
	example  *counterexample // nil in the user's own tests
	entry    *snapshot
	measures map[string]Int // by the site of a decreases: its value at entry, or as the last iteration began
}

// Enter begins a call of the function with this full name.
func Enter(function string) *Call {
	c := &Call{function: function, example: current.Load(), measures: map[string]Int{}}
	if c.example != nil {
		for _, r := range c.example.existing {
			c.Remember(r.name, r.value)
		}
	}
	return c
}

// quiet reports whether the function's own annotations are passed over. A counterexample
// is to one claim, and a callee that breaks its own would hide it.
func (c *Call) quiet() bool { return c.example != nil && c.example.function != c.function }

// Requires checks a precondition.
func (c *Call) Requires(site string, condition func(*Eval) bool) {
	var holds bool
	e := c.eval(site)
	if e.decide(func() { holds = condition(e) }) && !holds {
		panic(&Failure{site, "it is false"})
	}
}

// Holds checks one of the function's own conditions. It returns true, to stand in a loop's test.
func (c *Call) Holds(site string, condition func(*Eval) bool) bool {
	if !c.quiet() {
		c.Requires(site, condition)
	}
	return true
}

// AtReturn, which must be deferred, runs checks unless the function panics or ends its goroutine.
func (c *Call) AtReturn(checks func()) {
	// To recover and panic again would lose the first panic's stack.
	var pc [1]uintptr
	caller, _ := runtime.CallersFrames(pc[:runtime.Callers(2, pc[:])]).Next()
	if caller.Function != "runtime.gopanic" && caller.Function != "runtime.Goexit" {
		checks()
	}
}

// Begin forgets the measure of a loop that is about to be entered.
func (c *Call) Begin(site string) { delete(c.measures, site) }

// Measure notes the function's measure at entry. One without a value fails only at a recursive call.
func (c *Call) Measure(site string, measure func(*Eval) Int) {
	e := c.eval(site)
	if _, failed := attempt(func() { c.measures[site] = measure(e) }).(error); failed {
		c.measures[site] = Int{}
	}
}

// Recur checks the measure of a recursive call.
func (c *Call) Recur(site string, measure func(*Eval) Int) { c.descend(site, measure) }

// Iterate checks a loop's measure, as an iteration begins.
func (c *Call) Iterate(site string, measure func(*Eval) Int) {
	now, decided := c.descend(site, measure)
	c.measures[site] = now
	if !decided {
		delete(c.measures, site)
	}
}

// descend checks that a measure is not negative, and less than any that was noted.
func (c *Call) descend(site string, measure func(*Eval) Int) (now Int, decided bool) {
	e := c.eval(site)
	if c.quiet() || !e.decide(func() { now = measure(e) }) {
		return Int{}, false
	}
	before, noted := c.measures[site]
	switch {
	case now.n.Sign() < 0:
		panic(&Failure{site, fmt.Sprintf("it is %v", now)})
	case noted && before.n == nil:
		panic(&Failure{site, "it had no value at entry"})
	case noted && now.Cmp(before) >= 0:
		panic(&Failure{site, fmt.Sprintf("it went from %v to %v", before, now)})
	}
	return now, true
}

// Unchanged ends the test if a source file no longer has this checksum. The overlay has a
// copy of that file, which would otherwise be tested in its place without a word.
func Unchanged(path string, checksum uint32) bool {
	text, err := os.ReadFile(path)
	if err == nil && crc32.ChecksumIEEE(text) != checksum {
		fmt.Fprintf(os.Stderr, "%s has changed since the overlay was written: run pleat verify --tests again\n", path)
		os.Exit(2)
	}
	return true
}
