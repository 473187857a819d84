package linear

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
)

// A Var is a variable. Variables are numbered from 0.
type Var int32

// A Term is a variable times its coefficient.
type Term struct {
	Var   Var
	Times Number
}

// An Expr is a sum of terms and a constant. The terms are sorted by variable, none is 0,
// and they are never changed, so expressions may share them.
type Expr struct {
	Terms []Term
	Const Number
}

// Constant returns the expression n.
func Constant(n Number) Expr { return Expr{Const: n} }

// Variable returns the expression x.
func Variable(x Var) Expr { return Expr{Terms: []Term{{x, one}}} }

// Sum returns the sum of a constant and of terms in any order. It takes the slice for its own.
func Sum(terms []Term, constant Number) Expr {
	slices.SortFunc(terms, byVar)
	merged := terms[:0]
	for _, t := range terms {
		if last := len(merged) - 1; last >= 0 && merged[last].Var == t.Var {
			t.Times, merged = t.Times.Add(merged[last].Times), merged[:last]
		}
		if !t.Times.IsZero() {
			merged = append(merged, t)
		}
	}
	return Expr{merged, constant}
}

func byVar(a, b Term) int { return cmp.Compare(a.Var, b.Var) }

// IsConstant reports whether e has no variable.
func (e Expr) IsConstant() bool { return len(e.Terms) == 0 }

// Coefficient returns what x is multiplied by in e.
func (e Expr) Coefficient(x Var) Number {
	for i := range e.Terms {
		if e.Terms[i].Var == x {
			return e.Terms[i].Times
		}
	}
	return Number{}
}

// Add returns e+f.
func (e Expr) Add(f Expr) Expr { return e.AddScaled(one, f) }

// Sub returns e-f.
func (e Expr) Sub(f Expr) Expr { return e.AddScaled(Number{num: -1}, f) }

// Plus returns e+n.
func (e Expr) Plus(n Number) Expr { return Expr{e.Terms, e.Const.Add(n)} }

// Neg returns -e.
func (e Expr) Neg() Expr { return e.Scale(Number{num: -1}) }

// Scale returns k*e.
func (e Expr) Scale(k Number) Expr {
	if k.isOne() {
		return e
	}
	return Expr{}.AddScaled(k, e)
}

// AddScaled returns e+k*f.
func (e Expr) AddScaled(k Number, f Expr) Expr {
	constant := e.Const.addMul(k, f.Const)
	if k.IsZero() || f.IsConstant() {
		return Expr{e.Terms, constant}
	}
	sum, rest := make([]Term, 0, len(e.Terms)+len(f.Terms)), e.Terms
	for _, t := range f.Terms {
		for len(rest) > 0 && rest[0].Var < t.Var {
			sum, rest = append(sum, rest[0]), rest[1:]
		}
		times := k.Mul(t.Times)
		if len(rest) > 0 && rest[0].Var == t.Var {
			times, rest = times.Add(rest[0].Times), rest[1:]
		}
		if !times.IsZero() {
			sum = append(sum, Term{t.Var, times})
		}
	}
	return Expr{append(sum, rest...), constant}
}

// Substitute returns e with f in the place of x.
func (e Expr) Substitute(x Var, f Expr) Expr {
	k := e.Coefficient(x)
	if k.IsZero() {
		return e
	}
	return e.without(x).AddScaled(k, f)
}

func (e Expr) without(x Var) Expr {
	return Expr{slices.DeleteFunc(slices.Clone(e.Terms), func(t Term) bool { return t.Var == x }), e.Const}
}

// Rename returns e with name(x) in the place of each x.
func (e Expr) Rename(name func(Var) Var) Expr {
	terms := slices.Clone(e.Terms)
	for i := range terms {
		terms[i].Var = name(terms[i].Var)
	}
	return Sum(terms, e.Const)
}

// Eval returns the value of e in a model.
func (e Expr) Eval(model func(Var) Number) Number {
	sum := e.Const
	for _, t := range e.Terms {
		sum = sum.addMul(t.Times, model(t.Var))
	}
	return sum
}

// Equal reports whether e and f are the same expression.
func (e Expr) Equal(f Expr) bool {
	return e.Const.Equal(f.Const) && slices.EqualFunc(e.Terms, f.Terms, func(a, b Term) bool {
		return a.Var == b.Var && a.Times.Equal(b.Times)
	})
}

// AppendKey appends bytes that only equal expressions share.
func (e Expr) AppendKey(key []byte) []byte {
	key = binary.AppendUvarint(key, uint64(len(e.Terms)))
	for _, t := range e.Terms {
		key = t.Times.AppendKey(binary.AppendUvarint(key, uint64(t.Var)))
	}
	return e.Const.AppendKey(key)
}

// Content returns the greatest common divisor of the coefficients. Divided by that, they are coprime integers.
func (e Expr) Content() Number {
	var divisor Number
	for _, t := range e.Terms {
		divisor = GCD(divisor, t.Times)
	}
	return divisor
}

// all reports whether every variable of e passes a test. None passes the nil test.
func (e Expr) all(test func(Var) bool) bool {
	return !slices.ContainsFunc(e.Terms, func(t Term) bool { return test == nil || !test(t.Var) })
}

// String returns e as 2*x0 + -1*x3 + 5.
func (e Expr) String() string {
	var text strings.Builder
	for _, t := range e.Terms {
		fmt.Fprintf(&text, "%v*x%d + ", t.Times, t.Var)
	}
	return text.String() + e.Const.String()
}
