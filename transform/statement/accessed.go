package statement

import (
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

var changers = []term.Atom{
	"assert", "asserta", "assertz", "retract", "retractall", "incr_assert", "incr_asserta", "incr_assertz", "incr_retract", "incr_retractall",
}

// Accessed returns the first clause or directive that is seen to change the clauses of p, in any module.
func (f *File) Accessed(p term.Functor) (at syntax.Pos, found bool) {
	if f.accessed != nil { // only Prolog text can
		at, found = f.accessed()[p]
	}
	return at, found
}

func (f *File) findAccessed() map[term.Functor]syntax.Pos {
	first := map[term.Functor]syntax.Pos{}
	for _, c := range slices.Backward(f.Clauses) {
		_, isDirective := term.As(c.Term, ":-", 1)
		eachPart(c.Term, func(part term.Term) {
			if call, _ := term.FunctorOf(part); call.Name != "dynamic" || !isDirective {
				for _, p := range Changed(part) {
					first[p] = c.Pos
				}
			}
		})
	}
	return first
}

// Changed returns the predicates, of any module, that a goal is seen to change or to make dynamic.
func Changed(goal term.Term) (changed []term.Functor) {
	switch call, _ := term.FunctorOf(goal); {
	case call.Arity == 1 && slices.Contains(changers, call.Name), call.Arity == 2 && slices.Contains(changers[:3], call.Name): // with a reference
		_, head := syntax.HeadOf(nil, term.Args(goal)[0])
		if p, ok := term.FunctorOf(head); ok {
			changed = append(changed, p)
		}
	case call.Arity > 0 && (call.Name == "abolish" || call.Name == "dynamic"):
		syntax.EachSpecified(nil, term.Args(goal)[0], func(_ term.Term, p term.Functor) { changed = append(changed, p) })
	}
	return changed
}
