package typing

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// kernelSteps is about the nanoseconds of a step of the kernel, with the search for its facts.
const kernelSteps = 3000

// mayStep charges for a step of the kernel, and reports whether to take it.
func (g *goal) mayStep() bool { return g.check(g.meter.Spend(kernelSteps)) }

func (g *goal) lacks(literal term.Term) bool { return g.Find(literal) < 0 }

// find returns the position of a literal that must be a fact.
func (g *goal) find(literal term.Term) int {
	at := g.Find(literal)
	if at < 0 {
		g.check(errUnproved)
	}
	return at
}

func (g *goal) fold(rule *transform.Rule, head term.Term, on ...int) (at int) {
	if g.mayStep() {
		var err error
		at, err = g.Fold(rule, on, head)
		g.check(err)
	}
	return at
}

func (g *goal) evaluate(literal term.Term) int {
	at := g.Find(literal)
	if at < 0 && g.mayStep() {
		var err error
		at, err = g.Evaluate(literal)
		g.check(err)
	}
	return at
}

func (g *goal) closeOn(facts ...int) {
	if g.mayStep() {
		g.check(g.Close(facts...))
	}
}

// with returns g's work on another goal of the kernel.
func (g *goal) with(other *proof.Goal) *goal {
	next := *g
	next.Goal = other
	return &next
}

// split returns the goal that has a literal, or nil after an error. g goes on with the negation.
func (g *goal) split(literal term.Term) *goal {
	if !g.mayStep() {
		return nil
	}
	side, err := g.Split(literal)
	if !g.check(err) {
		return nil
	}
	return g.with(side)
}

// unfold returns the cases of a fact, having closed those that take a term for a number that it is not.
func (g *goal) unfold(at int) []*proof.Goal {
	if !g.mayStep() {
		return nil
	}
	cases, err := g.Unfold(at, g.IsCounted(at))
	g.check(err)
	return slices.DeleteFunc(cases, func(c *proof.Goal) bool {
		if head, ok := c.Case().Head().(*term.Compound); !ok || !terms.IsVar(head.Arg(0)) {
			return false // not a type's clause for its numbers
		}
		for i := g.Len(); i < c.Len(); i++ {
			if truth, decided := transform.Evaluate(c.Fact(i)); decided && !truth {
				g.with(c).closeOn(i)
				return true
			}
		}
		return false
	})
}

// open unfolds a fact that has at most one case, and reports whether g goes on as that.
func (g *goal) open(at int) bool {
	cases := g.unfold(at)
	if len(cases) == 1 {
		g.Goal = cases[0]
	}
	return len(cases) == 1
}

// contradict closes a goal that has the negation of an atom, by a clause of its predicate.
// The clause's literals are facts, or equations that hold.
func (g *goal) contradict(pred *program.Predicate, c *program.Clause, atom term.Term) {
	instance, _ := instanceAt(c, atom)
	var on []int
	for _, literal := range instance.Body {
		if terms.Functor(literal) == terms.Equals {
			g.fold(g.recorder.Kernel().Clauses(terms.Equals)[0], literal)
		}
		on = append(on, g.find(literal))
	}
	g.closeOn(g.fold(g.recorder.Kernel().Clauses(pred.Functor)[c.Number], atom, on...), g.find(transform.Negate(atom)))
}
