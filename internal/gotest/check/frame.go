//go:build go1.22

package check

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// A span is a run of bytes in memory.
type span struct {
	start unsafe.Pointer
	size  uintptr
}

// extent returns the bytes of an addressable value, or else of a slice's elements.
func extent(v reflect.Value) span {
	if v.CanAddr() {
		return span{v.Addr().UnsafePointer(), v.Type().Size()}
	}
	return span{v.UnsafePointer(), uintptr(v.Len()) * v.Type().Elem().Size()}
}

func (s span) bytes() string { return unsafe.String((*byte)(s.start), s.size) }

func (s span) holds(p unsafe.Pointer) bool { return uintptr(p)-uintptr(s.start) < s.size }

// Disjoint reports whether two slices share no element.
func (e *Eval) Disjoint(s, t any) bool {
	x, y := reflect.ValueOf(s), reflect.ValueOf(t)
	if x.Len() == 0 || y.Len() == 0 {
		return true
	}
	if extent(x).size == 0 || extent(y).size == 0 {
		panic(undecided{}) // elements of size zero have no addresses of their own
	}
	return !extent(x).holds(y.UnsafePointer()) && !extent(y).holds(x.UnsafePointer())
}

// Fresh reports whether a pointer, slice or map refers to memory that could not be reached at entry.
func (e *Eval) Fresh(x any) bool {
	v := reflect.ValueOf(x)
	if v.IsNil() {
		return false
	}
	p := v.UnsafePointer()
	known := e.call.entry != nil && slices.ContainsFunc(e.call.entry.regions, func(r region) bool {
		if !r.live.CanAddr() && r.live.Kind() == reflect.Map {
			return r.live.UnsafePointer() == p
		}
		return extent(r.live).start == p || extent(r.live).holds(p)
	})
	// All allocations of size zero have one address.
	if known && !e.refuted && p == reflect.New(reflect.TypeFor[struct{}]()).UnsafePointer() {
		panic(undecided{})
	}
	return !known
}

// A Frame is the locations that a function's modifies lists.
type Frame struct {
	call      *Call
	site      string
	covers    []func(change) bool
	undecided bool
}

// Modifies returns a frame with no locations yet.
func (c *Call) Modifies(site string) *Frame { return &Frame{call: c, site: site} }

// Add reads a location. One that has no value, such as a field of nil, adds nothing.
func (f *Frame) Add(location func(*Eval)) {
	if !f.call.quiet() && attempt(func() { location(f.call.eval("")) }) == (undecided{}) {
		f.undecided = true
	}
}

func (f *Frame) addSpan(s span) {
	f.covers = append(f.covers, func(c change) bool { return !c.key.IsValid() && s.holds(extent(c.cell).start) })
}

// Target adds what a pointer points to.
func (f *Frame) Target(p any) { f.addSpan(extent(reflect.ValueOf(p).Elem())) }

// Elements adds those of a slice.
func (f *Frame) Elements(s any) { f.addSpan(extent(reflect.ValueOf(s))) }

// Entries adds one key of a map, or all of them if none is given.
func (f *Frame) Entries(m any, key ...any) {
	f.covers = append(f.covers, func(c change) bool {
		return c.key.IsValid() && c.cell.UnsafePointer() == reflect.ValueOf(m).UnsafePointer() && (len(key) == 0 || c.key.Interface() == key[0])
	})
}

// Field adds a field of every struct of the type to which p points.
func (f *Frame) Field(p any, index int) {
	owner := reflect.TypeOf(p).Elem()
	f.covers = append(f.covers, func(c change) bool {
		// The path within the region ends at the last pointer, slice or map on the way.
		for at := c.name; at != c.region; at = at.parent {
			if field, ok := at.step.(fieldOf); ok && field.index == index && field.owner.ConvertibleTo(owner) {
				return true
			}
		}
		return false
	})
}

// Check fails if a location that existed at entry, and is not in the frame, has a new value.
func (f *Frame) Check() {
	if f.undecided || f.call.entry == nil {
		return
	}
	// A cell may be a listed field by one path, and a bare pointer's target by another.
	var uncovered []change
	covered := map[unsafe.Pointer]bool{}
	for _, c := range f.call.entry.changes() {
		switch {
		case !slices.ContainsFunc(f.covers, func(covers func(change) bool) bool { return covers(c) }):
			uncovered = append(uncovered, c)
		case !c.key.IsValid():
			covered[extent(c.cell).start] = true
		}
	}
	for _, c := range uncovered {
		if c.key.IsValid() || !covered[extent(c.cell).start] {
			panic(&Failure{f.site, fmt.Sprintf("%v has changed", c.name)})
		}
	}
}
