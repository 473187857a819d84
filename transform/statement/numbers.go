package statement

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// infinities are what between/3 takes for no upper bound.
var infinities = []term.Term{term.Atom("inf"), term.Atom("infinite")}

// numbers is what a file's text shows of the numbers in it.
type numbers struct {
	rational bool              // it has a fraction, or a constraint in {}
	floats   bool              // it has a float
	stored   map[term.Term]int // how often each infinity occurs, other than as the bound of between/3
}

func (f *File) numbers() numbers {
	n := numbers{stored: map[term.Term]int{}}
	ownBraces := f.predicates[term.Functor{Name: "{}", Arity: 1}] != nil
	for _, c := range f.Clauses {
		eachPart(c.Term, func(part term.Term) {
			switch part.(type) {
			case term.Fraction:
				n.rational = true
			case term.Float:
				n.floats = true
			}
			if braces, ok := term.As(part, "{}", 1); ok && !ownBraces {
				eachPart(braces, func(x term.Term) { n.rational = n.rational || isConstraint(x) })
			}
			if slices.Contains(infinities, part) {
				n.stored[part]++
			}
			if bounds, ok := term.As(part, "between", 3); ok && slices.Contains(infinities, bounds.Arg(1)) {
				n.stored[bounds.Arg(1)]--
			}
		})
	}
	return n
}

// eachPart visits t and all terms in it.
func eachPart(t term.Term, visit func(term.Term)) {
	for todo := []term.Term{t}; len(todo) > 0; {
		t, todo = todo[len(todo)-1], todo[:len(todo)-1]
		visit(t)
		todo = append(todo, term.Args(t)...)
	}
}
