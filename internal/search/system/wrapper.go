package system

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A wrapper stands between a claim and its loop, as in reach(T) :- init(S), path(S, T).
// It is unfolded into the claim, so that its goals count as the claim's own.

// maxWrappers bounds how many stand in a row.
const maxWrappers = 8

// wraps reports whether an atom is not recursive, and each of its clauses leads to a loop.
func (f *Finder) wraps(atom term.Term, depth int) bool {
	c := f.of(atom)
	return depth < maxWrappers && c.leads && !c.recursive &&
		!slices.ContainsFunc(f.kernel.Clauses(terms.Functor(atom)), func(r *transform.Rule) bool { return f.entry(r.Body()) < 0 })
}

// unwrap appends the cases of a query to queries, in the order of the kernel's unfolding.
func (f *Finder) unwrap(query link, queries []*link) []*link {
	if len(queries) > maxLinks || !f.wraps(query.call(), max(len(query.via)-1, 0)) {
		return append(queries, &query)
	}
	if query.via == nil {
		query.via = []link{query}
	}
	for _, r := range f.kernel.Clauses(terms.Functor(query.call())) {
		span := query.span()
		wrapper := (&link{Clause: r.Clause(), rule: r, at: f.entry(r.Body())}).apart(&span)
		var u term.Unifier
		if !u.Unify(query.call(), wrapper.Head) {
			continue
		}
		unfolded := link{at: query.at + wrapper.at, via: append([]link{wrapper}, query.via...)}
		unfolded.Head, unfolded.Body = query.Head, slices.Concat(query.Body[:query.at], wrapper.Body, query.Body[query.at+1:])
		queries = f.unwrap(unfolded.mapped(u.Apply), queries)
	}
	return queries
}

// rewrap closes the goal of an obligation with the lemmas for its cases, and returns
// those that are left. The body of the case so far is the facts on, with the call at at.
func (b *bridge) rewrap(g *proof.Goal, on []int, at, depth int, cases []*transform.Rule) []*transform.Rule {
	if !b.wraps(g.Fact(on[at]), depth) {
		b.fold(g, cases[0], on, g.Head())
		b.close(g)
		return cases[1:]
	}
	for _, c := range b.unfold(g, on[at], false) {
		body := c.Case().Body()
		unfolded := slices.Concat(on[:at], positions(c.Len()-len(body), c.Len()), on[at+1:])
		cases = b.rewrap(c, unfolded, at+b.entry(body), depth+1, cases)
	}
	return cases
}

func positions(from, to int) (all []int) {
	for i := from; i < to; i++ {
		all = append(all, i)
	}
	return all
}
