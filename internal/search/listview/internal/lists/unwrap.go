package lists

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// unwrapped is the lemma that restates a recursion whose list is inside a record, as in
//
//	init(s(0, [idle|Ps])) :- init(s(0, Ps)).
//
// by one that has the fields for arguments. It is nil if there is no such record.
func (t *Theory) unwrapped(call term.Term) *draft.Rule {
	tr := t.analysed(terms.MostGeneral(terms.Functor(call)), nil)
	return t.remember("unwrapped", all(tr.atom), func() *draft.Rule {
		var calls []term.Term
		for _, p := range tr.passes {
			if calls = append(calls, term.List(p.head...)); p.call != nil {
				calls = append(calls, term.List(p.call...))
			}
		}
		if tr.roles == nil || len(tr.steps()) == 0 {
			return nil
		}
		fresh := draft.Vars(tr.span)
		var records []term.Term
		for i := range tr.args {
			records = append(records, record(mapTerms(calls, func(c term.Term) term.Term {
				args, _ := term.Items(c)
				return args[i]
			}), &fresh))
		}
		if !slices.ContainsFunc(records, func(r term.Term) bool { return !terms.IsVar(r) }) {
			return nil
		}
		pattern, fields := term.List(records...), terms.Variables(records...)
		flat := atom(t.Fresh("unwrapped", len(fields)), fields...)
		instance := func(args []term.Term) term.Term {
			s := make(term.Subst, term.Span(pattern))
			s.Match(pattern, term.List(args...))
			return s.Apply(flat)
		}
		var clauses []transform.Clause
		for _, p := range tr.passes {
			atoms := append(all(instance(p.head)), p.conditions...)
			if p.call != nil {
				atoms = append(atoms, instance(p.call))
			}
			atoms, _ = term.Renumber(atoms...)
			clauses = append(clauses, transform.Clause{Head: atoms[0], Body: atoms[1:]})
		}
		t.Adopt(clauses...)
		return t.induct("unwrapped", all(tr.atom), draft.One(equal(term.List(tr.args...), pattern), flat))
	})
}

// record returns the constructors, other than those of lists, that some terms all have, with a new variable for each field.
func record(ts []term.Term, fresh *draft.Vars) term.Term {
	first, ok := ts[0].(*term.Compound)
	if !ok || first.Name() == term.Cons || slices.ContainsFunc(ts, func(t term.Term) bool { return terms.Functor(t) != terms.Functor(first) }) {
		return fresh.New()
	}
	fields := make([]term.Term, first.Arity())
	for i := range fields {
		fields[i] = record(mapTerms(ts, func(t term.Term) term.Term { return term.Args(t)[i] }), fresh)
	}
	return term.New(first.Name(), fields...)
}
