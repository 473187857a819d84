package linear

import (
	"encoding/binary"
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A Reader refuses a term of more than maxSymbols, and a product of more than maxMonomials.
const (
	maxSymbols   = 1 << 18
	maxMonomials = 1 << 12
)

// A Reader turns terms into expressions. It multiplies products out, and takes each
// monomial for a variable of its own.
type Reader struct {
	// Variable gives the variable that stands for v, or false if v is not known to be a number.
	Variable func(v term.Var) (Var, bool)
	// Product is called once for each monomial, with its factors in order. If it is nil, products are refused.
	Product func(factors []Var) Var

	monomials map[string]Var
	factors   map[Var][]Var
}

// Expr reads a term that is made of integers, fractions and variables by +, - and *.
func (r *Reader) Expr(t term.Term) (Expr, bool) {
	var sum Expr
	ok := term.Size(t) <= maxSymbols && r.collect(&sum, one, t)
	return Sum(sum.Terms, sum.Const), ok
}

// Constraint reads A =< B as B-A ≥ 0, \+ A =< B as A-B > 0, and A =:= B as A-B = 0.
func (r *Reader) Constraint(literal term.Term) (Constraint, bool) {
	not, negated := term.As(literal, `\+`, 1)
	if negated {
		literal = not.Arg(0)
	}
	atom, ok := literal.(*term.Compound)
	if !ok || atom.Arity() != 2 || term.Size(atom) > maxSymbols {
		return Constraint{}, false
	}
	var c Constraint
	sign := one
	switch name := atom.Name(); {
	case name == "=<" && negated:
		c.Relation = Positive
	case name == "=<":
		sign = sign.Neg()
	case name == "=:=" && !negated:
		c.Relation = Zero
	default:
		return c, false
	}
	ok = r.collect(&c.Expr, sign, atom.Arg(0)) && r.collect(&c.Expr, sign.Neg(), atom.Arg(1))
	c.Expr = Sum(c.Terms, c.Const)
	return c, ok
}

// collect adds k*t to sum, whose terms are not yet in order.
func (r *Reader) collect(sum *Expr, k Number, t term.Term) bool {
	switch t := t.(type) {
	case term.Var:
		x, ok := r.Variable(t)
		sum.Terms = append(sum.Terms, Term{x, k})
		return ok
	case *term.Compound:
		switch name := t.Name(); {
		case t.Arity() == 1:
			return name == "-" && r.collect(sum, k.Neg(), t.Arg(0))
		case t.Arity() != 2:
		case name == "+":
			return r.collect(sum, k, t.Arg(0)) && r.collect(sum, k, t.Arg(1))
		case name == "-":
			return r.collect(sum, k, t.Arg(0)) && r.collect(sum, k.Neg(), t.Arg(1))
		case name == "*":
			return r.collectProduct(sum, k, t.Arg(0), t.Arg(1))
		}
		return false
	}
	n, ok := NumberOf(t)
	sum.Const = sum.Const.addMul(k, n)
	return ok
}

func (r *Reader) collectProduct(sum *Expr, k Number, a, b term.Term) bool {
	if n, ok := NumberOf(a); ok {
		return r.collect(sum, k.Mul(n), b)
	}
	left, ok1 := r.Expr(a)
	right, ok2 := r.Expr(b)
	if !ok1 || !ok2 {
		return false
	}
	product, ok := r.Multiply(left.Scale(k), right)
	sum.Terms, sum.Const = append(sum.Terms, product.Terms...), sum.Const.Add(product.Const)
	return ok
}

// Multiply returns e*f, or false if that needs monomials which r refuses.
func (r *Reader) Multiply(e, f Expr) (Expr, bool) {
	pairs := len(e.Terms) * len(f.Terms)
	if pairs > 0 && r.Product == nil || pairs > maxMonomials {
		return Expr{}, false
	}
	terms := slices.Concat(e.Scale(f.Const).Terms, f.Scale(e.Const).Terms)
	for _, s := range e.Terms {
		for _, t := range f.Terms {
			terms = append(terms, Term{r.Monomial(slices.Concat(r.Factors(s.Var), r.Factors(t.Var))), s.Times.Mul(t.Times)})
		}
	}
	return Sum(terms, e.Const.Mul(f.Const)), true
}

// Factors returns the variables of which x is the product: only x, if it is no monomial.
func (r *Reader) Factors(x Var) []Var {
	if factors, ok := r.factors[x]; ok {
		return factors
	}
	return []Var{x}
}

// Monomial returns the variable for a product of one or more variables that are
// not monomials. It takes the slice for its own.
func (r *Reader) Monomial(factors []Var) Var {
	if len(factors) == 1 {
		return factors[0]
	}
	slices.Sort(factors)
	var key []byte
	for _, x := range factors {
		key = binary.AppendUvarint(key, uint64(x))
	}
	x, known := r.monomials[string(key)]
	if !known {
		if r.monomials == nil {
			r.monomials, r.factors = map[string]Var{}, map[Var][]Var{}
		}
		x = r.Product(factors)
		r.monomials[string(key)], r.factors[x] = x, factors
	}
	return x
}

// Term writes e with +, - and *, and with name(x) for each variable.
func (e Expr) Term(name func(Var) term.Term) term.Term {
	var sum term.Term
	add := func(k Number, factor term.Term) {
		operator := term.Atom("+")
		if sum != nil && k.Sign() < 0 {
			operator, k = "-", k.Neg()
		}
		if factor == nil {
			factor = k.Term()
		} else if !k.isOne() {
			factor = term.New("*", k.Term(), factor)
		}
		if sum != nil {
			factor = term.New(operator, sum, factor)
		}
		sum = factor
	}
	for _, t := range e.Terms {
		add(t.Times, name(t.Var))
	}
	if sum == nil || !e.Const.IsZero() {
		add(e.Const, nil)
	}
	return sum
}

// Sides returns the two expressions with positive coefficients whose difference is e.
func (e Expr) Sides() (plus, minus Expr) {
	for _, t := range e.Terms {
		if t.Times.Sign() > 0 {
			plus.Terms = append(plus.Terms, t)
		} else {
			minus.Terms = append(minus.Terms, Term{t.Var, t.Times.Neg()})
		}
	}
	if plus.IsConstant() || !minus.IsConstant() && e.Const.Sign() > 0 {
		plus.Const = e.Const
	} else {
		minus.Const = e.Const.Neg()
	}
	return plus, minus
}

// Literal writes c, which is no divisibility, as [Reader.Constraint] reads it.
func (c Constraint) Literal(name func(Var) term.Term) term.Term {
	plus, minus := c.Sides()
	a, b := plus.Term(name), minus.Term(name)
	switch c.Relation {
	case NonNegative:
		return term.New("=<", b, a)
	case Positive:
		return term.New(`\+`, term.New("=<", a, b))
	}
	return term.New("=:=", a, b)
}
