package solver

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/internal/solver/internal/arithmetic"
)

// A witness is the reason for some new variables: they can be chosen so that, if its
// conditions are true, one of its ways is. They are the local variables of a defined atom's
// clauses, or else one number that the kernel's let provides.
type witness struct {
	conditions []Lit
	ways       []way
	numeral    numeral
}

// A way is a conjunction, or one literal. That of a clause starts with the equations that
// match its head, and goes on with its body, less the identities there.
type way struct {
	lit       Lit
	clause    *clause
	equations int
}

func (w *witness) clause() []Lit {
	clause := negations(w.conditions)
	for _, way := range w.ways {
		clause = append(clause, way.lit)
	}
	return clause
}

// A numeral is the value of an expression, or if there is a divisor the floor of the
// quotient. Its kind is what is known of the variables.
type numeral struct {
	dividend, divisor dag.Node
	kind              arithmetic.Kind
}

// numeralFor returns the variable for a numeral, which has some value in the model.
// It means nothing until it is introduced.
func (s *Solver) numeralFor(n numeral, value linear.Number) dag.Node {
	if s.numerals == nil {
		s.numerals, s.trials = map[numeral]dag.Node{}, map[dag.Node]linear.Number{}
	}
	z := s.numerals[n]
	if z == 0 {
		z = s.newVariable(&witness{numeral: n})
		s.numerals[n] = z
		for _, x := range s.operands(n) {
			s.nodes[z].generation = max(s.nodes[z].generation, s.nodes[x].generation)
		}
	}
	s.trials[z] = value
	return z
}

func (s *Solver) operands(n numeral) []dag.Node {
	variables := s.table.Variables(nil, n.dividend)
	if n.divisor == 0 {
		return variables
	}
	return s.table.Variables(variables, n.divisor)
}

// introduce gives the numerals in n their meaning, for when the owner is relevant.
func (s *Solver) introduce(n dag.Node, owner Lit) {
	if n == 0 || len(s.numerals) == 0 {
		return
	}
	for _, z := range s.table.Variables(nil, n) {
		w := s.nodes[z].witness
		if w == nil || w.numeral.dividend == 0 {
			continue
		}
		if w.ways == nil {
			s.nodes[z].generation = max(s.nodes[z].generation, s.generation)
			s.describe(z, w)
		}
		if clause := w.clause(); s.isNew(owner, clause) {
			s.add(owner, note(s, w), clause...)
			s.introduce(w.numeral.dividend, owner)
			s.introduce(w.numeral.divisor, owner)
		}
	}
}

// describe says what the kernel's let says of z, in its order.
func (s *Solver) describe(z dag.Node, w *witness) {
	a, b := w.numeral.dividend, w.numeral.divisor
	for _, x := range s.operands(w.numeral) {
		w.conditions = append(w.conditions, s.test(x, w.numeral.kind))
	}
	var members []Lit
	switch {
	case b != 0:
		next := s.make(dag.Plus, z, s.numberNode(linear.Int(1)))
		members = []Lit{s.test(z, arithmetic.Integer), s.relate(dag.AtMost, s.make(dag.Times, z, b), a), s.relate(dag.AtMost, s.make(dag.Times, next, b), a).Not()}
		if !s.table.IsGround(b) {
			w.conditions = append(w.conditions, s.relate(dag.AtMost, b, s.numberNode(linear.Int(0))).Not())
		}
	case w.numeral.kind == arithmetic.Integer:
		members = []Lit{s.relate(dag.SameValue, z, a), s.test(z, arithmetic.Integer)}
	default:
		members = []Lit{s.test(z, arithmetic.Rational), s.relate(dag.SameValue, z, a)}
		s.loosen(z)
	}
	w.ways = []way{{lit: s.newGate(members)}}
}

// An algebra reads a matcher's comparisons as polynomials. Its variables are nodes, holes and
// monomials, told apart by their remainder.
type algebra struct {
	*matcher
	reader    linear.Reader
	monomials linear.Var
}

const (
	ofNode = iota
	ofHole
	ofMonomial
	sorts
)

func (m *matcher) newAlgebra() *algebra {
	a := &algebra{matcher: m}
	a.reader.Product = func([]linear.Var) linear.Var { a.monomials++; return sorts*a.monomials + ofMonomial }
	return a
}

func (a *algebra) read(r ref) (linear.Expr, bool) {
	a.work += 150
	r = a.walk(r)
	if slot, isHole := r.slot(); isHole {
		return linear.Variable(sorts*linear.Var(slot) + ofHole), true
	}
	if r.t == nil {
		value, ok := a.number(r.node())
		if !ok || !a.table.IsVariable(r.node()) {
			return linear.Constant(value), ok
		}
		return linear.Variable(sorts*linear.Var(r.node()) + ofNode), true
	}
	operator := a.symbols.Of(r.t)
	if operator < dag.Plus || operator > dag.Times {
		value, ok := linear.NumberOf(r.t)
		return linear.Constant(value), ok
	}
	left, ok := a.read(r.arg(0))
	if !ok || operator == dag.Negative {
		return left.Neg(), ok
	}
	switch right, ok := a.read(r.arg(1)); {
	case !ok || operator == dag.Plus:
		return left.Add(right), ok
	case operator == dag.Minus:
		return left.Sub(right), true
	default:
		return a.reader.Multiply(left, right)
	}
}

