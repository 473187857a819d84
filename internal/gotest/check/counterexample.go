//go:build go1.22

package check

import (
	"reflect"
	"slices"
	"sync/atomic"
)

// A counterexample is what the test of a refutation tells the checks.
type counterexample struct {
	function, condition string
	samples             []any
	existing            []root
	stubs               map[stubKey][]reflect.Value
}

// A stubKey tells apart the instances of a generic function.
type stubKey struct{ function, signature string }

type root struct {
	name  string
	value any
}

// current is nil, but in the process that makes a refutation's call.
var current atomic.Pointer[counterexample]

// Refute says that a function is about to break a condition, its own or a callee's. Unbounded
// quantifiers are tried at the samples, and at what their condition's variables hold.
func Refute(function, condition string, samples ...any) {
	current.Store(&counterexample{function: function, condition: condition, samples: samples, stubs: map[stubKey][]reflect.Value{}})
}

// Exists, after [Refute], says that what a value leads to is there at entry, though only a stub gives it out.
func Exists(name string, value any) {
	c := current.Load()
	c.existing = append(c.existing, root{name, value})
}

// Stub, after [Refute], has a Go function stand in for the next call of a pending or trusted
// one. It takes any receiver first. The last stub of a function stands in for all later calls.
func Stub(function string, stub any) {
	c := current.Load()
	t, key := reflect.TypeOf(stub), stubKey{function: function}
	for i := range t.NumIn() {
		key.signature += t.In(i).String() + ","
	}
	for i := range t.NumOut() {
		key.signature += t.Out(i).String() + ","
	}
	c.stubs[key] = append(c.stubs[key], reflect.ValueOf(stub))
}

// Stubbed calls the stub of a function, if it has one, given pointers to its results and its arguments.
func Stubbed(function string, results []any, args ...any) bool {
	c := current.Load()
	if c == nil {
		return false
	}
	key := stubKey{function: function}
	for _, p := range slices.Concat(args, results) {
		key.signature += reflect.TypeOf(p).Elem().String() + ","
	}
	if len(c.stubs[key]) == 0 {
		return false
	}
	stub := c.stubs[key][0]
	if len(c.stubs[key]) > 1 {
		c.stubs[key] = c.stubs[key][1:]
	}
	in := make([]reflect.Value, len(args))
	for i, arg := range args {
		in[i] = reflect.ValueOf(arg).Elem()
	}
	for i, out := range stub.Call(in) {
		reflect.ValueOf(results[i]).Elem().Set(out)
	}
	return true
}

// maxSamples bounds the values at which one variable is tried.
const maxSamples = 512

// samples are the numbers and strings that a counterexample has.
type samples struct {
	numbers []Int
	strings []string
}

// Sample collects all that some variables lead to, now and at entry.
func (e *Eval) Sample(variables ...any) {
	if e.call.example == nil {
		return
	}
	e.samples.add(reflect.ValueOf(0))
	e.samples.add(reflect.ValueOf(""))
	reached := &snapshot{seen: map[regionKey]bool{}}
	for _, v := range slices.Concat(e.call.example.samples, variables) {
		e.samples.add(reflect.ValueOf(v))
		reached.add(reflect.ValueOf(v), nil)
	}
	if e.call.entry != nil {
		reached.regions = append(reached.regions, e.call.entry.regions...)
	}
	for _, r := range reached.regions {
		e.samples.add(r.saved)
	}
}

func (s *samples) add(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct || kind == reflect.Array:
		for i := range min(parts(v), maxSamples) {
			s.add(part(v, i))
		}
	case kind == reflect.Slice:
		s.add(reflect.ValueOf(v.Len()))
		for i := range min(v.Len(), maxSamples) {
			if elem := v.Index(i); elem.Kind() != reflect.Slice { // which has a region of its own, and may be cyclic
				s.add(elem)
			}
		}
	case kind == reflect.Map:
		for _, key := range v.MapKeys() {
			s.add(key)
			s.add(v.MapIndex(key))
		}
	case kind == reflect.String && !slices.Contains(s.strings, v.String()):
		s.strings = append(s.strings, v.String(), v.String()+"?")
		s.add(reflect.ValueOf([]byte(v.String())))
	case v.CanInt() || v.CanUint():
		for _, step := range []int{0, 1, -1} {
			n := intOf(v).Op("+", Of(step))
			if len(s.numbers) < maxSamples && !slices.ContainsFunc(s.numbers, func(m Int) bool { return m.Cmp(n) == 0 }) {
				s.numbers = append(s.numbers, n)
			}
		}
	}
}

// of returns values of a plain type that are made of the samples.
func (s *samples) of(t reflect.Type) (values []reflect.Value) {
	switch kind := t.Kind(); {
	case isInteger(t):
		return integers(t, s.numbers...)
	case kind == reflect.Bool:
		return []reflect.Value{reflect.Zero(t), reflect.ValueOf(true).Convert(t)}
	case kind == reflect.String:
		for _, text := range s.strings {
			values = append(values, reflect.ValueOf(text).Convert(t))
		}
		return values
	case kind != reflect.Struct && kind != reflect.Array:
		return []reflect.Value{reflect.Zero(t)}
	}
	values = []reflect.Value{reflect.Zero(t)}
	for i := range parts(values[0]) {
		var wider []reflect.Value
		for _, choice := range s.of(part(values[0], i).Type()) {
			for _, v := range values[:min(len(values), maxSamples-len(wider))] {
				v = copyOf(v)
				writable(part(v, i)).Set(choice)
				wider = append(wider, v)
			}
		}
		values = wider
	}
	return values
}
