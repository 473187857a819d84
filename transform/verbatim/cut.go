package verbatim

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A rule Head :- Guard, !, Rest is read as Head :- once(Guard), Rest, and the rules after it begin
// by denying that it applies. That is what Prolog does for a call whose [File.Conditions] are known
// before its head is unified. A search must unfold no other, and the predicate itself is copied.

// split returns the goals of a rule before its first cut and after it, or false and all of them.
func (r rule) split() (guard, rest []term.Term, cuts bool) {
	goals := term.Flatten(",", r.body)
	if i := slices.Index(goals, term.Term(term.Atom("!"))); i >= 0 {
		return goals[:i:i], goals[i+1:], true
	}
	return nil, goals, false
}

// Conditions returns nil unless a call is of a predicate with cuts. For each rule that
// might then cut off the rest, it has in that place the negation which says that it does not.
func (f *File) Conditions(call term.Term) (conditions []term.Term) {
	if !f.cuts(functor(call)) {
		return nil
	}
	for _, r := range f.predicates[functor(call)].rules {
		var condition term.Term
		if guard, _, cuts := r.split(); cuts && f.work(term.Size(call)+term.Size(r.body)) && UnifiesUnchecked(call, term.Shift(r.head, term.Span(call))) {
			local := func(t term.Term) term.Term {
				return term.Map(t, func(v term.Var) term.Term { return term.New(f.mark, term.Int(v)) })
			}
			condition = term.New(`\+`, term.New(",", term.New("=", call, local(r.head)), local(sequence(guard))))
		}
		conditions = append(conditions, condition)
	}
	return conditions
}

func (f *File) cuts(p term.Functor) bool {
	own := f.predicates[p]
	return own != nil && own.cut != nil && own.opaque == nil
}

// withoutCut returns the body that stands for rule i of a predicate.
func (f *File) withoutCut(r rule, i int) term.Term {
	conditions := f.Conditions(r.head)
	if conditions == nil {
		return r.body
	}
	goals := slices.DeleteFunc(conditions[:i], func(condition term.Term) bool { return condition == nil })
	guard, rest, _ := r.split()
	if len(guard) > 0 {
		goals = append(goals, term.New("once", sequence(guard)))
	}
	return sequence(append(goals, rest...))
}

func sequence(goals []term.Term) term.Term {
	if len(goals) == 0 {
		return term.Atom("true")
	}
	return term.Chain(",", goals[:len(goals)-1], goals[len(goals)-1])
}
