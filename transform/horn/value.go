package horn

import (
	"math/big"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// value returns a term for e, which for a number may be an expression. A function that the
// kernel lacks gets a new variable of the clause, with literals in the body that define it.
// Those always have a solution, so it does not matter where in a formula e stands.
func (c *clause) value(e *expr) term.Term {
	t, known := c.values[e]
	if !known {
		c.spend(c.at, 1+len(e.args))
		t = c.compute(e)
	}
	if (known || e.has(shared)) && c.tooCostly(t) {
		t = c.standIn(t, e.sort)
	}
	if len(e.args) > 0 || e.role == variable {
		c.values[e] = t
	}
	if solved := c.solution.Walk(t); term.Size(solved) == 1 {
		return solved
	}
	return t
}

// argument is like value, but never returns an expression.
func (c *clause) argument(e *expr) term.Term {
	t := c.value(e)
	if _, compound := t.(*term.Compound); compound && e.sort.isNumber() {
		return c.once(t, func() term.Term { return c.standIn(t, e.sort) })
	}
	return t
}

// standIn returns a new variable that equals t.
func (c *clause) standIn(t term.Term, its *sort) term.Term {
	v := c.fresh(its)
	if its.isNumber() {
		c.require(term.New(transform.SameValue, v, t))
	} else {
		c.require(equation(v, t))
	}
	return v
}

// once returns what define gave when it was first called for that key.
func (c *clause) once(key term.Term, define func() term.Term) term.Term {
	c.spend(c.at, term.Size(key))
	text := string(term.AppendKey(nil, key))
	if c.results[text] == nil {
		c.results[text] = define()
	}
	return c.results[text]
}

func (c *clause) application(e *expr) term.Term { return term.New(e.atom(), c.arguments(e)...) }

func (c *clause) arguments(e *expr) []term.Term {
	args := make([]term.Term, len(e.args))
	for i, arg := range e.args {
		args[i] = c.argument(arg)
	}
	return args
}

func (c *clause) compute(e *expr) term.Term {
	switch {
	case e.role == variable:
		c.variables = append(c.variables, binder{name: e.name, sort: e.sort})
		return term.Var(len(c.variables) - 1)
	case e.role == number:
		return e.value
	case e.role == constructor:
		return c.application(e)
	case e.role == selector:
		return c.selection(e.function, c.value(e.args[0]))
	case e.is("select"), e.is("store"), e.is("const"):
		return c.access(e)
	case e.is("ite"), e.sort == c.boolean:
		v := c.node(e.at, &function{role: variable}, e.sort)
		c.require(c.literal(signed{c.outcome(v, e), true}))
		return c.value(v)
	case e.is("to_real"):
		return c.value(e.args[0])
	case e.is("to_int"):
		return c.floor(c.value(e.args[0]), e.sort)
	case e.is("-") && len(e.args) == 1:
		x := c.value(e.args[0])
		if n := term.Exact(x); n != nil {
			return term.Rational(new(big.Rat).Neg(n))
		}
		return term.New("-", x)
	}
	result := c.value(e.args[0])
	for _, arg := range e.args[1:] {
		switch operand := c.value(arg); e.name {
		case "/":
			result = c.calculate("*", term.Rational(new(big.Rat).Inv(divisor(e, operand))), result)
		case "div":
			result = term.Args(c.divide(result, divisor(e, operand), e.sort))[0]
		case "mod":
			result = term.Args(c.divide(result, divisor(e, operand), e.sort))[1]
		default:
			result = c.calculate(term.Atom(e.name), result, operand)
		}
	}
	return result
}

// outcome returns the formula that v equals e, where e is a formula or an ite.
func (c *clause) outcome(v, e *expr) *expr {
	premise := e
	if e.sort != c.boolean {
		premise = e.args[0]
	}
	if premise.has(affirms | denies) {
		premise.at.refuse(notHorn + "a predicate may not stand inside a term")
	}
	if e.sort == c.boolean {
		return c.operate(e.at, "=", c.boolean, v, e)
	}
	parts := []*expr{premise}
	for _, branch := range e.args[1:] {
		if branch.is("ite") && !branch.has(shared) {
			parts = append(parts, c.outcome(v, branch))
		} else {
			parts = append(parts, c.operate(e.at, "=", c.boolean, v, branch))
		}
	}
	return c.operate(e.at, "ite", c.boolean, parts...)
}

// selection returns a field of t. At another constructor, that is any value at all.
func (c *clause) selection(f *function, t term.Term) term.Term {
	constructors := f.of.result.constructors
	if len(constructors) == 1 {
		c.solve(c.built(f.of, t, false))
	}
	if known, ok := term.As(c.solution.Walk(t), f.of.atom(), len(f.of.params)); ok && !c.tooCostly(known.Arg(f.index)) {
		return known.Arg(f.index)
	}
	return c.once(term.New("select", term.Atom(f.name), term.Atom(f.of.result.name), t), func() term.Term {
		v, whole := c.fresh(f.result), c.fresh(f.of.result)
		var cases [][]term.Term
		for _, g := range constructors {
			cases = append(cases, []term.Term{c.built(g, whole, true)})
		}
		pattern := term.Args(cases[f.of.index][0])[1]
		cases[f.of.index] = append(cases[f.of.index], equation(v, term.Args(pattern)[f.index]))
		c.require(c.helper(cases, false))
		c.solve(equation(whole, t))
		return v
	})
}

// calculate returns a+b, a-b or a*b. It works out small numbers, so that they can be divisors.
func (c *clause) calculate(operator term.Atom, a, b term.Term) term.Term {
	x, y := term.Exact(a), term.Exact(b)
	const small = 4096
	if x == nil || y == nil || x.Num().BitLen()+x.Denom().BitLen()+y.Num().BitLen()+y.Denom().BitLen() > small {
		return term.New(operator, a, b)
	}
	switch operator {
	case "+":
		return term.Rational(new(big.Rat).Add(x, y))
	case "-":
		return term.Rational(new(big.Rat).Sub(x, y))
	}
	return term.Rational(new(big.Rat).Mul(x, y))
}

// divisor returns the number that an operand of e must be. SMT-LIB leaves a quotient by zero open.
func divisor(e *expr, value term.Term) *big.Rat {
	n := term.Exact(value)
	if n == nil || n.Sign() == 0 {
		e.at.refuse("%s is supported only with a divisor that is a number, and not 0", e.name)
	}
	return n
}

// divide returns the quotient and the remainder of integers, as a pair. The remainder is never negative.
func (c *clause) divide(x term.Term, by *big.Rat, integer *sort) term.Term {
	if n := term.Exact(x); n != nil {
		c.spend(c.at, len(n.Num().Bits())*len(by.Num().Bits()))
		q, r := new(big.Int).DivMod(n.Num(), by.Num(), new(big.Int))
		return term.New("pair", term.Integer(q), term.Integer(r))
	}
	k := term.Rational(by)
	return c.once(term.New("div", x, k), func() term.Term {
		q, r := c.fresh(integer), c.fresh(integer)
		greatest := new(big.Rat).Abs(by)
		c.require(term.New(transform.SameValue, x, term.New("+", term.New("*", k, q), r)))
		c.require(term.New(transform.AtMost, term.Int(0), r))
		c.require(term.New(transform.AtMost, r, term.Rational(greatest.Sub(greatest, big.NewRat(1, 1)))))
		return term.New("pair", q, r)
	})
}

func (c *clause) floor(x term.Term, integer *sort) term.Term {
	return c.once(term.New("floor", x), func() term.Term {
		z := c.fresh(integer)
		c.require(term.New(transform.AtMost, z, x))
		c.require(negate(term.New(transform.AtMost, term.New("+", z, term.Int(1)), x)))
		return z
	})
}

// access returns the value of a select, a store or a constant array.
func (c *clause) access(e *expr) term.Term {
	args := c.arguments(e)
	if e.is("const") {
		return c.arraySort(e.sort).Const(args[0])
	}
	arrays := c.arraySort(e.args[0].sort)
	return c.once(term.New(arrays.Name, args...), func() term.Term {
		v := c.fresh(e.sort)
		if e.is("select") {
			c.require(arrays.Select(args[0], args[1], v))
		} else {
			c.require(arrays.Store(args[0], args[1], args[2], v))
		}
		return v
	})
}
