// Package normal puts expressions in a form in which those that say the same thing are mostly the same pointer.
//
// An integer becomes a sum of atoms in a fixed order, a comparison has positive coefficients on both
// sides, and bound variables are named by their depth. The results are for guessing and printing:
// indices are taken not to wrap, so the meaning may change where one does.
//
// It also has the exact ways to walk expressions and take them apart, which all the searches share (parts.go).
package normal

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/transform/golang/logic"
)

// Forms remembers the normal forms of one builder's expressions.
type Forms struct {
	builder *logic.Builder
	atoms   map[linear.Var]*logic.Expr
	sums    map[*logic.Expr]linear.Expr
	done    map[request]*logic.Expr
	bound   map[binder]*logic.Expr
}

type request struct {
	expr   *logic.Expr
	depth  int
	unwrap bool
}

type binder struct {
	depth int
	sort  string
}

// New returns an empty table.
func New(b *logic.Builder) *Forms {
	return &Forms{b, map[linear.Var]*logic.Expr{}, map[*logic.Expr]linear.Expr{}, map[request]*logic.Expr{}, map[binder]*logic.Expr{}}
}

// Number returns n as a coefficient.
func Number(n *big.Int) linear.Number {
	if n.IsInt64() {
		return linear.Int(n.Int64())
	}
	return linear.FromRat(new(big.Rat).SetInt(n))
}

// Atom returns the expression that a variable of a sum stands for.
func (f *Forms) Atom(v linear.Var) *logic.Expr { return f.atoms[v] }

// Sum returns an integer as a sum of atoms, which are left as they are.
func (f *Forms) Sum(e *logic.Expr) linear.Expr {
	sum, known := f.sums[e]
	switch {
	case known:
		return sum
	case e.Op == logic.OpInt:
		sum = linear.Constant(Number(e.Int))
	case e.Op == logic.OpAdd:
		sum = f.Sum(e.Args[0]).Add(f.Sum(e.Args[1]))
	case e.Op == logic.OpMul && e.Args[1].Op == logic.OpInt:
		sum = f.Sum(e.Args[0]).Scale(Number(e.Args[1].Int))
	default:
		f.atoms[linear.Var(e.ID)] = e
		sum = linear.Variable(linear.Var(e.ID))
	}
	f.sums[e] = sum
	return sum
}

// Int returns a whole number as an expression.
func (f *Forms) Int(n linear.Number) *logic.Expr {
	if small, ok := n.Int64(); ok {
		return f.builder.Int(small)
	}
	return f.builder.Big(n.Rat().Num())
}

// Expr returns a sum with whole coefficients as an expression.
func (f *Forms) Expr(sum linear.Expr) *logic.Expr {
	e := f.Int(sum.Const)
	for _, t := range sum.Terms {
		e = e.Add(f.atoms[t.Var].Mul(f.Int(t.Times)))
	}
	return e
}

// Difference returns the left side of a comparison of integers, less its right side.
func (f *Forms) Difference(comparison *logic.Expr) linear.Expr {
	return f.Sum(comparison.Args[0]).Sub(f.Sum(comparison.Args[1]))
}

// Solve returns the value of an atom that makes a sum zero, or nil unless its coefficient is 1 or -1.
func (f *Forms) Solve(sum linear.Expr, atom *logic.Expr) *logic.Expr {
	times := sum.Coefficient(linear.Var(atom.ID))
	if !times.Abs().Equal(linear.Int(1)) {
		return nil
	}
	return f.Expr(f.Sum(atom).Sub(sum.Scale(times)))
}

func (f *Forms) sides(sum linear.Expr) (left, right *logic.Expr) {
	plus, minus := linear.Expr{Terms: sum.Terms}.Sides()
	return f.Expr(plus), f.Expr(minus.Plus(sum.Const.Neg()))
}

// AtMostZero returns sum <= 0. The negation of a normal comparison is normal.
func (f *Forms) AtMostZero(sum linear.Expr) *logic.Expr {
	if sum.IsConstant() {
		return f.builder.Bool(sum.Const.Sign() <= 0)
	}
	sum = sum.Scale(linear.Int(1).Div(sum.Content()))
	sum.Const = sum.Const.Ceil()
	if sum.Terms[len(sum.Terms)-1].Times.Sign() < 0 {
		return f.AtMostZero(sum.Neg().Plus(linear.Int(1))).Not()
	}
	left, right := f.sides(sum)
	return left.Le(right)
}

// Zero returns sum == 0.
func (f *Forms) Zero(sum linear.Expr) *logic.Expr {
	if sum.IsConstant() {
		return f.builder.Bool(sum.Const.IsZero())
	}
	sum = sum.Scale(linear.Int(int64(sum.Terms[len(sum.Terms)-1].Times.Sign())).Div(sum.Content()))
	if !sum.Const.IsInt() {
		return f.builder.False
	}
	left, right := f.sides(sum)
	return left.Eq(right)
}

// Of returns the normal form of e, in which no bound variable may be free.
func (f *Forms) Of(e *logic.Expr) *logic.Expr { return f.form(request{expr: e}) }

// Unwrapped is like [Forms.Of], but supposes that no integer of 64 bits wraps.
func (f *Forms) Unwrapped(e *logic.Expr) *logic.Expr { return f.form(request{expr: e, unwrap: true}) }

func (f *Forms) form(r request) *logic.Expr {
	if len(r.expr.Args) == 0 || r.expr.Op == logic.OpFill {
		return r.expr
	}
	if f.done[r] == nil {
		f.done[r] = f.rewrite(r)
	}
	return f.done[r]
}

func (f *Forms) rewrite(r request) *logic.Expr {
	e := r.expr
	if e.Op == logic.OpForall {
		renaming := logic.Subst{}
		var vars []*logic.Expr
		for i, v := range e.Binds() {
			key := binder{r.depth + i, v.Sort.Name}
			if f.bound[key] == nil {
				f.bound[key] = f.builder.Bound(fmt.Sprint("k", key.depth), v.Sort)
			}
			renaming[v], vars = f.bound[key], append(vars, f.bound[key])
		}
		return f.builder.Forall(vars, f.form(request{renaming.Apply(Body(e)), r.depth + len(vars), r.unwrap}))
	}
	args := slices.Clone(e.Args)
	for i, arg := range args {
		isIndex := i == 1 && (e.Op == logic.OpConstruct || e.Op == logic.OpSelect && arg.Sort.Kind == logic.IntKind && e.Args[0].Sort.Index == logic.Integer)
		args[i] = f.form(request{arg, r.depth, r.unwrap || isIndex})
	}
	if e.Op == logic.OpWrap && r.unwrap && e.Sort.Range.Hi.BitLen() >= 63 {
		return args[0]
	}
	switch e = e.With(args); {
	case e.Op == logic.OpAdd || e.Op == logic.OpMul:
		return f.Expr(f.Sum(e))
	case e.Op == logic.OpLe:
		return f.AtMostZero(f.Difference(e))
	case IsComparison(e):
		return f.Zero(f.Difference(e))
	case e.Op == logic.OpEq && e.Args[0].ID < e.Args[1].ID:
		return e.Args[1].Eq(e.Args[0])
	}
	return e
}
