//go:build go1.22

package check

import (
	"errors"
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"strings"
)

const (
	maxSteps = 1 << 24 // calls, iterations and nodes of terms, in one evaluation
	maxDepth = 1 << 18 // far less than Go's stack holds
)

// An Eval is one evaluation of a condition.
type Eval struct {
	call    *Call
	site    string
	refuted bool // it is the condition that the running test is to break

	steps, instances int
	stack            []pureCall
	samples          samples

	changes         []change // since entry, once compared is true
	compared, inOld bool
}

// undecided is the panic that abandons an evaluation without a verdict.
type undecided struct{}

// lacksValue abandons an evaluation as any of Go's own panics does.
func lacksValue(reason string) { panic(errors.New(reason)) }

func (c *Call) eval(site string) *Eval {
	return &Eval{call: c, site: site, refuted: c.example != nil && strings.HasSuffix(site, ": "+c.example.condition)}
}

// attempt runs f, and returns nil, undecided, or an error that says why there is no value.
func attempt(f func()) (outcome any) {
	finished := false
	defer func() {
		switch cause := recover().(type) {
		case undecided, error:
			outcome = cause
		default:
			if !finished {
				outcome = fmt.Errorf("panic: %v", cause)
			}
		}
	}()
	f()
	finished = true
	return nil
}

// decide runs f and reports whether it was decided. The check fails if f has no value.
func (e *Eval) decide(f func()) bool {
	outcome := attempt(f)
	if err, failed := outcome.(error); failed {
		panic(&Failure{e.site, "it has no value: " + err.Error()})
	}
	return outcome == nil
}

// Is returns its argument. It keeps go vet from refusing a condition such as a || a.
func Is(b bool) bool { return b }

// Step counts one iteration of a loop in a function that a condition calls.
func (e *Eval) Step() {
	e.steps++
	if e.steps > maxSteps {
		e.giveUp()
	}
}

func (e *Eval) giveUp() {
	if e.refuted {
		lacksValue("a call does not end")
	}
	panic(undecided{})
}

type pureCall struct {
	function string
	args     []any
}

// Push begins a call that a condition makes. A pure function that meets its own arguments again
// never returns. Brent's method finds that: each call is compared with the one at the last power of two.
func (e *Eval) Push(function string, pure bool, args ...any) {
	e.Step()
	depth := len(e.stack)
	if depth > maxDepth {
		e.giveUp()
	}
	if pure && depth > 0 {
		earlier := e.stack[1<<(bits.Len(uint(depth))-1)-1]
		if earlier.function == function && slices.EqualFunc(earlier.args, args, Same) {
			lacksValue(function + " calls itself for ever")
		}
	}
	e.stack = append(e.stack, pureCall{function, args})
}

// Pop ends that call.
func (e *Eval) Pop() { e.stack = e.stack[:len(e.stack)-1] }

// Requires checks the precondition of that call.
func (e *Eval) Requires(site string, holds bool) {
	if !holds {
		lacksValue("a call breaks " + site)
	}
}

// Pending is reached in a function that is not written yet.
func (e *Eval) Pending() { panic(undecided{}) }

// Same compares two values of a type parameter, which Go may not be able to.
func Same(x, y any) bool { return identical(reflect.ValueOf(x), reflect.ValueOf(y)) }

// identical is ==, extended to slices, maps and functions by their addresses, and to NaN.
func identical(x, y reflect.Value) bool {
	if !x.IsValid() || !y.IsValid() || x.Type() != y.Type() {
		return !x.IsValid() && !y.IsValid()
	}
	switch x.Kind() {
	case reflect.Struct, reflect.Array:
		for i := range parts(x) {
			if !identical(part(x, i), part(y, i)) {
				return false
			}
		}
		return true
	case reflect.Interface:
		return identical(x.Elem(), y.Elem())
	case reflect.Slice:
		return x.UnsafePointer() == y.UnsafePointer() && x.Len() == y.Len() && x.Cap() == y.Cap()
	case reflect.Map, reflect.Func:
		return x.UnsafePointer() == y.UnsafePointer()
	case reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128:
		return fmt.Sprint(x) == fmt.Sprint(y)
	}
	return x.Equal(y)
}

// parts returns how many fields or elements v has.
func parts(v reflect.Value) int {
	if v.Kind() == reflect.Struct {
		return v.NumField()
	}
	return v.Len()
}

func part(v reflect.Value, i int) reflect.Value {
	if v.Kind() == reflect.Struct {
		return v.Field(i)
	}
	return v.Index(i)
}
