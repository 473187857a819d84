package transform

import (
	"cmp"
	"iter"
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A resolvent is the result of unfolding with one clause.
type resolvent struct {
	Clause
	with *Rule
}

// resolvents unifies body atom at of c with the head of every clause of
// definition, renamed apart. Each resolvent is all of c and then that clause's
// body, under the unifier. The atom itself stays.
func (k *Kernel) resolvents(c Clause, at int, definition []*Rule) iter.Seq[resolvent] {
	return func(yield func(resolvent) bool) {
		u, span := &k.unifier, c.span()
		for _, d := range definition {
			if !u.Unify(c.Body[at], term.Shift(d.clause.Head, span)) {
				continue
			}
			head, body := u.Apply(c.Head), make([]term.Term, 0, len(c.Body)+len(d.clause.Body))
			for _, atom := range c.Body {
				body = append(body, u.Apply(atom))
			}
			for _, atom := range d.clause.Body {
				body = append(body, u.Apply(term.Shift(atom, span)))
			}
			u.Undo(0)
			if !yield(resolvent{Clause{head, body}, d}) {
				return
			}
		}
	}
}

// unfoldings returns the resolvents with the atom replaced, where it stood, by the
// new body. Unfolding a clause with itself can double its body, the number of
// clauses, and the numbers of its variables. So the results are bounded in all,
// and their variables are numbered afresh.
func (k *Kernel) unfoldings(rule string, c Clause, at int, definition []*Rule) ([]resolvent, error) {
	var results []resolvent
	var size int64
	n := len(c.Body)
	for r := range k.resolvents(c, at, definition) {
		atoms := slices.Concat([]term.Term{r.Head}, r.Body[:at], r.Body[n:], r.Body[at+1:n])
		for _, atom := range atoms {
			size += int64(term.Size(atom))
		}
		if size > maxSize {
			return nil, refuse(rule, "the unfolded clauses would grow beyond the limit of %d symbols", maxSize)
		}
		atoms, _ = term.Renumber(atoms...)
		results = append(results, resolvent{Clause{atoms[0], atoms[1:]}, r.with})
	}
	return results, nil
}

// Unfold replaces the clause c by its resolvents at one body atom with every
// current clause whose head unifies, c included. Their bounds are the sums of
// their parents'. It returns them.
func (k *Kernel) Unfold(c *Rule, at int) ([]*Rule, error) {
	if err := cmp.Or(k.checkCurrent("unfold", c), checkPosition("unfold", at, len(c.clause.Body))); err != nil {
		return nil, err
	}
	resolvents, err := k.unfoldings("unfold", c.clause, at, k.Clauses(functor(c.clause.Body[at])))
	if err != nil {
		return nil, err
	}
	var t tally
	lo, hi := make([]int64, len(resolvents)), make([]int64, len(resolvents))
	for i, r := range resolvents {
		lo[i], hi[i] = t.add(c.lo, r.with.lo), t.add(c.hi, r.with.hi)
	}
	if err := t.check("unfold"); err != nil {
		return nil, err
	}
	results := make([]*Rule, len(resolvents))
	for i, r := range resolvents {
		results[i] = k.newClause(r.Clause, lo[i], hi[i])
	}
	k.replace([]*Rule{c}, results...)
	return results, nil
}

// Unfold replaces g by one goal for every current clause whose head unifies with
// a fact. In each, that clause's body follows the facts of g. If the step is
// counted, the body also replaces the fact among the counted atoms, and lo grows
// by the clause's.
func (g *Goal) Unfold(fact int, counted bool) ([]*Goal, error) {
	if err := cmp.Or(g.checkOpen("unfold"), checkPosition("unfold", fact, g.Len())); err != nil {
		return nil, err
	}
	k, atom, rest := g.kernel, g.Fact(fact), g.counted
	if counted {
		i := g.indexIn(rest, atom)
		if i < 0 {
			return nil, refuse("unfold", "atom %d is not counted", fact+1)
		}
		rest = slices.Delete(slices.Clone(rest), i, i+1)
	}
	var t tally
	var goals []*Goal
	var made int64
	for r := range k.resolvents(g.clause, fact, k.candidates(atom)) {
		if err := cmp.Or(checkSize("unfold", r.Head), checkSize("unfold", r.Body...)); err != nil {
			return nil, err
		}
		if r.Head != g.Head() {
			made += int64(term.Size(r.Head))
		}
		for i, fact := range r.Body {
			made++
			if i >= g.Len() || fact != g.Fact(i) {
				made += int64(term.Size(fact))
			}
		}
		if err := k.spend(len(r.Body)); err != nil {
			return nil, refuse("unfold", "%v", err)
		}
		if made > maxCases {
			return nil, refuse("unfold", "the goals would grow beyond the limit of %d symbols", maxCases)
		}
		next := &Goal{kernel: k, clause: r.Clause, counted: slices.Clip(rest), lo: g.lo, origin: r.with}
		if counted {
			next.lo = t.add(g.lo, r.with.lo)
			for j := g.Len(); j < next.Len(); j++ {
				next.counted = append(next.counted, j)
			}
		}
		goals = append(goals, next)
	}
	if err := t.check("unfold"); err != nil {
		return nil, err
	}
	delete(k.block.open, g)
	for _, next := range goals {
		k.block.open[next] = true
	}
	return goals, nil
}
