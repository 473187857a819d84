package memory

import (
	"go/types"
	"slices"

	"github.com/pleat/pleat/transform/golang/logic"
)

// LocationOf returns the location in a pointer, a slice, a map or an error.
func LocationOf(v *logic.Expr) *logic.Expr {
	if v.Sort == Location {
		return v
	}
	return v.Field(0)
}

// Allocation returns the allocation of that location.
func Allocation(v *logic.Expr) *logic.Expr { return LocationOf(v).Field(0) }

// Path returns the path of that location.
func Path(v *logic.Expr) *logic.Expr { return LocationOf(v).Field(1) }

// IsNil is true of a nil pointer, slice, map or error.
func IsNil(v *logic.Expr) *logic.Expr { return Allocation(v).Le(v.Builder.Int(0)) }

// Offset returns the index of the first element of a slice, a string or a pointer to an array.
func Offset(v *logic.Expr) *logic.Expr { return v.Field(1) }

// Len returns the length of a slice or a string.
func Len(v *logic.Expr) *logic.Expr { return v.Field(2) }

// Cap returns the capacity of a slice.
func Cap(v *logic.Expr) *logic.Expr { return v.Field(3) }

// Reslice is v[lo:hi:max], of sort s, for a slice or a pointer to an array.
func Reslice(s *logic.Sort, v, lo, hi, max *logic.Expr) *logic.Expr {
	return v.Builder.Record(s, LocationOf(v), Offset(v).Add(lo), hi.Sub(lo), max.Sub(lo))
}

// Within is true if 0 <= i < n.
func Within(i, n *logic.Expr) *logic.Expr { return i.Builder.Int(0).Le(i).And(i.Lt(n)) }

// small returns the value of n, if it is a constant from 0 to most.
func small(n *logic.Expr, most int64) (int64, bool) {
	if n.Op != logic.OpInt || !n.Int.IsUint64() || n.Int.Uint64() > uint64(most) {
		return 0, false
	}
	return n.Int.Int64(), true
}

// Tabulate is an array of values with value(i) at start+i, for 0 <= i < n.
func Tabulate(array, start, n *logic.Expr, value func(i *logic.Expr) *logic.Expr) *logic.Expr {
	b := array.Builder
	if count, ok := small(n, few); ok {
		for i := range count {
			array = array.Store(start.Plus(i), value(b.Int(i)))
		}
		return array
	}
	k := b.Bound("k", logic.Integer)
	return array.Fill(start, start.Add(n), k, k, value(k.Sub(start)))
}

// every is true if a formula is for 0 <= i < n.
func every(n *logic.Expr, formula func(i *logic.Expr) *logic.Expr) *logic.Expr {
	b := n.Builder
	if count, ok := small(n, 4*few); ok {
		parts := make([]*logic.Expr, count)
		for i := range parts {
			parts[i] = formula(b.Int(int64(i)))
		}
		return b.And(parts...)
	}
	k := b.Bound("k", logic.Integer)
	return b.Forall([]*logic.Expr{k}, Within(k, n).Implies(formula(k)))
}

// At is an element of an array of values. If that is a table, written in rising
// order at constant indices, it is a binary search among its runs of equal values.
func At(array, i *logic.Expr) *logic.Expr {
	var writes []*logic.Expr
	rest := array
	for rest.Op == logic.OpStore && rest.Args[1].Op == logic.OpInt && (writes == nil || rest.Args[1].Int.Cmp(writes[len(writes)-1].Args[1].Int) < 0) {
		writes, rest = append(writes, rest), rest.Args[0]
	}
	if rest.Op != logic.OpConst || i.Op == logic.OpInt {
		return array.Select(i)
	}
	runs := []Run{{Value: rest.Args[0]}}
	begin := func(from, value *logic.Expr) {
		if runs[len(runs)-1].From == from {
			runs = runs[:len(runs)-1]
		}
		if runs[len(runs)-1].Value != value {
			runs = append(runs, Run{from, value})
		}
	}
	for _, w := range slices.Backward(writes) {
		begin(w.Args[1], w.Args[2])
		begin(w.Args[1].Plus(1), rest.Args[0])
	}
	return Search(runs, i)
}

// A Run gives a value to the integers from From to where the next run starts.
type Run struct{ From, Value *logic.Expr }

// Search is the value that some rising runs give to i. The first has no lower end.
func Search(runs []Run, i *logic.Expr) *logic.Expr {
	if len(runs) == 1 {
		return runs[0].Value
	}
	half := len(runs) / 2
	return runs[half].From.Le(i).Ite(Search(runs[half:], i), Search(runs[:half], i))
}

// Equal is true if two values of type t are the same. Slices are so if they are the same view.
func Equal(t types.Type, x, y *logic.Expr) *logic.Expr {
	b := x.Builder
	if x == y {
		return b.True
	}
	switch t := Under(t).(type) {
	case *types.Struct:
		var parts []*logic.Expr
		for i := range t.NumFields() {
			if t.Field(i).Name() != "_" {
				parts = append(parts, Equal(t.Field(i).Type(), x.Field(i), y.Field(i)))
			}
		}
		return b.And(parts...)
	case *types.Array:
		return every(b.Int(t.Len()), func(i *logic.Expr) *logic.Expr { return Equal(t.Elem(), At(x, i), At(y, i)) })
	}
	switch {
	case x.Sort == String:
		if Len(y).Op == logic.OpInt {
			x, y = y, x
		}
		return Len(x).Eq(Len(y)).And(agree(x, y, Len(x)))
	case Points(x.Sort) && x == b.Zero(x.Sort):
		return IsNil(y)
	case Points(x.Sort) && y == b.Zero(x.Sort):
		return IsNil(x)
	}
	return x.Eq(y)
}

// Canonical returns the one form that all the values [Equal] to v have, for use as a key.
func Canonical(t types.Type, v *logic.Expr) *logic.Expr {
	b := v.Builder
	switch t := Under(t).(type) {
	case *types.Struct:
		fields := b.Zero(v.Sort).Fields()
		for i := range fields {
			if t.Field(i).Name() != "_" {
				fields[i] = Canonical(t.Field(i).Type(), v.Field(i))
			}
		}
		return b.Record(v.Sort, fields...)
	case *types.Array:
		return Tabulate(b.Zero(v.Sort), b.Int(0), b.Int(t.Len()), func(i *logic.Expr) *logic.Expr { return Canonical(t.Elem(), At(v, i)) })
	}
	if v.Sort == String {
		return Spell(Len(v), func(i *logic.Expr) *logic.Expr { return Byte(v, i) })
	}
	return v
}
