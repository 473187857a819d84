package golang

import (
	"go/token"
	"go/types"
	"math/big"

	"golang.org/x/tools/go/ssa"

	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

func (x *frame) binary(i *ssa.BinOp) *logic.Expr {
	t, a, b, zero := i.X.Type(), x.value(i.X), x.value(i.Y), x.b.Int(0)
	switch {
	case i.Op == token.EQL || i.Op == token.NEQ:
		x.comparable(t, a, b)
		return compare(i.Op, t, a, b)
	case !memory.Is(t, types.IsInteger|types.IsString) || !memory.Is(i.Y.Type(), types.IsInteger|types.IsString):
		return x.unsupported(i.Op.String()+" on", t)
	}
	switch i.Op {
	case token.LSS, token.LEQ, token.GTR, token.GEQ:
		return compare(i.Op, t, a, b)
	case token.SHL, token.SHR:
		x.panicUnless(zero.Le(b), "negative shift amount")
		if i.Op == token.SHR {
			return shift(i.Op, a, b, memory.Bits(t))
		}
		return x.wrap(shift(i.Op, a, b, memory.Bits(t)), t)
	case token.AND, token.OR, token.XOR, token.AND_NOT:
		return arithmetic(i.Op, a, b)
	case token.QUO, token.REM:
		x.panicUnless(b.Eq(zero).Not(), "division by zero")
		if i.Op == token.REM {
			return arithmetic(i.Op, a, b)
		}
	}
	switch {
	case memory.Is(t, types.IsString):
		s := memory.Concat(a, b)
		x.room(memory.Len(s), memory.Length)
		return s
	case !i.Pos().IsValid(): // the step of a range loop, which is below its limit
		return arithmetic(i.Op, a, b)
	}
	return x.wrap(arithmetic(i.Op, a, b), t)
}

// wrap brings an exact result into its type.
func (x *frame) wrap(exact *logic.Expr, t types.Type) *logic.Expr {
	s := memory.SortOf(t)
	x.computed(exact, s)
	return exact.Wrap(s)
}

// comparable has the run leave the subset unless [memory.Equal] is what == does to two values.
func (x *frame) comparable(t types.Type, a, b *logic.Expr) {
	switch memory.Under(t).(type) {
	case *types.Slice, *types.Map: // one of them is nil
		return
	case *types.Pointer:
		if !memory.Comparable(t) {
			x.outsideUnless(memory.IsNil(a).Or(memory.IsNil(b)), "comparison of pointers to values of size zero")
		}
		return
	}
	switch {
	case memory.IsError(t):
		x.outsideUnless(plainError(a).Or(plainError(b)), "comparison of errors, neither of which is nil or from errors.New")
	case !memory.Comparable(t):
		x.unsupported("comparison of", t)
	}
}

// compare is one of the six comparisons, of values of type t.
func compare(op token.Token, t types.Type, x, y *logic.Expr) *logic.Expr {
	switch op {
	case token.EQL:
		return memory.Equal(t, x, y)
	case token.NEQ:
		return memory.Equal(t, x, y).Not()
	case token.GTR:
		return compare(token.LSS, t, y, x)
	case token.LEQ:
		return compare(token.LSS, t, y, x).Not()
	case token.GEQ:
		return compare(token.LSS, t, x, y).Not()
	}
	if x.Sort == memory.String {
		return memory.Less(x, y)
	}
	return x.Lt(y)
}

// arithmetic is the exact result of an operator on integers, other than a shift. A divisor must not be zero.
func arithmetic(op token.Token, x, y *logic.Expr) *logic.Expr {
	zero := x.Builder.Int(0)
	negative := func(e *logic.Expr) *logic.Expr { return e.Lt(zero) }
	// byMagnitude applies an operation of natural numbers, and keeps the sign of x.
	byMagnitude := func(f func(x, y *logic.Expr) *logic.Expr) *logic.Expr {
		size := negative(y).Ite(y.Neg(), y)
		return negative(x).Ite(f(x.Neg(), size).Neg(), f(x, size))
	}
	switch op {
	case token.ADD:
		return x.Add(y)
	case token.SUB:
		return x.Sub(y)
	case token.MUL:
		return x.Mul(y)
	case token.QUO:
		q := byMagnitude((*logic.Expr).Div)
		return negative(y).Ite(q.Neg(), q)
	case token.REM:
		return byMagnitude((*logic.Expr).Mod)
	case token.AND:
		return and(x, y)
	case token.AND_NOT:
		return andNot(x, y)
	case token.OR:
		if y.Op == logic.OpInt {
			x, y = y, x
		}
		return x.Add(andNot(y, x))
	}
	return andNot(x, y).Add(andNot(y, x))
}

// complement is ^x, in type t.
func complement(x *logic.Expr, t types.Type) *logic.Expr {
	if memory.Is(t, types.IsUnsigned) {
		return x.Builder.Big(memory.SortOf(t).Range.Hi).Sub(x)
	}
	return x.Neg().Plus(-1)
}

func power(b *logic.Builder, n int) *logic.Expr {
	return b.Big(new(big.Int).Lsh(big.NewInt(1), uint(n)))
}

// shift is x times or over 2 to the n, where n is not negative. A count above width counts as width.
func shift(op token.Token, x, n *logic.Expr, width uint) *logic.Expr {
	b := x.Builder
	var runs []memory.Run
	least := 0
	if n.Range.Natural() && n.Range.Lo.IsInt64() {
		least = int(min(n.Range.Lo.Int64(), int64(width)))
	}
	for i := least; i <= int(width); i++ {
		count := b.Int(int64(i))
		shifted := x.Mul(power(b, i))
		if op == token.SHR {
			shifted = x.Div(power(b, i))
		}
		runs = append(runs, memory.Run{From: count, Value: shifted})
		if n.Le(count) == b.True {
			break
		}
	}
	return memory.Search(runs, n)
}

func and(x, y *logic.Expr) *logic.Expr {
	switch {
	case y.Op == logic.OpInt:
		return mask(x, y.Int)
	case x.Op == logic.OpInt:
		return mask(y, x.Int)
	case length(x) <= zeros(y, 8) || length(y) <= zeros(x, 8):
		return x.Builder.Int(0)
	}
	return x.BitAnd(y)
}

func andNot(x, y *logic.Expr) *logic.Expr {
	if y.Op == logic.OpInt {
		return mask(x, new(big.Int).Not(y.Int))
	}
	return x.Sub(and(x, y))
}

// mask is x & c, as a sum with a part for each run of ones in c.
func mask(x *logic.Expr, c *big.Int) *logic.Expr {
	b := x.Builder
	sum := b.Int(0)
	// From bit top upwards c is all ones or all zeros, or else x is all zeros.
	top := min(c.BitLen(), length(x))
	for lo := 0; lo < top; lo++ {
		hi := lo
		for hi < top && c.Bit(hi) == 1 {
			hi++
		}
		if hi > lo {
			sum = sum.Add(x.Div(power(b, lo)).Mod(power(b, hi-lo)).Mul(power(b, lo)))
		}
		lo = hi
	}
	if c.Sign() < 0 {
		sum = sum.Add(x.Div(power(b, top)).Mul(power(b, top)))
	}
	return sum
}

const endless = 1 << 30

// length returns a count of bits above which x has only zeros.
func length(x *logic.Expr) int {
	if !x.Range.Natural() || x.Range.Hi == nil {
		return endless
	}
	return x.Range.Hi.BitLen()
}

// zeros returns a count of low bits that are zero in x. It looks only so deep.
func zeros(x *logic.Expr, depth int) int {
	switch {
	case depth == 0:
	case x.Op == logic.OpInt && x.Int.Sign() == 0:
		return endless - 1
	case x.Op == logic.OpInt:
		return int(x.Int.TrailingZeroBits())
	case x.Op == logic.OpMul:
		return min(zeros(x.Args[0], depth-1)+zeros(x.Args[1], depth-1), endless-1)
	case x.Op == logic.OpAdd:
		return min(zeros(x.Args[0], depth-1), zeros(x.Args[1], depth-1))
	case x.Op == logic.OpWrap:
		return min(zeros(x.Args[0], depth-1), x.Sort.Range.Hi.BitLen())
	}
	return 0
}
