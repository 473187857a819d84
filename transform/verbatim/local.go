package verbatim

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// A variable that first occurs in a negation is unbound when that runs, and stays so. To the kernel
// it would stand for any term, and \+ f(a) = f(X) could not be decided. So a mark takes its place
// there: a numbered term whose name the file does not have.

// markLocals marks such variables in the atoms of a clause, whose head is the first.
func (f *File) markLocals(atoms []term.Term) {
	seen := map[term.Var]bool{}
	for i, atom := range atoms {
		goal := Unwrapped(atom)
		if i > 0 && goal != atom && f.predicates[functor(goal)] == nil && slices.Contains([]string{`\+/1`, "not/1", `\=/2`}, indicator(functor(goal))) {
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

// unmarked returns t with a variable, from first on, for each mark.
func (f *File) unmarked(t term.Term, first int) term.Term {
	if mark, ok := term.As(t, f.mark, 1); ok {
		n, _ := mark.Arg(0).(term.Int)
		return term.Var(first + int(uint32(n)%(1<<24)))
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

// hasStrayMark reports whether a step has taken a mark out of its goal.
func (f *File) hasStrayMark(c transform.Clause) bool {
	return slices.ContainsFunc(append([]term.Term{c.Head}, c.Body...), func(atom term.Term) bool {
		return Unwrapped(atom) == atom && !term.Equal(f.unmarked(atom, 0), atom)
	})
}
