package statement

import "github.com/pleat/pleat/engine/term"

// numbers is what a file's text shows of the numbers in it.
type numbers struct {
	rational bool // it has a fraction, or a constraint in {}
	floats   bool // it has a float
}

func (f *File) numbers() numbers {
	var n numbers
	for _, c := range f.Clauses {
		ownBraces := f.find(c.In(), term.Functor{Name: "{}", Arity: 1}, false) != nil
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
