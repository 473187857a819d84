// Package memory gives Go's values and memory their form in logic. It is trusted.
//
// A location is an allocation and a path within it: any term, field(Path, Label) or
// elem(Path, Index). Allocation 0 is nil, and the package variables are in allocation 1. Only
// scalars have cells: a struct or an array is the cells at the paths below its own. The cells are
// kept in heaps, which are arrays from locations. A [Layout] says which heap has which cell.
//
// Nothing here checks for nil or for bounds. That is for the caller to do first.
package memory

import (
	"fmt"
	"go/types"
	"math"
	"math/big"
	"strings"

	"github.com/pleat/pleat/transform/golang/logic"
)

// The sorts of counts.
var (
	Natural    = logic.Between("natural", new(big.Int), nil)
	Length     = logic.Between("length", new(big.Int), big.NewInt(1<<48))
	WideLength = logic.Between("wide length", new(big.Int), big.NewInt(math.MaxInt64)) // of elements that may have size zero
	Counter    = logic.Between("allocator", new(big.Int), nil)                         // the next allocation
)

// The sorts of scalars, other than integers and Booleans.
var (
	// Location is the sort of pointers, maps and errors.
	Location = record("location", canonicalNil, field("allocation", Natural), field("path", logic.Term))
	// ArrayPointer is that of pointers to arrays, which may start inside a longer one.
	ArrayPointer = record("array pointer", nilHasNoOffset, field("location", Location), field("offset", Natural))
	Slice        = sliceSort("slice", Length)
	WideSlice    = sliceSort("wide slice", WideLength)
	String       = record("string", nil, field("bytes", bytes), field("offset", Natural), field("length", Length))
	// Opaque is the sort of type parameters and of types outside the subset. Its values are only copied.
	Opaque = logic.Term

	bytes = logic.ArrayOf(logic.Integer, integerSort(8, false))
)

func field(name string, s *logic.Sort) logic.Field { return logic.Field{Name: name, Sort: s} }

func record(name string, where func(*logic.Expr) *logic.Expr, fields ...logic.Field) *logic.Sort {
	return &logic.Sort{Kind: logic.RecordKind, Name: name, Fields: fields, Where: where}
}

func isZero(e *logic.Expr) *logic.Expr { return e.Eq(e.Builder.Zero(e.Sort)) }

func canonicalNil(l *logic.Expr) *logic.Expr { return isZero(l.Field(0)).Implies(isZero(l.Field(1))) }

func nilHasNoOffset(p *logic.Expr) *logic.Expr {
	return isZero(p.Field(0).Field(0)).Implies(isZero(p.Field(1)))
}

func sliceSort(name string, length *logic.Sort) *logic.Sort {
	where := func(s *logic.Expr) *logic.Expr {
		isNil := isZero(s.Field(0).Field(0))
		return Len(s).Le(Cap(s)).And(isNil.Implies(isZero(Offset(s)).And(isZero(Cap(s)))))
	}
	return record(name, where, field("location", Location), field("offset", Natural), field("length", length), field("capacity", length))
}

func integerSort(bits uint, signed bool) *logic.Sort {
	one := big.NewInt(1)
	name, lo, size := "uint", new(big.Int), new(big.Int).Lsh(one, bits)
	if signed {
		name = "int"
		lo.Rsh(size, 1).Neg(lo)
	}
	return logic.Between(name+fmt.Sprint(bits), lo, size.Add(size, lo).Sub(size, one))
}

// Bits returns the width of an integer type.
func Bits(t types.Type) uint {
	switch Under(t).(*types.Basic).Kind() {
	case types.Int8, types.Uint8:
		return 8
	case types.Int16, types.Uint16:
		return 16
	case types.Int32, types.Uint32, types.UntypedRune:
		return 32
	}
	return 64
}

// SortOf returns the sort of a type's values. That of an array type has arbitrary values beyond its bounds.
func SortOf(t types.Type) *logic.Sort {
	switch u := Under(t).(type) {
	case *types.Basic:
		switch {
		case Is(u, types.IsBoolean):
			return logic.Bool
		case Is(u, types.IsInteger):
			return integerSort(Bits(u), !Is(u, types.IsUnsigned))
		case Is(u, types.IsString):
			return String
		}
	case *types.Pointer:
		if _, ok := Under(u.Elem()).(*types.Array); ok {
			return ArrayPointer
		}
		return Location
	case *types.Map:
		return Location
	case *types.Interface:
		if IsError(u) {
			return Location
		}
	case *types.Slice:
		if MayBeEmpty(u.Elem()) {
			return WideSlice
		}
		return Slice
	case *types.Array:
		return logic.ArrayOf(logic.Integer, SortOf(u.Elem()))
	case *types.Struct:
		var fields []logic.Field
		var names []string
		for f := range u.Fields() {
			s := SortOf(f.Type())
			fields, names = append(fields, field(f.Name(), s)), append(names, f.Name()+" "+s.Name)
		}
		return record(abridge("struct{"+strings.Join(names, "; ")+"}"), nil, fields...)
	}
	return Opaque
}
