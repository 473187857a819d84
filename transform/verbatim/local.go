package verbatim

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// A variable that first occurs in a negation is unbound when that runs, and stays so. To the kernel
// it would stand for any term, and \+ f(a) = f(X) could not be decided. So a mark takes its place
// there: a numbered term whose name the file does not have.

// maxMark bounds the number of a mark.
const maxMark = 1 << 24

// markLocals marks such variables in the atoms of a clause, whose head is the first.
func (f *File) markLocals(atoms []term.Term) {
	seen := map[term.Var]bool{}
	for i, atom := range atoms {
		if i > 0 && f.isNegation(atom) {
			atoms[i] = term.Map(atom, func(v term.Var) term.Term {
				if seen[v] {
					return v
				}
				return term.New(f.mark, term.Int(v))
			})
		}
		for v := range term.Vars(atoms[i]) {
			seen[v] = true
		}
	}
}

func (f *File) isNegation(atom term.Term) bool {
	goal := Unwrapped(atom)
	return goal != atom && f.predicates[functor(goal)] == nil && slices.Contains([]string{`\+/1`, "not/1", `\=/2`}, indicator(functor(goal)))
}

// unmarked returns t with a variable, from first on, for each mark.
func (f *File) unmarked(t term.Term, first int) term.Term {
	if mark, ok := term.As(t, f.mark, 1); ok {
		n, _ := mark.Arg(0).(term.Int)
		return term.Var(first + int(n))
	}
	args := term.Args(t)
	if len(args) == 0 {
		return t
	}
	for i, arg := range args {
		args[i] = f.unmarked(arg, first)
	}
	return term.New(functor(t).Name, args...)
}

// withLocals gives each goal of c variables of its own for its marks.
func (f *File) withLocals(c transform.Clause) transform.Clause {
	atoms := append([]term.Term{c.Head}, c.Body...)
	span := term.Span(term.List(atoms...))
	for i, atom := range atoms {
		atoms[i] = f.unmarked(atom, span)
		span = max(span, term.Span(atoms[i]))
	}
	return transform.Clause{Head: atoms[0], Body: atoms[1:]}
}

// hasStrayMark reports whether an atom has a mark outside a negation, or one without a number,
// which could stand for several.
func (f *File) hasStrayMark(atom term.Term) bool {
	for todo := []term.Term{atom}; len(todo) > 0; todo = todo[1:] {
		if mark, ok := term.As(todo[0], f.mark, 1); ok {
			n, isInt := mark.Arg(0).(term.Int)
			if !isInt || n < 0 || n >= maxMark || !f.isNegation(atom) {
				return true
			}
		}
		todo = append(todo, term.Args(todo[0])...)
	}
	return false
}
