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

// MayListProcesses reports whether a state predicate spells out a list that could be that of so many
// processes, with unlike elements: the whole of it, or from least elements up of its front.
func (t *Text) MayListProcesses(closure term.Term, least, processes int) bool {
	spelt := func(part term.Term) bool {
		items, tail := term.Items(part)
		fits := len(items) == processes || tail != term.Nil && len(items) >= least && len(items) < processes
		return fits && slices.ContainsFunc(items, func(item term.Term) bool { return !term.Equal(item, items[0]) })
	}
	texts := []term.Term{closure}
	for p := range reach(slices.Collect(t.named(inState(closure))), t.callees) {
		for _, c := range t.clauses[p] {
			texts = append(texts, goals(c)...)
		}
	}
	for len(texts) > 0 {
		part := texts[len(texts)-1]
		if spelt(part) {
			return true
		}
		texts = texts[:len(texts)-1]
		if f := functor(part); f.Arity == 2 && (f.Name == "member" || f.Name == "memberchk") {
			texts = append(texts, term.Args(part)[0]) // the order of the list does not matter
		} else if items, _ := term.Items(part); items != nil {
			texts = append(texts, items...)
		} else {
			texts = append(texts, term.Args(part)...)
		}
	}
	return false
}
