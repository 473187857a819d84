package lint

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/internal/written"
)

// MayNameProcess reports whether a state predicate has a number that could be one of so many processes:
// among its own arguments, or from least up in a call of nth0, nth1 or a predicate of the file.
func (t *Text) MayNameProcess(closure term.Term, least, processes int) bool {
	from := func(low int) func(term.Term) bool {
		return func(part term.Term) bool {
			n, ok := part.(term.Int)
			return ok && n >= term.Int(low) && n <= term.Int(processes)
		}
	}
	if slices.ContainsFunc(slices.Collect(written.Parts(closure)), from(0)) {
		return true
	}
	for p := range reach(slices.Collect(t.named(inState(closure))), t.callees) {
		for _, c := range t.clauses[p] {
			for _, goal := range goals(c)[1:] {
				f := functor(goal)
				if (f.Name == "nth0" || f.Name == "nth1" || t.defines(f)) && slices.ContainsFunc(term.Args(goal), from(least)) {
					return true
				}
			}
		}
	}
	return false
}
