package horn

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/numeric/internal/shape"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// maxDepth is how deep a head is followed.
const maxDepth = 64

// headShape is [path.shapeOf] for the head. An argument with a test that says all needs no other literal.
func (x *path) headShape() *shape.Shape {
	x.tests = map[term.Var][]term.Term{}
	for _, literal := range x.literals {
		if p := x.Program.Of(literal); p.Given == program.Integer || p.Arity == 1 && p.Given == program.Ordinary && isTable(p.Clauses) {
			if v, ok := x.Walk(term.Args(literal)[0]).(term.Var); ok {
				x.tests[v] = append(x.tests[v], literal)
			}
		}
	}
	return x.shapeOf(x.head, x.literals, maxDepth)
}

// shapeOf returns a shape that has every value of t on the path, given some closed
// literals. Each variable is looked at by itself, so the cases of helpers add up, and do not multiply.
func (x *path) shapeOf(t term.Term, literals []term.Term, depth int) *shape.Shape {
	if v, ok := x.Walk(t).(term.Var); ok && x.tests[v] != nil {
		literals = x.tests[v]
	}
	if !x.spend(1+len(literals)/4) || depth == 0 {
		return shape.Any
	}
	if x.isArray(x.Walk(t), literals) {
		return shape.Array
	}
	switch t := x.Walk(t).(type) {
	case term.Var:
		return x.shapeOfVariable(t, literals, depth)
	case *term.Compound:
		args := make([]*shape.Shape, t.Arity())
		for i, arg := range t.All() {
			args[i] = x.shapeOf(arg, literals, depth-1)
			if args[i] == nil {
				return nil
			}
		}
		return shape.Construct(t, args...)
	default:
		return shape.Construct(t)
	}
}

func (x *path) shapeOfVariable(v term.Var, literals []term.Term, depth int) *shape.Shape {
	place, sort := x.place(v), x.guard(v, literals)
	if sort == shape.Rational && x.isIntegral(v, literals) {
		sort = shape.Integer
	}
	switch {
	case place != nil && place.Numeric() != shape.NoNumber && place.Numeric() <= sort:
		return place
	case sort != shape.NoNumber:
		return &shape.Shape{Number: sort}
	case place != nil && !place.Other:
		return place
	}
	at := x.helperFor(v, literals)
	if at < 0 && place != nil {
		return place
	}
	if at < 0 { // an accumulator is like this at the end of its loop, and matters only if it is a number
		return &shape.Shape{Number: shape.Integer, Other: true}
	}
	var all *shape.Shape
	rest := slices.Delete(slices.Clone(literals), at, at+1)
	for _, c := range x.matching(literals[at]) {
		x.resolve(literals[at], c, func(body []term.Term) {
			all = shape.Join(all, x.shapeOf(v, append(body, rest...), depth-1))
		})
	}
	return all
}

// isIntegral reports whether an expression is made of integers, or of what some literals compute
// from them. In a file with clocks, a counter is only ever tested for being rational.
func (x *path) isIntegral(e term.Term, literals []term.Term) bool {
	switch e := x.Walk(e).(type) {
	case term.Int, term.Big:
		return true
	case *term.Compound: // a sum, a difference or a product
		return !slices.ContainsFunc(term.Args(e), func(arg term.Term) bool { return !x.isIntegral(arg, literals) })
	case term.Var:
		place := x.place(e)
		if place != nil && place.Numeric() == shape.Integer || x.guard(e, literals) == shape.Integer {
			return true
		}
		at := slices.IndexFunc(literals, func(literal term.Term) bool {
			equation, ok := term.As(literal, transform.SameValue, 2)
			return ok && x.Walk(equation.Arg(0)) == term.Term(e)
		})
		if at >= 0 {
			return x.spend(len(literals)) && x.isIntegral(term.Args(literals[at])[1], slices.Delete(slices.Clone(literals), at, at+1))
		}
		return place == nil && x.isIntegralByCases(e, literals)
	}
	return false
}

// isIntegralByCases is [path.isIntegral] for a variable that a helper such as max/3 gives its value.
func (x *path) isIntegralByCases(v term.Var, literals []term.Term) bool {
	at := x.helperFor(v, literals)
	if at < 0 || x.Program.Of(literals[at]).Recursive() {
		return false
	}
	integral, rest := true, slices.Delete(slices.Clone(literals), at, at+1)
	for _, c := range x.matching(literals[at]) {
		x.resolve(literals[at], c, func(body []term.Term) { integral = integral && x.isIntegral(v, append(body, rest...)) })
	}
	return integral && x.err == nil
}

// place returns the shape that some call gives to v, or nil.
func (x *path) place(v term.Var) (found *shape.Shape) {
	for _, call := range x.calls {
		call.Pred.Shape.Admits(&x.Unifier, call.Term, func(w term.Var, s *shape.Shape) {
			if w == v && (found == nil || found.Other && !s.Other) {
				found = s
			}
		})
	}
	return found
}

// guard returns the least sort for which one of the literals tests v.
func (x *path) guard(v term.Var, literals []term.Term) (sort shape.Sort) {
	for _, literal := range literals {
		if test, ok := term.As(literal, transform.Integer, 1); ok && x.Walk(test.Arg(0)) == v {
			return shape.Integer
		}
		if test, ok := term.As(literal, transform.Rational, 1); ok && x.Walk(test.Arg(0)) == v {
			sort = shape.Rational
		}
	}
	return sort
}

// helperFor returns the position of the smallest literal that could bind v, or -1.
func (x *path) helperFor(v term.Var, literals []term.Term) int {
	best := -1
	for i, literal := range literals {
		if isConstraint(x.Program.Of(literal)) || !terms.Contains(x.Apply(literal), v) {
			continue
		}
		if best < 0 || term.Size(literal) < term.Size(literals[best]) {
			best = i
		}
	}
	return best
}
