package transform

import (
	"iter"
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A resolvent is the result of unfolding with one clause.
type resolvent struct {
	Clause
	with *Rule
}

// unifying yields each clause of definition whose head, with span added to its
// variables, unifies with atom. With it comes its body under that unifier, which
// k.unifier holds until the next.
func (k *Kernel) unifying(atom term.Term, span int, definition []*Rule) iter.Seq2[*Rule, []term.Term] {
	return func(yield func(*Rule, []term.Term) bool) {
		u := &k.unifier
		defer u.Undo(0)
		for _, d := range definition {
			if !u.Unify(atom, term.Shift(d.clause.Head, span)) {
				continue
			}
			if !yield(d, each(d.clause.Body, func(t term.Term) term.Term { return u.Apply(term.Shift(t, span)) })) {
				return
			}
			u.Undo(0)
		}
	}
}

func checkUnfoldable(atom term.Term) {
	if Given(atom) {
		refuse("%s is given, and has no clauses to unfold it with", indicator(functor(atom)))
	}
}

// unfoldings returns the resolvents with the atom replaced, where it stood, by the
// new body. Unfolding a clause with itself can double its body, the number of
// clauses, and the numbers of its variables. So the results are bounded in all,
// and their variables are numbered afresh.
func (k *Kernel) unfoldings(c Clause, at int, definition []*Rule) (results []resolvent) {
	checkUnfoldable(c.Body[at])
	var size int64
	for d, body := range k.unifying(c.Body[at], c.span(), definition) {
		atoms := slices.Replace(each(c.atoms(), k.unifier.Apply), at+1, at+2, body...)
		for _, atom := range atoms {
			size += int64(term.Size(atom))
		}
		if size > maxSize {
			refuse("the unfolded clauses would grow beyond the limit of %d symbols", maxSize)
		}
		atoms, _ = term.Renumber(atoms...)
		results = append(results, resolvent{Clause{atoms[0], atoms[1:]}, d})
	}
	return results
}

// Unfold replaces the clause c by its resolvents at one body atom with every
// current clause whose head unifies, c included. Their bounds are the sums of
// their parents'. It returns them.
func (k *Kernel) Unfold(c *Rule, at int) (_ []*Rule, err error) {
	defer step("unfold", &err)
	k.checkCurrent(c)
	checkPositions(len(c.clause.Body), at)
	resolvents := k.unfoldings(c.clause, at, k.Clauses(functor(c.clause.Body[at])))
	bounds := each(resolvents, func(r resolvent) [2]int64 { return [2]int64{plus(c.lo, r.with.lo), plus(c.hi, r.with.hi)} })
	results := make([]*Rule, len(resolvents))
	for i, r := range resolvents {
		results[i] = k.newClause(r.Clause, bounds[i][0], bounds[i][1])
	}
	k.replace([]*Rule{c}, results...)
	return results, nil
}

// Unfold replaces g by one goal for every current clause whose head unifies with
// a fact. In each, that clause's body follows the facts of g. If the step is
// counted, the body also replaces the fact among the counted atoms, and lo grows
// by the clause's.
func (g *Goal) Unfold(fact int, counted bool) (_ []*Goal, err error) {
	defer step("unfold", &err)
	g.begin(fact)
	k, atom, rest := g.kernel, g.Fact(fact), g.counted
	checkUnfoldable(atom)
	if counted {
		i := g.indexIn(rest, atom)
		if i < 0 {
			refuse("atom %d is not counted", fact+1)
		}
		rest = slices.Delete(slices.Clone(rest), i, i+1)
	}
	var goals []*Goal
	var made int64
	for d, body := range k.unifying(atom, g.span, k.candidates(atom)) {
		next, changed, copied := g.instance(atom)
		next.add(body...)
		changed = append(changed, body...)
		checkSize(changed...)
		made += int64(copied + len(body))
		for _, fact := range changed {
			made += int64(term.Size(fact))
		}
		k.owed += copied + len(body)
		if made > maxCases {
			refuse("the goals would grow beyond the limit of %d symbols", maxCases)
		}
		next.counted, next.origin = slices.Clip(rest), d
		if counted {
			next.lo = plus(g.lo, d.lo)
			for j := g.Len(); j < next.Len(); j++ {
				next.counted = append(next.counted, j)
			}
		}
		goals = append(goals, next)
	}
	g.replaceBy(goals...)
	return goals, nil
}

// instance returns the head, facts and lo of g under the kernel's unifier, which
// binds no variable of g but those of atom. It also returns the atoms that
// changed, and how many facts it had to copy.
func (g *Goal) instance(atom term.Term) (next *Goal, changed []term.Term, copied int) {
	u := &g.kernel.unifier
	if u.Apply(atom) == atom {
		return g.branch(), nil, 0
	}
	apply := func(t term.Term) term.Term {
		after := u.Apply(t)
		if after != t {
			changed = append(changed, after)
		}
		return after
	}
	next = &Goal{kernel: g.kernel, head: apply(g.head), lo: g.lo}
	next.span, next.facts.rest = term.Span(next.head), make([]term.Term, 0, min(g.Len()+4, chunk))
	for i := range g.Len() {
		next.add(apply(g.Fact(i)))
	}
	return next, changed, g.Len()
}
