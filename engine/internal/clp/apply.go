package clp

import (
	"errors"
	"slices"

	"github.com/pleat/pleat/internal/linear"
)

// A Function is one that is not linear.
type Function uint8

// The functions. None has a value where it would divide by zero.
const (
	// These three are no functions: they mark the rows that compare a sum with 0.
	nonNegative Function = iota
	positive
	nonZero

	Times
	Over     // exact division
	Floored  // division of integers, rounded down
	Quotient // and rounded toward zero
	Power    // with an integer exponent
	Max
	AtLeast // 1 if A ≥ B, and otherwise 0
	Same    // 1 if A = B, and otherwise 0
)

// An Application says that Result is Function(A, B).
type Application struct {
	Function     Function
	Result, A, B linear.Expr
}

func (a *Application) operands() [3]linear.Expr { return [...]linear.Expr{a.Result, a.A, a.B} }

// ErrTooLarge reports a power with more than maxPowerBits.
var ErrTooLarge = errors.New("a power is too large")

const maxPowerBits = 1 << 24

// Apply returns the value of f, as a sum that may have a new variable. That is an integer
// if integer is set, and then a and b must be.
func (s *Store) Apply(f Function, a, b linear.Expr, integer bool) (result linear.Expr, ok bool) {
	result = s.apply(f, a, b, integer)
	return result, s.settle()
}

func (s *Store) apply(f Function, a, b linear.Expr, integer bool) linear.Expr {
	a, b = s.Simplify(a), s.Simplify(b)
	switch {
	case f == Times && a.IsConstant():
		return b.Scale(a.Const)
	case f == Times && b.IsConstant():
		return a.Scale(b.Const)
	case f == Over && b.IsConstant() && !b.Const.IsZero():
		return a.Scale(one.Div(b.Const))
	}
	result := linear.Variable(s.NewVar(integer))
	s.hard = true
	s.addRow(Application{f, result, a, b})
	switch f {
	case Over, Floored, Quotient:
		s.disequal = append(s.disequal, b)
	case Max:
		s.agenda = append(s.agenda, linear.AtMost(a, result), linear.AtMost(b, result))
	case AtLeast, Same:
		s.agenda = append(s.agenda, linear.Constraint{Expr: result}, linear.AtMost(result, linear.Constant(one)))
	}
	if f == Quotient && b.IsConstant() {
		rest, size := a.Sub(result.Scale(b.Const)), linear.Constant(b.Const.Abs())
		s.agenda = append(s.agenda, linear.Less(rest, size), linear.Less(size.Neg(), rest))
	}
	return result
}

// cases returns conjunctions of linear constraints, of which exactly one holds
// where an application does. It returns false if there are no such cases yet.
func (a *Application) cases() (cases [][]linear.Constraint, ok bool) {
	type all = []linear.Constraint
	is := func(e linear.Expr) linear.Constraint { return linear.Equal(a.Result, e) }
	no, yes := is(linear.Expr{}), is(linear.Constant(one))
	switch f := a.Function; {
	case f == Max:
		return []all{{linear.AtMost(a.B, a.A), is(a.A)}, {linear.Less(a.A, a.B), is(a.B)}}, true
	case f == AtLeast:
		return []all{{linear.AtMost(a.B, a.A), yes}, {linear.Less(a.A, a.B), no}}, true
	case f == Same:
		return []all{{linear.Equal(a.A, a.B), yes}, {linear.Less(a.A, a.B), no}, {linear.Less(a.B, a.A), no}}, true
	case f == Times && a.A.IsConstant():
		return []all{{is(a.B.Scale(a.A.Const))}}, true
	case f == Over && a.Result.IsConstant(): // a disequation keeps B from 0
		return []all{{linear.Equal(a.A, a.B.Scale(a.Result.Const))}}, true
	case f == Power || f <= nonZero || !a.B.IsConstant():
		return nil, false
	case f == Times:
		return []all{{is(a.A.Scale(a.B.Const))}}, true
	case a.B.Const.IsZero():
		return nil, true
	}
	exact := a.A.Scale(one.Div(a.B.Const))
	down := all{linear.AtMost(a.Result, exact), linear.Less(exact, a.Result.Plus(one))}
	switch a.Function {
	case Over:
		return []all{{is(exact)}}, true
	case Floored:
		return []all{down}, true
	}
	up := all{linear.AtMost(exact, a.Result), linear.Less(a.Result, exact.Plus(one))}
	notNegative := linear.Constraint{Expr: exact}
	return []all{append(down, notNegative), append(up, notNegative.Not())}, true
}

// reduce replaces an application by linear constraints, if only one of its cases is left.
func (s *Store) reduce(i int) bool {
	a := s.rows.At(i).Application
	integer := s.IsIntegral(a.Result) && s.IsIntegral(a.A) && s.IsIntegral(a.B)
	cases, ok := a.cases()
	cases = slices.DeleteFunc(cases, func(cs []linear.Constraint) bool { return slices.ContainsFunc(cs, s.refutes) })
	switch {
	case a.Function == Power && a.B.IsConstant():
		return s.expandPower(i)
	case !ok:
		if integer && a.Function == Times {
			s.narrowProduct(a)
		} else if integer && (a.Function == Floored || a.Function == Quotient) {
			s.inferMagnitude(a.Result, s.span(a.A).sign()*s.span(a.B).sign(), interval{closed(linear.Number{}), s.span(a.A).magnitude().high})
		}
	case len(cases) == 0:
		return false
	case len(cases) == 1:
		s.rows.Edit(i).gone, s.agenda = true, append(s.agenda, cases[0]...)
	case a.Function == Same && cases[0][0].Relation != linear.Zero:
		s.rows.Edit(i).gone, s.agenda, s.disequal = true, append(s.agenda, zero(a.Result)), append(s.disequal, a.A.Sub(a.B))
	case a.Function == Max && integer:
		if x, y := s.span(a.A).high, s.span(a.B).high; x.set && y.set {
			s.infer(a.Result, -1, x.at.Max(y.at))
		}
	}
	return true
}

// IsIntegral reports whether e is a sum of integers with whole coefficients.
func (s *Store) IsIntegral(e linear.Expr) bool {
	e = s.Simplify(e)
	return s.allIntegers(e) && e.Const.IsInt() && e.Content().IsInt()
}

// expandPower replaces a power whose exponent is known by products. A negative exponent
// divides exactly, so over the integers it leaves only 1 and -1 as bases.
func (s *Store) expandPower(i int) bool {
	p := s.rows.At(i).Application
	s.rows.Edit(i).gone = true
	integer := s.IsIntegral(p.A)
	product, exponent := linear.Constant(one), p.B.Const.Abs().Rat().Num()
	for bit := exponent.BitLen() - 1; bit >= 0; bit-- {
		if product.Const.Bits() > maxPowerBits/2 || bit > 24 && !p.A.IsConstant() {
			return s.proceeds(ErrTooLarge)
		}
		product = s.apply(Times, product, product, integer)
		if exponent.Bit(bit) == 1 {
			product = s.apply(Times, product, p.A, integer)
		}
	}
	if p.B.Const.Sign() < 0 {
		product = s.apply(Over, linear.Constant(one), product, false)
	}
	s.agenda = append(s.agenda, linear.Equal(p.Result, product))
	return true
}
