// Package certify turns contradictions among comparisons into steps of the kernel.
//
// It first plans a whole proof without the kernel, so a goal that it cannot close stays
// untouched. A plan is a tree of splits with a sum at each leaf. The simplex of package linear
// gives the sums, and the splits that the integers need. While it finds a solution instead:
//
//   - A negated equation that the solution breaks is split into its two strict inequalities.
//   - Each monomial is a variable to the simplex. If the solution gets one wrong, and no true
//     solution is near (dive.go), the equations are multiplied out (rewrite.go). Then products
//     of two inequalities and squares are added (products.go), and then a factor is split,
//     which gives more inequalities to multiply (factor.go).
//
// A split that one of its parts does not use is left out. Products are a heuristic, with a
// small fixed allowance, since most of the questions asked have no contradiction.
package certify

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/transform"
)

// Close ends a goal if the facts at some positions, or all if that is nil, are contradictory
// over the integers and rationals. It uses A =< B, A =:= B and their negations, and \+ A = B
// of two numbers, and passes over the rest. The type tests of their variables need not be named.
// If it returns false with no error, the goal is untouched.
func Close(m *budget.Meter, g *proof.Goal, facts []int) (closed bool, err error) {
	if facts == nil {
		for at := range g.Len() {
			facts = append(facts, at)
		}
	}
	p := newProver(m, func(test term.Term) bool { return g.Find(test) >= 0 })
	for _, at := range facts {
		p.read(g.Fact(at), at)
	}
	plan, err := p.prove()
	if plan == nil {
		return false, err
	}
	err = p.record(g, plan)
	return err == nil, err
}

// Contradictory reports whether [Close] would end a goal with these facts.
func Contradictory(m *budget.Meter, literals []term.Term) bool {
	return Decide(m, literals).Result == linear.Infeasible
}

// A Decision is about those of some literals that [Close] would use.
type Decision struct {
	Result linear.Result
	Core   []int                      // if Infeasible: the positions of the comparisons that the proof uses
	Values map[term.Var]linear.Number // if Feasible: a solution, in which products are right too
}

// Decide looks for a proof that literals, with their type tests among them, are contradictory, or for a solution.
func Decide(m *budget.Meter, literals []term.Term) Decision {
	p := newProver(m, testsAmong(literals))
	for at, literal := range literals {
		p.read(literal, at)
	}
	switch plan, _ := p.prove(); {
	case plan != nil:
		d := Decision{Result: linear.Infeasible}
		for _, id := range plan.uses {
			d.Core = append(d.Core, p.premises[id].fact)
		}
		return d
	case p.solution != nil:
		return Decision{Result: linear.Feasible, Values: p.solution}
	}
	return Decision{}
}

// testsAmong returns a function that says whether a type test of a variable is among some literals.
func testsAmong(literals []term.Term) func(term.Term) bool {
	type test struct {
		name term.Atom
		of   term.Var
	}
	testOf := func(literal term.Term) (t test, ok bool) {
		if c, isCompound := literal.(*term.Compound); isCompound && c.Arity() == 1 {
			t.name = c.Name()
			t.of, ok = c.Arg(0).(term.Var)
		}
		return t, ok && (t.name == transform.Integer || t.name == transform.Rational)
	}
	tests := map[test]bool{}
	for _, literal := range literals {
		if t, ok := testOf(literal); ok {
			tests[t] = true
		}
	}
	return func(literal term.Term) bool {
		t, _ := testOf(literal)
		return tests[t]
	}
}
