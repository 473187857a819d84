package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// Definite clauses have no disequality, so programs define their own, and often
// their own equality too: differ(X, Y), or same(X, Y, true). The strategies here
// find out by proof what such a predicate means.

// A comparison is a fact seen as a relation between two terms.
type comparison struct {
	atom        term.Term
	left, right int // positions; any other argument is a constant
}

func (s *search) comparisonOf(f fact) (c comparison, ok bool) {
	args := term.Args(f.atom)
	var at []int
	for i, arg := range args {
		if isCompound(arg) || !term.Ground(arg) || len(args) == 2 {
			at = append(at, i)
		}
	}
	if len(at) > 2 {
		at = slices.DeleteFunc(at, func(i int) bool { return term.Ground(args[i]) })
	}
	if f.spent || len(at) != 2 || !s.program.Of(f.atom).Recursive() {
		return c, false
	}
	return comparison{f.atom, at[0], at[1]}, true
}

func (c comparison) sides() (left, right term.Term) {
	return argument(c.atom, c.left), argument(c.atom, c.right)
}

// between drafts the relation of x and y, which stand for the two sides.
func (c comparison) between(g *goal, x, y term.Var) draft {
	args := term.Args(c.atom)
	d := draft{locals: g.span, fresh: g.span, stand: []term.Term{args[c.left], args[c.right]}}
	args[c.left], args[c.right] = x, y
	d.left = []fact{{atom: term.New(terms.Functor(c.atom).Name, args...)}}
	return d
}

// irreflexive drafts p(X, X) => false.
func (c comparison) irreflexive(g *goal) draft {
	return c.between(g, term.Var(g.span), term.Var(g.span))
}

// equality drafts p(X, Y) => X = Y.
func (c comparison) equality(g *goal) draft {
	x, y := term.Var(g.span), term.Var(g.span+1)
	d := c.between(g, x, y)
	d.right = disjunction{{term.New("=", x, y)}}
	return d
}

// useEquality closes g if it has an irreflexive relation between equal terms, or
// merges two terms whose relation implies that they are equal. Neither loses anything.
func (s *search) useEquality(g *goal, depth int) (p *proofTree, tried bool) {
	for _, f := range g.facts {
		c, ok := s.comparisonOf(f)
		if !ok {
			continue
		}
		d := c.equality(g)
		if term.Equal(c.sides()) {
			d = c.irreflexive(g)
		}
		if use, ok := s.proveProperty(d); ok && g.find(use.Head) < 0 {
			return s.solve(g.with([]eval.Fold{use}), depth).after([]eval.Fold{use}), true
		}
	}
	return nil, false
}

// contrapose refutes g by showing that the two sides of an irreflexive relation
// are equal. An equation makes a far stronger hypothesis than false does.
func (s *search) contrapose(g *goal, depth int) (p *proofTree, tried bool) {
	if g.head != transform.False {
		return nil, false
	}
	for i, f := range slices.Backward(g.facts) {
		c, ok := s.comparisonOf(f)
		if !ok || !s.plausible(c.irreflexive(g)) {
			continue
		}
		left, right := c.sides()
		equal, rest := []term.Term{term.New("=", left, right)}, g.clone()
		rest.facts[i].spent = true
		if !s.plausible(newDraft(rest, disjunction{equal})) {
			continue
		}
		return s.establish(rest, equal, depth, func(next *goal) *proofTree {
			next.facts[i].spent = false
			return s.solve(next, 0)
		}), true
	}
	return nil, false
}
