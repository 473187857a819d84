package engine

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// Scan copies the current answer's columns to where dest points:
//
//	*term.Term          any term
//	*string             the text of an atom or string; any other term as writeq/1 has it
//	*int, *int64, ...   an integer that fits
//	**big.Int           any integer
//	**big.Rat           any integer or fraction
//	*float64            a number
//	*bool               the atom true or false
//	*[]T                a list, for T any of these
//
// A nil dest skips its column.
func (r *Rows) Scan(dest ...any) error {
	values := r.Terms()
	if values == nil {
		return errors.New("Scan needs a successful call of Next")
	}
	if len(dest) != len(values) {
		return fmt.Errorf("Scan has %d destinations for %d columns", len(dest), len(values))
	}
	for i, d := range dest {
		to := reflect.ValueOf(d)
		switch {
		case d == nil:
		case to.Kind() != reflect.Pointer || to.IsNil():
			return fmt.Errorf("column %s: the destination is not a pointer", r.Columns()[i])
		case !store(to.Elem(), values[i]):
			return fmt.Errorf("column %s: cannot store %s in a %s", r.Columns()[i], brief(values[i]), to.Elem().Type())
		}
	}
	return nil
}

func store(to reflect.Value, t term.Term) bool {
	exact, from := term.Exact(t), reflect.ValueOf(t)
	switch {
	case from.Type().AssignableTo(to.Type()):
		to.Set(from)
	case to.Kind() == reflect.String && from.Kind() == reflect.String:
		to.SetString(from.String())
	case to.Kind() == reflect.String:
		to.SetString(syntax.Format(t))
	case to.Kind() == reflect.Bool && (t == term.Atom("true") || t == term.Atom("false")):
		to.SetBool(t == term.Atom("true"))
	case to.CanFloat() && from.CanFloat():
		return storeFloat(to, from.Float())
	case to.Kind() == reflect.Slice:
		return storeList(to, t)
	case exact == nil:
		return false
	case to.Type() == reflect.TypeOf(exact):
		to.Set(reflect.ValueOf(exact))
	case to.CanFloat():
		f, _ := exact.Float64()
		return !math.IsInf(f, 0) && storeFloat(to, f)
	default:
		return exact.IsInt() && storeInteger(to, exact.Num())
	}
	return true
}

func storeInteger(to reflect.Value, integer *big.Int) bool {
	switch {
	case to.Type() == reflect.TypeOf(integer):
		to.Set(reflect.ValueOf(integer))
	case to.CanInt() && integer.IsInt64() && !to.OverflowInt(integer.Int64()):
		to.SetInt(integer.Int64())
	case to.CanUint() && integer.IsUint64() && !to.OverflowUint(integer.Uint64()):
		to.SetUint(integer.Uint64())
	default:
		return false
	}
	return true
}

func storeFloat(to reflect.Value, f float64) bool {
	if to.OverflowFloat(f) {
		return false
	}
	to.SetFloat(f)
	return true
}

func storeList(to reflect.Value, list term.Term) bool {
	items, tail := term.Items(list)
	slice := reflect.MakeSlice(to.Type(), len(items), len(items))
	for i, item := range items {
		if !store(slice.Index(i), item) {
			return false
		}
	}
	if tail == term.Nil {
		to.Set(slice)
	}
	return tail == term.Nil
}
