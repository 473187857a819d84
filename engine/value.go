package engine

import (
	"encoding"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"strconv"
	"time"

	"github.com/pleat/pleat/engine/term"
)

// TermOf returns the term that a Go value stands for as an argument of [Engine.Query]:
//
//	a term.Term                 itself
//	string                      an atom, whatever its characters
//	bool                        true or false
//	int, uint8, float64, ...    a number
//	big.Int, big.Rat, big.Float a number
//	time.Time                   the seconds since 1970, as a float, like get_time/1
//	a slice or an array         a list; a nil slice is the empty one
//	a struct                    a compound: HomeTown{"Oslo", 3} is home_town('Oslo', 3)
//	a pointer                   what it points to
//
// A named type is taken as its underlying type, except that a struct, a slice or an array that is an
// [encoding.TextMarshaler], such as an address or a UUID, is the atom of its text.
//
// The arguments of a struct's compound are its exported fields, in order, but for those
// tagged `prolog:"-"`. A field _ struct{} with the tag `prolog:"name"` gives it another name.
//
// Nil is an error, at any depth. So are maps, channels, functions, complex numbers and
// []byte, which could mean text or numbers.
func TermOf(value any) (term.Term, error) {
	switch v := value.(type) { // the commonest, without reflection
	case string:
		return term.Atom(v), nil
	case int:
		return term.Int(v), nil
	case term.Atom, term.Int:
		return v.(term.Term), nil
	}
	return termOf(reflect.ValueOf(value), 0)
}

// maxValueDepth is what tells a cyclic Go value from a deep one.
const maxValueDepth = 10000

var errNil = errors.New("nil is not a term")

func termOf(v reflect.Value, depth int) (term.Term, error) {
	if !v.IsValid() {
		return nil, errNil
	}
	if depth > maxValueDepth {
		return nil, fmt.Errorf("a %s is cyclic, or nested more than %d deep", v.Type(), maxValueDepth)
	}
	switch x := v.Interface().(type) {
	case term.Atom, term.Int, term.Big, term.Fraction, term.Float, term.String, term.Var, *term.Compound:
		t := x.(term.Term)
		return t, new(termCheck).check(t)
	case big.Int:
		return term.Integer(&x), nil
	case big.Rat:
		return term.Rational(&x), nil
	case big.Float:
		f, _ := x.Float64()
		return term.Float(f), nil
	case time.Time:
		return term.Float(float64(x.Unix()) + float64(x.Nanosecond())/1e9), nil
	}
	switch kind := v.Kind(); {
	case kind == reflect.Pointer || kind == reflect.Interface:
		return termOf(v.Elem(), depth+1)
	case kind == reflect.String:
		return term.Atom(v.String()), nil
	case kind == reflect.Bool:
		return term.Atom(strconv.FormatBool(v.Bool())), nil
	case v.CanInt():
		return term.Int(v.Int()), nil
	case v.CanUint():
		return term.Integer(new(big.Int).SetUint64(v.Uint())), nil
	case kind == reflect.Float32: // by way of decimals, so that 0.1 stays 0.1
		f, err := strconv.ParseFloat(strconv.FormatFloat(v.Float(), 'g', -1, 32), 64)
		return term.Float(f), err
	case kind == reflect.Float64:
		return term.Float(v.Float()), nil
	case reflect.PointerTo(v.Type()).Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		addressed := reflect.New(v.Type())
		addressed.Elem().Set(v)
		text, err := addressed.Interface().(encoding.TextMarshaler).MarshalText()
		return term.Atom(text), err
	case kind == reflect.Slice || kind == reflect.Array:
		return listOf(v, depth)
	case kind == reflect.Struct:
		return compoundOf(v, depth)
	}
	return nil, fmt.Errorf("a %s has no reading as a term", v.Type())
}

func listOf(v reflect.Value, depth int) (t term.Term, err error) {
	if v.Type().Elem() == reflect.TypeFor[byte]() {
		return nil, fmt.Errorf("a %s could be text or numbers: convert it to a string or an []int", v.Type())
	}
	items := make([]term.Term, v.Len())
	for i := range items {
		if items[i], err = termOf(v.Index(i), depth+1); err != nil {
			return nil, err
		}
	}
	return term.List(items...), nil
}

func compoundOf(v reflect.Value, depth int) (t term.Term, err error) {
	name, fields := shapeOf(v.Type())
	if name == "" || len(fields) == 0 {
		return nil, fmt.Errorf("a %s has no reading as a term: a struct needs a name and an exported field", v.Type())
	}
	args := make([]term.Term, len(fields))
	for i, field := range fields {
		if args[i], err = termOf(v.Field(field), depth+1); err != nil {
			return nil, err
		}
	}
	return term.New(name, args...), nil
}

// A termCheck looks for what the constructors of package term let through, but the
// machine cannot take. It holds the large parts that it has met, since terms can share them.
type termCheck struct{ seen map[term.Term]bool }

func (c *termCheck) check(t term.Term) error {
	for {
		switch x := t.(type) {
		case term.Atom, term.Int, term.Float, term.String:
			return nil
		case nil:
			return errNil
		case term.Var:
			if x >= 0 {
				return nil
			}
		case term.Big, term.Fraction:
			if t != (term.Big{}) && t != (term.Fraction{}) {
				return nil
			}
		case *term.Compound:
			if x == nil {
				return errNil
			}
			for i := range x.Arity() - 1 {
				if err := c.checkOnce(x.Arg(i)); err != nil {
					return err
				}
			}
			if x.Arity() > 0 {
				t = x.Arg(x.Arity() - 1)
				continue
			}
		}
		return fmt.Errorf("this %T is not a valid term", t)
	}
}

func (c *termCheck) checkOnce(t term.Term) error {
	const large = 256
	if term.Size(t) >= large {
		if c.seen[t] {
			return nil
		}
		if c.seen == nil {
			c.seen = map[term.Term]bool{}
		}
		c.seen[t] = true
	}
	return c.check(t)
}
