package syntax

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// groupOptions puts brackets round the options in XSB's table p/1 as incremental, max_answers(3),
// where SWI-Prolog's operators would make the last one a predicate. It leaves other directives alone.
func groupOptions(directive term.Term) term.Term {
	f, _ := term.FunctorOf(directive)
	if f.Arity != 1 || f.Name != "table" && f.Name != "dynamic" {
		return directive
	}
	var specs []term.Term
	for _, item := range term.Flatten(",", term.Args(directive)[0]) {
		if last := len(specs) - 1; last >= 0 && isOption(item) {
			if as, ok := term.As(specs[last], "as", 2); ok {
				specs[last] = term.New("as", as.Arg(0), term.New(",", as.Arg(1), item))
				continue
			}
		}
		specs = append(specs, item)
	}
	return term.New(f.Name, term.Chain(",", specs[:len(specs)-1], specs[len(specs)-1]))
}

// isOption is true of what cannot be a predicate or its modes: an atom, or a name with a number.
func isOption(t term.Term) bool {
	f, ok := term.FunctorOf(t)
	return ok && f.Name != term.Nil && f.Arity <= 1 && !slices.ContainsFunc(term.Args(t), func(a term.Term) bool {
		_, isInt := a.(term.Int)
		return !isInt
	})
}
