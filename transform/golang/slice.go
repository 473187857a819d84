package golang

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// length is len(v), for a slice, a string, an array or a pointer to one. It is nil if the run has left the subset.
func (x *frame) length(v ssa.Value) *logic.Expr {
	t := memory.Under(v.Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t = memory.Under(pointer.Elem())
	}
	if array, ok := t.(*types.Array); ok {
		return x.b.Int(array.Len())
	}
	if elementType(t) == nil && !memory.Is(t, types.IsString) {
		return x.unsupported("elements of", v.Type())
	}
	return memory.Len(x.value(v))
}

// elementType returns that of a slice, and nil for any other type.
func elementType(t types.Type) types.Type {
	if slice, ok := memory.Under(t).(*types.Slice); ok {
		return slice.Elem()
	}
	return nil
}

// elements returns those of a slice or a string, as they are now.
func (x *frame) elements(v ssa.Value) func(i *logic.Expr) *logic.Expr {
	s, now := x.value(v), &frame{routine: x.routine, state: x.clone()}
	if memory.Is(v.Type(), types.IsString) {
		return func(i *logic.Expr) *logic.Expr { return memory.Byte(s, i) }
	}
	return func(i *logic.Expr) *logic.Expr { return x.layout.Row(s, elementType(v.Type())).At(i).Load(now) }
}

// index is an element of a string, or of an array that is not a variable.
func (x *frame) index(v *ssa.Index) *logic.Expr {
	x.inOrder(v)
	n, i := x.length(v.X), x.integer(v.Index)
	if n == nil {
		return nil
	}
	x.panicUnless(memory.Within(i, n), "index out of range")
	if memory.Is(v.X.Type(), types.IsString) {
		return memory.Byte(x.value(v.X), i)
	}
	return memory.At(x.value(v.X), i)
}

func (x *frame) slice(v *ssa.Slice) *logic.Expr {
	if array := listed(v); array != nil && x.flow.private[array] {
		return x.zero(v.Type()) // its one use reads the array itself
	}
	n := x.length(v.X)
	if n == nil {
		return nil
	}
	x.notNil(v.X)
	s, limit := x.value(v.X), n
	if elementType(v.X.Type()) != nil {
		limit = memory.Cap(s)
	}
	// Each bound that is written lies between the one before it and the next.
	bounds := []*logic.Expr{x.b.Int(0), n, limit}
	inRange := x.b.True
	above := limit
	for i, bound := range []ssa.Value{v.Max, v.High, v.Low} {
		if bound != nil {
			bounds[2-i] = x.integer(bound)
			inRange = inRange.And(bounds[2-i].Le(above))
		}
		above = bounds[2-i]
	}
	if v.Low != nil {
		inRange = x.b.Int(0).Le(bounds[0]).And(inRange)
	} else if v.High != nil {
		inRange = x.b.Int(0).Le(bounds[1]).And(inRange)
	}
	x.panicUnless(inRange, "slice bounds out of range")
	sort := memory.SortOf(v.Type())
	if sort == memory.String {
		return memory.Substring(s, bounds[0], bounds[1])
	}
	if s.Sort == memory.ArrayPointer {
		x.room(n, lengthSort(sort))
	}
	return memory.Reslice(sort, s, bounds[0], bounds[1], bounds[2])
}

func lengthSort(slice *logic.Sort) *logic.Sort { return slice.Fields[2].Sort }

func (x *frame) makeSlice(v *ssa.MakeSlice) *logic.Expr {
	if elementType(v.Type()) == nil {
		return x.unsupported("make of", v.Type())
	}
	n, capacity := x.integer(v.Len), x.integer(v.Cap)
	x.panicUnless(x.b.Int(0).Le(n).And(n.Le(capacity)), "length out of range")
	x.room(capacity, lengthSort(memory.SortOf(v.Type())))
	return x.newSlice(v.Type(), n, capacity, func(*logic.Expr) *logic.Expr { return x.zero(elementType(v.Type())) })
}

