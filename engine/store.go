package engine

import (
	"encoding"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"time"

	"github.com/pleat/pleat/engine/term"
)

// A scanner stores terms in Go values. It is the inverse of [TermOf].
type scanner struct {
	textOnly bool // a string takes an atom or a string, and not the written form of other terms
}

// A mismatch is a term that a Go type cannot hold.
type mismatch struct {
	found    term.Term
	to       reflect.Type
	expected term.Atom // as in ISO's type_error
	detail   string
}

func (m *mismatch) Error() string {
	found := brief(m.found)
	if _, unbound := m.found.(term.Var); unbound {
		found = "an unbound variable"
	}
	return fmt.Sprintf("cannot store %s in a Go %s%s", found, m.to, m.detail)
}

func (s scanner) scan(dest any, t term.Term) error {
	to := reflect.ValueOf(dest)
	switch {
	case dest == nil:
		return nil
	case to.Kind() != reflect.Pointer || to.IsNil():
		return errors.New("the destination is not a pointer, or is nil")
	}
	return s.store(to.Elem(), t)
}

func (s scanner) store(to reflect.Value, t term.Term) error {
	from, kind := reflect.ValueOf(t), to.Kind()
	_, unbound := t.(term.Var)
	wrong := func(expected term.Atom) error { return &mismatch{found: t, to: to.Type(), expected: expected} }
	switch {
	case from.Type().AssignableTo(to.Type()):
		to.Set(from)
	case kind == reflect.String && from.Kind() == reflect.String:
		to.SetString(from.String())
	case kind == reflect.String && !s.textOnly:
		to.SetString(fmt.Sprint(t))
	case kind == reflect.String:
		return wrong("text")
	case kind == reflect.Bool && (t == term.Atom("true") || t == term.Atom("false")):
		to.SetBool(t == term.Atom("true"))
	case kind == reflect.Bool:
		return wrong("boolean")
	case to.CanInt() || to.CanUint() || to.CanFloat() || isNumeric(to.Type()):
		return storeNumber(to, t)
	case kind == reflect.Pointer && unbound && to.Type() != reflect.TypeFor[*big.Int]() && to.Type() != reflect.TypeFor[*big.Rat]():
		to.SetZero()
	case kind == reflect.Pointer:
		p := reflect.New(to.Type().Elem())
		if err := s.store(p.Elem(), t); err != nil {
			return err
		}
		to.Set(p)
	case isText(to.Type()) && from.Kind() == reflect.String:
		if err := to.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(from.String())); err != nil {
			return &mismatch{t, to.Type(), term.Atom(to.Type().String()), ": " + err.Error()}
		}
	case isText(to.Type()):
		return wrong("text")
	case kind == reflect.Slice || kind == reflect.Array:
		return s.storeList(to, t)
	case isRecord(to.Type()):
		return s.storeCompound(to, t)
	default:
		return wrong(term.Atom(to.Type().String()))
	}
	return nil
}

// isNumeric reports whether t is a struct that stands for a number.
func isNumeric(t reflect.Type) bool {
	switch t {
	case reflect.TypeFor[big.Int](), reflect.TypeFor[big.Rat](), reflect.TypeFor[big.Float](), reflect.TypeFor[time.Time]():
		return true
	}
	return false
}

func isText(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// isRecord reports whether t is a struct that is filled field by field.
func isRecord(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && !isText(t) && !reflect.PointerTo(t).Implements(reflect.TypeFor[term.Term]())
}

func storeNumber(to reflect.Value, t term.Term) error {
	if n, ok := t.(term.Int); ok && to.CanInt() && !to.OverflowInt(int64(n)) {
		to.SetInt(int64(n))
		return nil
	}
	wrong := &mismatch{found: t, to: to.Type(), expected: "number"}
	exact := term.Exact(t)
	if to.Type() == reflect.TypeFor[big.Rat]() {
		if exact == nil {
			wrong.expected = "rational"
			return wrong
		}
		to.Set(reflect.ValueOf(exact).Elem())
		return nil
	}
	fits := false
	if to.CanInt() || to.CanUint() || to.Type() == reflect.TypeFor[big.Int]() {
		if exact == nil || !exact.IsInt() {
			wrong.expected = "integer"
			return wrong
		}
		fits = storeInteger(to, exact.Num())
	} else if f, ok := t.(term.Float); ok {
		fits = storeFloat(to, float64(f))
	} else if exact != nil {
		f, _ := exact.Float64()
		fits = !math.IsInf(f, 0) && storeFloat(to, f)
	} else {
		return wrong
	}
	if !fits {
		return &mismatch{t, to.Type(), term.Atom(to.Type().String()), ": it is out of range"}
	}
	return nil
}

func storeInteger(to reflect.Value, integer *big.Int) bool {
	switch {
	case to.Kind() == reflect.Struct:
		to.Set(reflect.ValueOf(integer).Elem())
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
	const maxSeconds = 1 << 43 // so that the microseconds fit an int64
	switch {
	case to.CanFloat() && !to.OverflowFloat(f):
		to.SetFloat(f)
	case to.Type() == reflect.TypeFor[big.Float]() && !math.IsNaN(f):
		to.Set(reflect.ValueOf(big.NewFloat(f)).Elem())
	case to.Type() == reflect.TypeFor[time.Time]() && math.Abs(f) < maxSeconds: // a float has no finer digits for today's dates
		to.Set(reflect.ValueOf(time.UnixMicro(int64(math.Round(f * 1e6)))))
	default:
		return false
	}
	return true
}

func (s scanner) storeList(to reflect.Value, list term.Term) error {
	items, tail := term.Items(list)
	filled := reflect.New(to.Type()).Elem()
	switch {
	case tail != term.Nil:
		return &mismatch{found: list, to: to.Type(), expected: "list"}
	case to.Kind() == reflect.Slice:
		filled = reflect.MakeSlice(to.Type(), len(items), len(items))
	case to.Len() != len(items):
		return &mismatch{found: list, to: to.Type(), expected: term.Atom(to.Type().String())}
	}
	for i, item := range items {
		if err := s.store(filled.Index(i), item); err != nil {
			return err
		}
	}
	to.Set(filled)
	return nil
}

func (s scanner) storeCompound(to reflect.Value, t term.Term) error {
	name, fields := shapeOf(to.Type())
	c, ok := t.(*term.Compound)
	if !ok || c.Arity() != len(fields) || name != "" && c.Name() != name {
		wrong := &mismatch{t, to.Type(), "compound", ", which takes a compound of " + count(len(fields), "argument")}
		if name != "" {
			wrong.expected, wrong.detail = name, fmt.Sprintf(", which takes %v/%d", name, len(fields))
		}
		return wrong
	}
	for i, field := range fields {
		if err := s.store(to.Field(field), c.Arg(i)); err != nil {
			return err
		}
	}
	return nil
}
