//go:build go1.22

package check

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"
)

// A snapshot is a copy of the memory that a function could reach at entry. It stops at
// interfaces, functions and channels, which a claim cannot look into.
type snapshot struct {
	regions []region // they may overlap
	seen    map[regionKey]bool
}

// A region is what a pointer, a slice up to its capacity, or a map refers to.
type region struct {
	live, saved reflect.Value // addressable only if it is a pointer's target
	name        *path
}

type regionKey struct {
	at     unsafe.Pointer
	of     reflect.Type
	length int
}

// A path is an expression that led to some memory. It is spelled out only for a message.
type path struct {
	parent *path
	step   any // a variable's name, a fieldOf, an index or key, or nil for a pointer's target
}

func (p *path) String() string {
	if p.parent == nil {
		return fmt.Sprint(p.step)
	}
	switch step := p.step.(type) {
	case nil:
		if name, addressed := strings.CutPrefix(p.parent.String(), "&"); addressed {
			return name
		}
		return "*" + p.parent.String()
	case fieldOf:
		return strings.TrimPrefix(p.parent.String(), "*") + "." + step.owner.Field(step.index).Name
	}
	return fmt.Sprintf("%s[%#v]", strings.TrimPrefix(p.parent.String(), "*"), p.step)
}

type fieldOf struct {
	owner reflect.Type
	index int
}

// into returns the path of part i of v, whose own is p.
func (p *path) into(v reflect.Value, i int) *path {
	if v.Kind() == reflect.Struct {
		return &path{p, fieldOf{v.Type(), i}}
	}
	return &path{p, i}
}

// Remember adds to the entry's snapshot all that can be reached from a value, which has this name.
func (c *Call) Remember(name string, value any) {
	if c.quiet() {
		return
	}
	if c.entry == nil {
		c.entry = &snapshot{seen: map[regionKey]bool{}}
	}
	c.entry.add(reflect.ValueOf(value), &path{step: name})
}

func (s *snapshot) add(root reflect.Value, name *path) {
	next := len(s.regions)
	for s.scan(root, name); next < len(s.regions); next++ {
		r := s.regions[next]
		switch {
		case r.live.CanAddr():
			s.scan(r.saved, r.name)
		case r.live.Kind() == reflect.Map:
			for entry := r.saved.MapRange(); entry.Next(); {
				s.scan(entry.Value(), &path{r.name, entry.Key()})
			}
		default:
			s.scanParts(r.saved, r.name)
		}
	}
}

// scan copies the regions to which v refers.
func (s *snapshot) scan(v reflect.Value, name *path) {
	switch v.Kind() {
	case reflect.Struct, reflect.Array:
		s.scanParts(v, name)
	case reflect.Pointer, reflect.Slice, reflect.Map:
		key := regionKey{at: v.UnsafePointer(), of: v.Type()}
		if v.Kind() == reflect.Slice {
			key.length = v.Cap()
		}
		if key.at != nil && !s.seen[key] {
			s.seen[key] = true
			s.regions = append(s.regions, save(key, name))
		}
	}
}

func (s *snapshot) scanParts(v reflect.Value, name *path) {
	if v.Kind() != reflect.Struct && (v.Type().Elem().Kind() <= reflect.Complex128 || v.Type().Elem().Size() == 0) {
		return
	}
	for i := range parts(v) {
		s.scan(part(v, i), name.into(v, i))
	}
}

// save copies a region. It makes the reference anew, since reflect will not copy from an unexported field.
func save(key regionKey, name *path) region {
	header := struct {
		at               unsafe.Pointer
		length, capacity int
	}{key.at, key.length, key.length}
	live := reflect.ValueOf(reflect.NewAt(key.of, unsafe.Pointer(&header)).Elem().Interface())
	var saved reflect.Value
	switch live.Kind() {
	case reflect.Pointer:
		live, name = live.Elem(), &path{parent: name}
		saved = copyOf(live)
	case reflect.Slice:
		saved = reflect.MakeSlice(key.of, key.length, key.length)
		reflect.Copy(saved, live)
	default:
		saved = reflect.MakeMap(key.of)
		for entry := live.MapRange(); entry.Next(); {
			saved.SetMapIndex(entry.Key(), entry.Value())
		}
	}
	return region{live, saved, name}
}

func copyOf(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

// writable returns an addressable value that may be set, though it is an unexported field.
func writable(v reflect.Value) reflect.Value {
	return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
}

// A change is a cell, or a key of a map, that has a new value. One that lies in several regions is listed for each.
type change struct {
	cell, key reflect.Value // with a key, the cell is the map
	old, now  reflect.Value // invalid if the key is absent
	name      *path
	region    *path // the name of the region in which it was found
}

func (c change) set(v reflect.Value) {
	if c.key.IsValid() {
		c.cell.SetMapIndex(c.key, v)
	} else {
		c.cell.Set(v)
	}
}

func (s *snapshot) changes() (changes []change) {
	var r region
	var compare, compareParts func(live, saved reflect.Value, name *path)
	compare = func(live, saved reflect.Value, name *path) {
		switch {
		case live.Kind() == reflect.Struct || live.Kind() == reflect.Array:
			compareParts(live, saved, name)
		case !identical(live, saved):
			changes = append(changes, change{cell: writable(live), old: writable(saved), now: copyOf(writable(live)), name: name, region: r.name})
		}
	}
	compareParts = func(live, saved reflect.Value, name *path) {
		if extent(live).bytes() == extent(saved).bytes() {
			return
		}
		for i := range parts(live) {
			compare(part(live, i), part(saved, i), name.into(live, i))
		}
	}
	for _, r = range s.regions {
		switch {
		case r.live.CanAddr():
			compare(r.live, r.saved, r.name)
		case r.live.Kind() == reflect.Slice:
			compareParts(r.live, r.saved, r.name)
		default:
			for _, key := range append(r.live.MapKeys(), r.saved.MapKeys()...) {
				old, now := r.saved.MapIndex(key), r.live.MapIndex(key)
				if !identical(old, now) {
					changes = append(changes, change{r.live, key, old, now, &path{r.name, key}, r.name})
				}
			}
		}
	}
	return changes
}

// Old puts memory back as it was at entry, and returns the function that restores it. So an
// expression under old sees the very pointers of the entry, and may call any pure function.
func (e *Eval) Old() (restore func()) {
	if e.inOld || e.call.entry == nil {
		return func() {}
	}
	if !e.compared {
		e.changes, e.compared = e.call.entry.changes(), true
	}
	e.inOld = true
	for _, c := range e.changes {
		c.set(c.old)
	}
	return func() {
		e.inOld = false
		for _, c := range e.changes {
			c.set(c.now)
		}
	}
}