// newSlice allocates a slice of type t, with the given elements up to its length and zeros beyond.
func (x *frame) newSlice(t types.Type, n, capacity *logic.Expr, element func(i *logic.Expr) *logic.Expr) *logic.Expr {
	elem := elementType(t)
	s := x.b.Record(memory.SortOf(t), x.layout.Allocate(x), x.b.Int(0), n, capacity)
	x.layout.Row(s, elem).Store(x, capacity, func(i *logic.Expr) *logic.Expr { return i.Lt(n).Ite(element(i), x.zero(elem)) })
	return s
}

// capacity chooses, if a condition is true, any capacity for n elements of a slice of type t.
func (x *frame) capacity(t types.Type, n, condition *logic.Expr) *logic.Expr {
	when := x.when
	if x.when = when.And(condition); x.when == x.b.False {
		x.when = when
		return n
	}
	c := x.newVar(Variable{Type: types.Typ[types.Int]}, lengthSort(memory.SortOf(t)))
	x.choose([]*logic.Expr{c}, n.Le(c), x.site(logic.Capacity, x.pos, x.flow.text(x.pos)))
	x.when = when
	return c
}

func (x *frame) append(to, more ssa.Value) *logic.Expr {
	t, elem := to.Type(), elementType(to.Type())
	count := x.length(more)
	if elem == nil || count == nil {
		return x.unsupported("append to", t)
	}
	s, added := x.value(to), x.elements(more)
	if array := listed(more); array != nil {
		count, added = x.length(array), func(i *logic.Expr) *logic.Expr { return memory.At(x.load(array), i) }
	}
	n, zero := memory.Len(s).Add(count), x.b.Int(0)
	fits := n.Le(memory.Cap(s))
	result := x.b.Record(s.Sort, memory.LocationOf(s), memory.Offset(s), n, memory.Cap(s))
	if fits != x.b.True {
		// If there is room, the new allocation gets no cells and is not used.
		capacity := x.capacity(t, n, fits.Not())
		grown := x.newSlice(t, memory.Len(s), fits.Ite(zero, capacity), x.elements(to))
		result = fits.Ite(result, x.b.Record(s.Sort, memory.LocationOf(grown), zero, n, capacity))
	}
	x.layout.Row(memory.Reslice(s.Sort, result, memory.Len(s), n, n), elem).Store(x, count, added)
	return result
}

func (x *frame) copy(to, from ssa.Value) *logic.Expr {
	room, count := x.length(to), x.length(from)
	if room == nil || count == nil {
		return nil
	}
	n := room.Le(count).Ite(room, count)
	x.layout.Row(x.value(to), elementType(to.Type())).Store(x, n, x.elements(from))
	return n
}

func (x *frame) convert(v *ssa.Convert) *logic.Expr {
	from, to := v.X.Type(), v.Type()
	ofBytes := func(t types.Type) bool {
		return elementType(t) != nil && types.Identical(memory.Under(elementType(t)), types.Typ[types.Byte])
	}
	ofRunes := func(t types.Type) bool {
		return types.Identical(memory.Under(t), types.NewSlice(types.Typ[types.Rune]))
	}
	isString := func(t types.Type) bool { return memory.Is(t, types.IsString) }
	switch {
	case memory.Is(from, types.IsInteger) && memory.Is(to, types.IsInteger):
		return x.wrap(x.value(v.X), to)
	case memory.Is(from, types.IsInteger) && isString(to):
		return memory.Encode(x.value(v.X))
	case isString(from) && isString(to):
		return x.value(v.X)
	case ofBytes(from) && isString(to):
		return x.reading(to, func() *logic.Expr { return memory.Spell(x.length(v.X), x.elements(v.X)) })
	case isString(from) && ofBytes(to):
		n := x.length(v.X)
		return x.newSlice(to, n, x.capacity(to, n, x.b.True), x.elements(v.X))
	case ofRunes(from) && isString(to):
		convert := func() *logic.Expr { return x.invoke(x.unit.function(x.unit.prelude.Func("text")), x.value(v.X))[0] }
		return x.reading(to, convert)
	case isString(from) && ofRunes(to):
		zero := x.b.Int(0)
		empty := x.newSlice(to, zero, x.capacity(to, zero, x.b.True), func(*logic.Expr) *logic.Expr { return zero })
		return x.invoke(x.unit.function(x.unit.prelude.Func("runes")), empty, x.value(v.X))[0]
	}
	return x.unsupported("conversion to", to)
}
