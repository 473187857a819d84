package logic

import "math/big"

// Int returns a constant.
func (b *Builder) Int(n int64) *Expr { return b.Big(big.NewInt(n)) }

// Big returns a constant. It keeps n, which must not change.
func (b *Builder) Big(n *big.Int) *Expr {
	return b.share(Expr{Op: OpInt, Sort: Integer, Int: n, Range: Range{n, n}})
}

func (b *Builder) integer(op Op, r Range, args ...*Expr) *Expr {
	if atMost(r.Hi, r.Lo) {
		return b.Big(r.Lo)
	}
	return b.share(Expr{Op: op, Sort: Integer, Args: args, Range: r})
}

func (e *Expr) is(n int64) bool { return e.Op == OpInt && e.Int.IsInt64() && e.Int.Int64() == n }

// Offset splits an integer into a rest and the constant that is added to it.
func (e *Expr) Offset() (rest *Expr, constant *big.Int) {
	switch {
	case e.Op == OpInt:
		return e.Builder.Int(0), e.Int
	case e.Op == OpAdd && e.Args[1].Op == OpInt:
		return e.Args[0], e.Args[1].Int
	}
	return e, new(big.Int)
}

// Add is the exact sum. Its constant, if it has one, is its second argument.
func (e *Expr) Add(f *Expr) *Expr {
	b := e.Builder
	add := func(x, y *Expr) *Expr {
		switch {
		case x.is(0):
			return y
		case y.is(0):
			return x
		}
		return b.integer(OpAdd, x.Range.plus(y.Range), x, y)
	}
	x, m := e.Offset()
	y, n := f.Offset()
	constant := b.Big(new(big.Int).Add(m, n))
	if y.Op == OpMul && y.Args[0] == x && y.Args[1].is(-1) {
		return constant
	}
	return add(add(x, y), constant)
}

// Plus is e + n.
func (e *Expr) Plus(n int64) *Expr { return e.Add(e.Builder.Int(n)) }

// Neg is -e, which is e * -1.
func (e *Expr) Neg() *Expr {
	x, n := e.Offset()
	return x.Mul(e.Builder.Int(-1)).Add(e.Builder.Big(new(big.Int).Neg(n)))
}

// Sub is the exact difference.
func (e *Expr) Sub(f *Expr) *Expr { return e.Add(f.Neg()) }

// Mul is the exact product. A constant is its second argument.
func (e *Expr) Mul(f *Expr) *Expr {
	switch {
	case e.Op == OpInt && f.Op != OpInt:
		return f.Mul(e)
	case f.is(0):
		return f
	case f.is(1):
		return e
	case f.Op == OpInt && e.Op == OpMul && e.Args[1].Op == OpInt:
		return e.Args[0].Mul(e.Args[1].Mul(f))
	}
	return e.Builder.integer(OpMul, corners(e.Range, f.Range, (*big.Int).Mul), e, f)
}

// Div is the floor of e/f if f is positive, and otherwise 0.
func (e *Expr) Div(f *Expr) *Expr {
	zero := e.Builder.Int(0)
	switch {
	case f.is(1):
		return e
	case atMost(f.Range.Hi, zero.Int):
		return zero
	case f.Range.positive():
		return e.Builder.integer(OpDiv, corners(e.Range, f.Range, (*big.Int).Div), e, f)
	}
	return e.Builder.integer(OpDiv, e.Range.hull(zero.Range), e, f)
}

// Mod is e - f*e.Div(f).
func (e *Expr) Mod(f *Expr) *Expr {
	b := e.Builder
	switch quotient := e.Div(f); {
	case quotient.Op == OpInt:
		return e.Sub(f.Mul(quotient))
	case f.Range.positive():
		return b.integer(OpMod, Range{new(big.Int), f.Plus(-1).Range.Hi}, e, f)
	}
	return b.integer(OpMod, e.Range.hull(f.Range).hull(b.Int(0).Range), e, f)
}

// BitAnd is bitwise and, in two's complement of unbounded width. So x | y is x + y - x&y.
func (e *Expr) BitAnd(f *Expr) *Expr {
	switch {
	case e.Op == OpInt && f.Op == OpInt:
		return e.Builder.Big(new(big.Int).And(e.Int, f.Int))
	case e == f:
		return e
	}
	return e.Builder.integer(OpBitAnd, e.Range.bitAnd(f.Range), e, f)
}

// Wrap is the integer of a bounded sort that differs from e by a multiple of the sort's size.
func (e *Expr) Wrap(s *Sort) *Expr {
	b := e.Builder
	if e.Range.Within(s.Range) {
		return e
	}
	if e.Op == OpInt {
		lo := b.Big(s.Range.Lo)
		return e.Sub(lo).Mod(b.Big(s.Range.Hi).Sub(lo).Plus(1)).Add(lo)
	}
	return b.share(Expr{Op: OpWrap, Sort: s, Args: []*Expr{e}})
}

// Le is e <= f.
func (e *Expr) Le(f *Expr) *Expr {
	x, m := e.Offset()
	y, n := f.Offset()
	switch {
	case x == y:
		return e.Builder.Bool(atMost(m, n))
	case atMost(e.Range.Hi, f.Range.Lo):
		return e.Builder.True
	case below(f.Range.Hi, e.Range.Lo):
		return e.Builder.False
	}
	return e.Builder.formula(OpLe, e, f)
}

// Lt is e < f, which is !(f <= e).
func (e *Expr) Lt(f *Expr) *Expr { return f.Le(e).Not() }

// In is true if e lies in a range.
func (e *Expr) In(r Range) *Expr {
	in := e.Builder.True
	if r.Lo != nil {
		in = e.Builder.Big(r.Lo).Le(e)
	}
	if r.Hi != nil {
		in = in.And(e.Le(e.Builder.Big(r.Hi)))
	}
	return in
}
