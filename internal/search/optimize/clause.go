package optimize

import (
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

func indicator(p term.Functor) string { return syntax.Format(p.Indicator()) }

func size(clauses ...transform.Clause) (n int) {
	for _, c := range clauses {
		n += term.Size(c.Head)
		for _, atom := range c.Body {
			n += term.Size(atom)
		}
	}
	return n
}

// occurrences counts each variable in the atoms.
func occurrences(atoms ...term.Term) []int {
	counts := make([]int, terms.Span(atoms))
	for _, atom := range atoms {
		for v := range term.Vars(atom) {
			counts[v]++
		}
	}
	return counts
}

// share reports whether a variable of t occurs in one of the atoms.
func share(t term.Term, atoms ...term.Term) bool { return mentions(t, occurrences(atoms...)) }

// mentions reports whether t has a variable whose count is not 0.
func mentions(t term.Term, counts []int) bool {
	for v := range term.Vars(t) {
		if int(v) < len(counts) && counts[v] > 0 {
			return true
		}
	}
	return false
}

// A slot is an argument of a predicate or a constructor.
type slot struct {
	term.Functor
	index int
}
