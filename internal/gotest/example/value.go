package example

import (
	"go/types"
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/golang/memory"
)

// A value is the contents of a variable. Nil is the zero value of any type.
type value struct {
	scalar    term.Term        // an integer, a Boolean, a string or an opaque value
	parts     map[int64]*value // the fields or elements that are not zero; of a map, its entries, each a key and a value
	reference *reference
}

// A reference is a pointer, a slice, a map or an error that is not nil.
type reference struct {
	at   *location
	kind kind
	of   types.Type // the target, the elements, or the map
	// A row is capacity elements from first on.
	first, length, capacity int64

	object *object // in which it lies
}

// A kind says what a reference refers to, or what an object is.
type kind uint8

const (
	variable kind = iota
	row           // the elements of a slice, or of a pointer to an array
	table         // a map
	failure       // an error
)

func (v *value) with(i int64, part *value) *value {
	if part == nil {
		return v
	}
	if v == nil {
		v = &value{parts: map[int64]*value{}}
	}
	v.parts[i] = part
	return v
}

// part returns a field or an element.
func (v *value) part(i int64) *value {
	if v == nil {
		return nil
	}
	return v.parts[i]
}

// indices returns those of the parts that are not zero, in order.
func (v *value) indices() []int64 {
	if v == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(v.parts))
}

func (v *value) equal(w *value) bool {
	switch {
	case v == nil || w == nil:
		return v == w
	case v.reference != nil:
		r, s := v.reference, w.reference
		return r.at == s.at && r.first == s.first && r.length == s.length && r.capacity == s.capacity
	case v.scalar != nil:
		return term.Equal(v.scalar, w.scalar)
	}
	return maps.EqualFunc(v.parts, w.parts, (*value).equal)
}

// differences returns the indices of the parts in which two values differ, in order.
func differences(v, w *value) []int64 {
	all := slices.Compact(slices.Sorted(slices.Values(append(v.indices(), w.indices()...))))
	return slices.DeleteFunc(all, func(i int64) bool { return v.part(i).equal(w.part(i)) })
}

// references visits those in v, in order.
func (v *value) references(visit func(*reference)) {
	if v != nil && v.reference != nil {
		visit(v.reference)
	}
	for _, i := range v.indices() {
		v.part(i).references(visit)
	}
}

// partType returns the type of a struct's field or an array's element.
func partType(t types.Type, i int64) types.Type {
	if s, ok := memory.Under(t).(*types.Struct); ok {
		return s.Field(int(i)).Type()
	}
	return memory.Under(t).(*types.Array).Elem()
}