// constraint reads an inequality, negated or not, or an equation.
func (a *algebra) constraint(g goal) (c linear.Constraint, ok bool) {
	if g.symbol != dag.AtMost && (g.symbol != dag.SameValue || g.negated) {
		return c, false
	}
	left, isExpression := a.read(g.atom.arg(0))
	right, isAlsoExpression := a.read(g.atom.arg(1))
	c = linear.AtMost(left, right)
	switch {
	case g.symbol == dag.SameValue:
		c.Relation = linear.Zero
	case g.negated:
		c = c.Not()
	}
	return c, isExpression && isAlsoExpression
}

func (a *algebra) holes(e linear.Expr) (holes []linear.Var) {
	for _, t := range e.Terms {
		for _, x := range a.reader.Factors(t.Var) {
			if x%sorts == ofHole && !slices.Contains(holes, x) {
				holes = append(holes, x)
			}
		}
	}
	return holes
}

// isolate writes e as times*hole + rest, if it is linear in the hole.
func (a *algebra) isolate(e linear.Expr, hole linear.Var) (times, rest linear.Expr, ok bool) {
	rest.Const = e.Const
	for _, t := range e.Terms {
		factors := a.reader.Factors(t.Var)
		others := slices.DeleteFunc(slices.Clone(factors), func(x linear.Var) bool { return x == hole })
		switch {
		case len(others) == len(factors):
			rest = rest.AddScaled(t.Times, linear.Variable(t.Var))
		case len(others) < len(factors)-1:
			return times, rest, false
		case len(others) == 0:
			times = times.Plus(t.Times)
		default:
			times = times.AddScaled(t.Times, linear.Variable(a.reader.Monomial(others)))
		}
	}
	return times, rest, true
}

func (a *algebra) factors(x linear.Var) (nodes []dag.Node) {
	for _, factor := range a.reader.Factors(x) {
		nodes = append(nodes, dag.Node(factor/sorts))
	}
	return nodes
}

// eval returns the value of a polynomial with no holes.
func (a *algebra) eval(e linear.Expr) linear.Number {
	return e.Eval(func(x linear.Var) linear.Number {
		product := linear.Int(1)
		for _, n := range a.factors(x) {
			value, _ := a.number(n)
			product = product.Mul(value)
		}
		return product
	})
}

// isIntegral reports whether the variables of e are known to be integers.
func (a *algebra) isIntegral(e linear.Expr) bool {
	return !slices.ContainsFunc(e.Terms, func(t linear.Term) bool {
		return slices.ContainsFunc(a.factors(t.Var), func(n dag.Node) bool { return !a.isInteger(n) })
	})
}

func (s *Solver) isInteger(x dag.Node) bool {
	anchor := s.anchor(x)
	if anchor != 0 && s.table.IsVariable(anchor) {
		return s.arithmetic.Is(anchor, arithmetic.Integer)
	}
	if w := s.nodes[x].witness; anchor == 0 && w != nil {
		return w.numeral.divisor != 0 || w.numeral.kind == arithmetic.Integer
	}
	value, _ := s.number(x)
	return value.IsInt()
}

// denominator returns the least number that makes the coefficients whole.
func denominator(es ...linear.Expr) linear.Number {
	d := linear.Int(1)
	for _, e := range es {
		d = linear.LCM(d, e.Const.Denominator())
		for _, t := range e.Terms {
			d = linear.LCM(d, t.Times.Denominator())
		}
	}
	return d
}

func (a *algebra) expression(e linear.Expr) dag.Node {
	return a.intern(e.Term(func(x linear.Var) term.Term { return productOf(a.factors(x)) }), itself)
}

// name returns a number or a variable whose value is that of e.
func (a *algebra) name(e linear.Expr) dag.Node {
	n, kind := a.expression(e), arithmetic.Rational
	if len(a.table.Args(n)) == 0 {
		return n
	}
	if a.isIntegral(e) && denominator(e).Equal(linear.Int(1)) {
		kind = arithmetic.Integer
	}
	return a.numeralFor(numeral{n, 0, kind}, a.eval(e))
}

// floor is like name for the floor of a quotient. The coefficients are whole, and the divisor is positive in the model.
func (a *algebra) floor(dividend, divisor linear.Expr) dag.Node {
	value, kind := a.eval(dividend).Div(a.eval(divisor)).Floor(), arithmetic.Rational
	if a.isIntegral(dividend) && a.isIntegral(divisor) {
		kind = arithmetic.Integer
	}
	switch {
	case dividend.IsConstant() && divisor.IsConstant():
		return a.numberNode(value)
	case kind == arithmetic.Integer && divisor.Equal(linear.Constant(linear.Int(1))):
		return a.name(dividend)
	}
	return a.numeralFor(numeral{a.expression(dividend), a.expression(divisor), kind}, value)
}
