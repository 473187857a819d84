package arithmetic

import (
	"slices"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/internal/solver/internal/sat"
)

// A form is what a comparison comes to under its guards.
type form uint8

const (
	inequality form = iota
	equation
	always
	never
)

type comparison struct {
	lit       sat.Lit
	form      form
	settled   bool // the guards are true for good
	nonlinear bool
	guards    []sat.Lit
	// bounds says what it and its negation mean, or for an equation has the upper and the lower half.
	bounds [2]linear.Bound
}

// Read says that l means a comparison, whose variables the guards make numbers. It replaces
// any earlier reading of l. It reports false if the sides are no expressions.
func (t *Theory) Read(l sat.Lit, atom dag.Node, guards []sat.Lit) bool {
	left, right := t.table.Sides(atom)
	r := reading{Theory: t, guards: guards, sum: linear.Expr{Terms: t.terms[:0]}}
	if !r.collect(linear.Int(1), right) || !r.collect(linear.Int(-1), left) {
		return false
	}
	t.terms = r.sum.Terms
	c := t.normalize(linear.Sum(r.sum.Terms, r.sum.Const), t.table.Symbol(atom) == dag.SameValue)
	c.lit, c.guards, c.nonlinear = l, guards, r.nonlinear
	id := t.add(c)
	at(&t.atoms, l.Var()).comparison = id + 1
	t.watch(id)
	return true
}

// normalize returns the comparison e ≥ 0, or e = 0.
func (t *Theory) normalize(e linear.Expr, isEquation bool) comparison {
	if e.IsConstant() {
		if sign := e.Const.Sign(); sign == 0 || sign > 0 && !isEquation {
			return comparison{form: always}
		}
		return comparison{form: never}
	}
	b := t.simplex.Bound(linear.Constraint{Expr: e})
	if !isEquation {
		return comparison{form: inequality, bounds: [2]linear.Bound{b, b.Not()}}
	}
	other := t.simplex.Bound(linear.Constraint{Expr: e.Neg()})
	switch {
	case !b.Limit.Equal(other.Limit):
		return comparison{form: never}
	case other.Upper:
		b, other = other, b
	}
	return comparison{form: equation, bounds: [2]linear.Bound{b, other}}
}

// add keeps a comparison, and asserts it if it is already true. A conflict stays in the simplex.
func (t *Theory) add(c comparison) int32 {
	id := int32(len(t.comparisons))
	t.comparisons = append(t.comparisons, c)
	for _, g := range c.guards {
		if !t.sat.IsSettled(g) {
			a := &t.atoms[g.Var()]
			a.waiting = append(a.waiting, id)
		}
	}
	t.wake(id)
	return id
}

// twin returns the variable of the simplex for x as a number of some kind.
func (t *Theory) twin(x dag.Node, kind Kind) linear.Var {
	n := &t.numbers[x]
	if !n.hasTwin[kind] {
		n.twin[kind], n.hasTwin[kind] = t.simplex.NewVar(kind == Integer), true
		at(&t.sums, int(n.twin[kind])).twinOf = x
		if kind == Rational {
			t.JoinTwins(x)
		}
	}
	return n.twin[kind]
}

// JoinTwins makes the test that x is an integer bind its rational twin, once it has both.
// The search must be at level 0.
func (t *Theory) JoinTwins(x dag.Node) {
	test, tested := t.Guard(x, Integer)
	if !tested || !t.numbers[x].hasTwin[Rational] || t.atoms[test.Var()].joined {
		return
	}
	t.sat.Tell(test)
	c := t.normalize(linear.Variable(t.twin(x, Integer)).Sub(linear.Variable(t.twin(x, Rational))), true)
	c.lit, c.guards, t.atoms[test.Var()].joined = test, []sat.Lit{test}, true
	t.add(c)
}

func (t *Theory) newProduct(factors []linear.Var) linear.Var {
	return t.simplex.NewVar(!slices.ContainsFunc(factors, func(x linear.Var) bool { return !t.simplex.IsInteger(x) }))
}

// A reading adds up an expression, whose terms are not yet in order.
type reading struct {
	*Theory
	guards    []sat.Lit
	sum       linear.Expr
	nonlinear bool
}

// collect adds k times n.
func (r *reading) collect(k linear.Number, n dag.Node) bool {
	switch args := r.table.Args(n); r.table.Symbol(n) {
	case dag.Variable:
		kind := Rational
		if test, tested := r.Guard(n, Integer); tested && slices.Contains(r.guards, test) {
			kind = Integer
		}
		r.sum.Terms = append(r.sum.Terms, linear.Term{Var: r.twin(n, kind), Times: k})
		return true
	case dag.Plus:
		return r.collect(k, args[0]) && r.collect(k, args[1])
	case dag.Minus:
		return r.collect(k, args[0]) && r.collect(k.Neg(), args[1])
	case dag.Negative:
		return r.collect(k.Neg(), args[0])
	case dag.Times:
		return r.collectProduct(k, args[0], args[1])
	}
	value, ok := r.constant(n)
	r.sum.Const = r.sum.Const.Add(k.Mul(value))
	return ok
}

func (r *reading) constant(n dag.Node) (linear.Number, bool) {
	return linear.NumberOf(r.symbols.Constant(r.table.Symbol(n)))
}

func (r *reading) collectProduct(k linear.Number, a, b dag.Node) bool {
	if value, ok := r.constant(a); ok {
		return r.collect(k.Mul(value), b)
	}
	left, right := reading{Theory: r.Theory, guards: r.guards}, reading{Theory: r.Theory, guards: r.guards}
	if !left.collect(k, a) || !right.collect(linear.Int(1), b) {
		return false
	}
	r.nonlinear = r.nonlinear || left.nonlinear || right.nonlinear || !left.sum.IsConstant() && !right.sum.IsConstant()
	product, ok := r.reader.Multiply(linear.Sum(left.sum.Terms, left.sum.Const), linear.Sum(right.sum.Terms, right.sum.Const))
	r.sum.Terms, r.sum.Const = append(r.sum.Terms, product.Terms...), r.sum.Const.Add(product.Const)
	return ok
}
