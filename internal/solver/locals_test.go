package solver_test

import (
	"slices"
	"testing"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/transform"
)

// hasLocals reports whether some values of variables 2 and 3, on a grid, make a body true.
func hasLocals(body []term.Term, x, y linear.Number) bool {
	reader := linear.Reader{Variable: func(v term.Var) (linear.Var, bool) { return linear.Var(v), true }}
	var tests []func(func(linear.Var) linear.Number) bool
	for _, literal := range body {
		atom, negated := transform.AtomOf(literal)
		if c, ok := reader.Constraint(atom); ok {
			tests = append(tests, func(model func(linear.Var) linear.Number) bool { return c.Holds(model) != negated })
		} else if test, ok := term.As(atom, transform.Integer, 1); ok {
			tests = append(tests, func(model func(linear.Var) linear.Number) bool {
				return model(linear.Var(test.Arg(0).(term.Var))).IsInt()
			})
		}
	}
	values := []linear.Number{x, y, {}, {}}
	model := func(v linear.Var) linear.Number { return values[v] }
	for i := range int64(41 * 41) {
		values[2], values[3] = linear.Ratio(i/41-20, 2), linear.Ratio(i%41-20, 2)
		if !slices.ContainsFunc(tests, func(holds func(func(linear.Var) linear.Number) bool) bool { return !holds(model) }) {
			return true
		}
	}
	return false
}

// The claim is that p holds of some small numbers, where p has local variables that only comparisons speak of.
func TestRandomLocalVariables(t *testing.T) {
	counts := map[solver.Result]int{}
	for i := range *formulas {
		g := newGenerator(i, 4, comparisonOf(0, 3+i%2))
		var body []term.Term
		for v := range 4 {
			body = append(body, term.New(g.pick(transform.Integer, transform.Integer, transform.Rational).(term.Atom), term.Var(v)))
		}
		head := term.New("p", term.Var(0), term.Var(1))
		claim := clausesOf(t, `p(X,Y) :- -1 =< X, X =< 2, 0 =< Y, Y =< 1.`)[0]
		claim.Body = append(claim.Body, body[:2]...)
		for range 1 + g.IntN(3) {
			body = append(body, g.literal())
		}
		p := problem{clauses: []transform.Clause{{Head: head, Body: body}}, claim: claim}
		s, result := p.decide(t)
		counts[result]++
		if result != solver.Sat {
			continue
		}
		x, _ := s.Number(0)
		if y, _ := s.Number(1); hasLocals(body, x, y) {
			t.Fatalf("%v and %v are no counterexample to\n%v", x, y, p)
		}
	}
	t.Log(counts)
	if min(counts[solver.Sat], counts[solver.Unsat]) < *formulas/8 {
		t.Errorf("too few are decided: %v", counts)
	}
}

// Definitions and rules of any shape must never lead to a refutation that the kernel refuses.
func TestRandomDefinitionsAndRules(t *testing.T) {
	clauses, counts := clausesOf(t, library+definitions), map[solver.Result]int{}
	for i := range *formulas {
		names := []term.Term{term.Atom("r"), term.Atom("r"), term.Atom("member"), term.Atom("next"), term.Atom("first")}
		value := func(g generator) term.Term {
			return g.pick(g.variable(), g.variable(), g.variable(), term.New("f", g.variable()), term.List(g.variable(), term.Int(1)), term.Int(1))
		}
		g := newGenerator(i, 3, func(g generator) term.Term {
			return g.pick(untyped(g), term.New(g.pick(names...).(term.Atom), value(g), value(g)))
		})
		clause := func(head term.Term, size int) (c transform.Clause) {
			for c.Head = head; len(c.Body) < size; {
				c.Body = append(c.Body, g.literal())
			}
			return c
		}
		p := problem{clauses: slices.Clone(clauses)}
		for _, name := range []term.Atom{"p", "q"} {
			for range 1 + g.IntN(3) {
				p.clauses = append(p.clauses, clause(term.New(name, value(g), value(g)), g.IntN(3)))
			}
			names = append(names, name, name, name)
		}
		for range g.IntN(3) {
			p.rules = append(p.rules, clause(g.literal(), 1+g.IntN(2)))
		}
		p.claim = clause(g.literal(), 1+g.IntN(4))
		_, result := p.decide(t)
		counts[result]++
	}
	t.Log(counts)
	if min(counts[solver.Sat], counts[solver.Unsat]) < *formulas/20 {
		t.Errorf("too few are decided: %v", counts)
	}
}
