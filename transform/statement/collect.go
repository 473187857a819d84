package statement

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// singleProof lists the built-ins that succeed once at most. Prolog collects proofs, and
// the kernel knows only of answers, so no other goal may filter a collection.
var singleProof = []string{
	"true/0", "fail/0", "false/0", `\+/1`, "not/1", "forall/2", "once/1", "memberchk/2", "ord_memberchk/2",
	"=/2", `\=/2`, "==/2", `\==/2`, "dif/2", "@</2", "@>/2", "@=</2", "@>=/2", "integer/1", "rational/1",
	"is/2", "=:=/2", `=\=/2`, "</2", "=</2", ">/2", ">=/2", "#=/2", `#\=/2`, "#</2", "#=</2", "#>/2", "#>=/2",
}

// collect translates findall(Item, Goal, Result) or aggregate_all(count, Goal, Result),
// where Goal is (member(Pattern, List), Tests), as a call to this recursion:
//
//	h(Shared..., [], []).
//	h(Shared..., [Pattern|Xs], [Item|Ys]) :- Tests, h(Shared..., Xs, Ys).
//	h(Shared..., [X|Xs], Ys) :- \+ (X = Pattern, Tests), h(Shared..., Xs, Ys).
func (t *translator) collect(p term.Functor, item, goal, result term.Term, at site) ([]body, error) {
	counts := p.Name == "aggregate_all"
	goals := term.Flatten(",", goal)
	member, ok := term.As(goals[0], "member", 2)
	switch {
	case counts && item != term.Atom("count"):
		return t.refuse(at, "uses aggregate_all/3 for more than a count: use findall/3, and then sum_list/2, max_list/2 or sort/2"), nil
	case !ok:
		return t.refuse(at, "collects from a goal that does not start with member/2: put the candidates in a list, and write (member(X, List), Tests)"), nil
	case t.own(term.Functor{Name: "member", Arity: 2}, at) != nil:
		return t.refuse(at, "collects from the file's own member/2: remove it, or write the recursion out"), nil
	}
	for _, test := range goals[1:] {
		if q, _ := term.FunctorOf(test); t.own(q, at) != nil || !slices.Contains(singleProof, indicator(q)) {
			return t.refuse(at.cite(test), "collects from %s, which could succeed more than once for an element: put it in once/1", t.quote(test, at)), nil
		}
	}
	pattern, list := member.Arg(0), member.Arg(1)
	shared := t.shared(term.List(item, pattern, term.List(goals[1:]...)), at)
	inner := at.within(term.List(item, pattern, term.List(shared...)), term.Chain(",", goals[1:], term.Atom("true")))
	tests, err := t.conjunction(goals[1:], inner)
	if err != nil {
		return nil, err
	}
	var x, xs, ys, all term.Term = at.fresh(), at.fresh(), at.fresh(), at.fresh()
	matches := after(tests, literal("=", x, pattern))
	if isVar(pattern) && !slices.Contains(shared, pattern) {
		x, matches = pattern, tests
	}
	denial, err := t.deny(append(slices.Clone(shared), x), matches, at)
	if err != nil {
		return nil, err
	}

	var name, none, more, tally = "findall", term.Term(term.Nil), term.New(term.Cons, item, ys), body(nil)
	if counts {
		name, none, more = "count", term.Int(0), all
		tally = body{literal(transform.Integer, more), literal(transform.Integer, ys), literal(transform.SameValue, more, term.New("+", ys, term.Int(1))), flow(ys, more)}
	}
	h, d := t.helper(name+"("+at.owner+")", len(shared)+2)
	atom := func(list, result term.Term) term.Term {
		return term.New(h.Name, append(slices.Clone(shared), list, result)...)
	}
	rest := body{{role: calls, term: atom(xs, ys)}}
	d.extend(atom(term.Nil, none), nil)
	for _, b := range tests {
		d.extend(atom(term.New(term.Cons, pattern, xs), more), slices.Concat(b, rest, tally))
	}
	d.extend(atom(term.New(term.Cons, x, xs), ys), slices.Concat(denial.unchecked(), rest))
	return []body{{
		at.need(bindFirst, list, term.List(shared...)),
		at.risk(notAList, t.libraryAtom("improper", list), always),
		{role: probes, term: atom(list, all)}, // Prolog collects all before it looks at the result
		{role: holds, term: atom(list, result)},
	}}, t.admit(atom(list, result), tests, at)
}
