package linear

import "fmt"

// A Relation is what a constraint says of its expression.
type Relation uint8

// The relations.
const (
	NonNegative Relation = iota
	Positive
	Zero
	Divisible // it is an integer multiple of the modulus
)

// A Constraint says something of the value of an expression.
type Constraint struct {
	Expr
	Relation Relation
	Modulus  Number // positive for Divisible, and otherwise 0
}

// AtMost returns a ≤ b.
func AtMost(a, b Expr) Constraint { return Constraint{Expr: b.Sub(a)} }

// Less returns a < b.
func Less(a, b Expr) Constraint { return Constraint{Expr: b.Sub(a), Relation: Positive} }

// Equal returns a = b.
func Equal(a, b Expr) Constraint { return Constraint{Expr: a.Sub(b), Relation: Zero} }

// IsInequality reports whether c's relation is NonNegative or Positive.
func (c Constraint) IsInequality() bool { return c.Relation <= Positive }

// Not returns the negation of an inequality.
func (c Constraint) Not() Constraint {
	return Constraint{Expr: c.Neg(), Relation: Positive - c.Relation}
}

// Holds reports whether c is true in a model, which may be nil if c has no variable.
func (c Constraint) Holds(model func(Var) Number) bool {
	value := c.Eval(model)
	switch c.Relation {
	case NonNegative:
		return value.Sign() >= 0
	case Positive:
		return value.Sign() > 0
	case Zero:
		return value.IsZero()
	default:
		return value.Div(c.Modulus).IsInt()
	}
}

// truth returns 0 ≥ 0 or -1 ≥ 0.
func truth(holds bool) Constraint {
	if holds {
		return Constraint{}
	}
	return Constraint{Expr: Constant(Int(-1))}
}

// Normal returns c with coprime integer coefficients, of which an equation's first is
// positive. If its variables are all integers, it is tightened and is not strict.
// What is plainly true or false becomes 0 ≥ 0 or -1 ≥ 0. integer may be nil.
func (c Constraint) Normal(integer func(Var) bool) Constraint {
	switch {
	case c.IsConstant():
		return truth(c.Holds(nil))
	case c.Relation == Divisible:
		return c.normalDivisibility(integer)
	}
	divisor := c.Content()
	if c.Relation == Zero && c.Terms[0].Times.Sign() < 0 {
		divisor = divisor.Neg()
	}
	c.Expr = c.Scale(one.Div(divisor))
	switch {
	case !c.all(integer):
	case c.Relation == Positive:
		c.Const, c.Relation = c.Const.Ceil().Sub(one), NonNegative
	case c.Relation == NonNegative:
		c.Const = c.Const.Floor()
	case !c.Const.IsInt():
		return truth(false)
	}
	return c
}

// normalDivisibility makes the coefficients and the modulus coprime, and reduces those of integers by it.
func (c Constraint) normalDivisibility(integer func(Var) bool) Constraint {
	scale := one.Div(GCD(c.Content(), c.Modulus))
	c.Expr, c.Modulus = c.Scale(scale), c.Modulus.Mul(scale)
	if !c.all(integer) {
		return c
	}
	if !c.Const.IsInt() || c.Modulus.isOne() {
		return truth(c.Const.IsInt())
	}
	if first := c.Terms[0].Times.Mod(c.Modulus); first.Add(first).Cmp(c.Modulus) > 0 {
		c.Expr = c.Neg()
	}
	terms := make([]Term, len(c.Terms))
	for i, t := range c.Terms {
		terms[i] = Term{t.Var, t.Times.Sub(c.Modulus.Mul(t.Times.Neg().Div(c.Modulus).round().Neg()))}
	}
	c.Expr = Sum(terms, c.Const.Mod(c.Modulus))
	return c
}

// AppendKey appends bytes that only identical constraints share.
func (c Constraint) AppendKey(key []byte) []byte {
	return c.Modulus.AppendKey(append(c.Expr.AppendKey(key), byte(c.Relation)))
}

// String returns c as 2*x0 + 5 >= 0.
func (c Constraint) String() string {
	if c.Relation == Divisible {
		return fmt.Sprintf("%v | %v", c.Modulus, c.Expr)
	}
	return c.Expr.String() + [...]string{" >= 0", " > 0", " = 0"}[c.Relation]
}
