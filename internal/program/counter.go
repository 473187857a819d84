package program

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// A Counter is an argument that counts a predicate's recursion, as the length of a list
// does. No true atom has less than Least there, so a call that does need not be unfolded:
// the search for a list of -1 elements would never end.
type Counter struct {
	Argument int
	Least    term.Int
}

// counterOf returns nil unless pred recurses only on itself, and has an argument that is an
// integer in each clause that does not, and N with N =:= M+c, for a c > 0, in each that does.
func counterOf(pred *Predicate) *Counter {
	for i := range pred.Arity {
		counter, based := Counter{Argument: i}, false
		if !slices.ContainsFunc(pred.Clauses, func(c *Clause) bool {
			result := c.Head.(*term.Compound).Arg(i)
			at := slices.IndexFunc(c.Calls, func(a Atom) bool { return a.Pred == pred })
			if at >= 0 {
				return !c.adds(c.Calls[at].Term.(*term.Compound).Arg(i), result)
			}
			n, ok := result.(term.Int)
			if !based || n < counter.Least {
				counter.Least, based = n, true
			}
			return !ok
		}) && based {
			return &counter
		}
	}
	return nil
}

// adds reports whether the body of c makes from and to integers, and to the greater by a constant.
func (c *Clause) adds(from, to term.Term) bool {
	has := func(literal term.Term) bool {
		return slices.ContainsFunc(c.Body, func(other term.Term) bool { return term.Equal(literal, other) })
	}
	return slices.ContainsFunc(c.Body, func(literal term.Term) bool {
		equation, ok := term.As(literal, transform.SameValue, 2)
		if !ok || equation.Arg(0) != to {
			return false
		}
		sum, ok := term.As(equation.Arg(1), "+", 2)
		if !ok || sum.Arg(0) != from {
			return false
		}
		step, _ := sum.Arg(1).(term.Int)
		return step > 0
	}) && has(term.New(transform.Integer, from)) && has(term.New(transform.Integer, to))
}
