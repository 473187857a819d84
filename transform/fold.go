package transform

import (
	"math"
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A Pair says that unfolding the result of a fold with one clause gives back
// one of the clauses that were folded.
type Pair struct {
	Folded *Rule // a current clause
	Using  *Rule // a clause of the definition
	Order  []int // for each body atom of that unfolding, its position in Folded
}

// Fold replaces current clauses Ci by result, A :- B, R, where B is body atom at.
// Unfolding B with the given version of its predicate must give back exactly the
// Ci, each from a clause Di such that hi(Di) < lo(Ci) + Σ min(R).
func (k *Kernel) Fold(result Clause, at, version int, pairs []Pair) (_ *Rule, err error) {
	defer step("fold", &err)
	if len(pairs) == 0 {
		refuse("there is no clause to fold")
	}
	folded := each(pairs, func(p Pair) *Rule { return p.Folded })
	k.checkCurrent(folded...)
	checkPositions(len(result.Body), at)
	k.checkAtoms(result, k.Known)
	k.checkReversible(result, at, version, pairs)
	var rest int64
	for i, atom := range result.Body {
		if i != at {
			rest = plus(rest, k.minWeight(functor(atom)))
		}
	}
	lo, hi := int64(math.MaxInt64), int64(math.MinInt64)
	for _, p := range pairs {
		c, d := p.Folded, p.Using
		if d.hi >= plus(c.lo, rest) {
			refuse("the measure condition hi(%s) < lo(%s) + Σ min(R) fails: %d < %d + %d is false",
				d.ID(), c.ID(), d.hi, c.lo, rest)
		}
		lo, hi = min(lo, minus(c.lo, d.hi)), max(hi, minus(c.hi, d.lo))
	}
	r := k.newClause(result, lo, hi)
	k.replace(folded, r)
	return r, nil
}

// checkReversible requires the unfoldings of result to pair one to one with the
// folded clauses.
func (k *Kernel) checkReversible(result Clause, at, version int, pairs []Pair) {
	unfolded := k.unfoldings(result, at, k.Definition(functor(result.Body[at]), version))
	for _, r := range unfolded {
		i := slices.IndexFunc(pairs, func(p Pair) bool { return p.Using == r.with })
		if i < 0 {
			refuse("%s unifies with the folded atom, but takes no part", r.with.ID())
		}
		if c := pairs[i].Folded; !variant(r.Clause, c.clause, pairs[i].Order) {
			refuse("unfolding the result with %s does not give back %s", r.with.ID(), c.ID())
		}
	}
	if len(unfolded) != len(pairs) {
		refuse("unfolding the result gives %d clauses, not %d", len(unfolded), len(pairs))
	}
}

// variant reports whether a is b up to renaming, with the body of b permuted by order.
func variant(a, b Clause, order []int) bool {
	if len(order) != len(b.Body) || !distinct(order) || slices.ContainsFunc(order, func(i int) bool { return i < 0 || i >= len(order) }) {
		return false
	}
	permuted := Clause{b.Head, each(order, func(i int) term.Term { return b.Body[i] })}
	x, _ := term.Renumber(a.atoms()...)
	y, _ := term.Renumber(permuted.atoms()...)
	return slices.EqualFunc(x, y, term.Equal)
}

// Fold adds an instance of the head of d to the facts of g, and never to its
// counted atoms. Body atom i of that instance must be fact on[i]. head is the
// instance, or nil if the body determines it.
//
// d is a program clause of any version, a lemma, or a claim of the open block.
// A claim's counted atoms must be among those of g, as multisets, and with R the
// rest of them, 0 < lo + Σ min(R).
func (g *Goal) Fold(d *Rule, on []int, head term.Term) (err error) {
	defer step("fold", &err)
	g.begin()
	k := g.kernel
	hypothesis := d.block == k.block
	if d.kernel != k || d.block != nil && !d.block.finished && !hypothesis {
		refuse("the clause is not of this program, a lemma, or a claim of this block")
	}
	s := make(term.Subst, d.span)
	d.matchBody(s, g.facts, on)
	if head == nil {
		for v := range term.Vars(d.clause.Head) {
			if s[v] == nil {
				refuse("the body does not determine the head")
			}
		}
		head = s.Apply(d.clause.Head)
	} else if !s.Match(d.clause.Head, head) {
		refuse("the atom to be added is not the head of that instance")
	}
	checkSize(head)
	if hypothesis {
		g.checkSmaller(d, on)
	} else if d.block != nil {
		k.block.basis = k.block.basis.join(d.block.basis)
	}
	g.add(head)
	return nil
}

// checkSmaller is the measure condition on an induction hypothesis.
func (g *Goal) checkSmaller(hypothesis *Rule, on []int) {
	rest := slices.Clone(g.counted)
	for _, at := range hypothesis.counted {
		i := g.indexIn(rest, g.Fact(on[at]))
		if i < 0 {
			refuse("the hypothesis counts atom %d more often than the goal does", on[at]+1)
		}
		rest = slices.Delete(rest, i, i+1)
	}
	var least int64
	for _, fact := range rest {
		least = plus(least, g.kernel.minWeight(functor(g.Fact(fact))))
	}
	if plus(g.lo, least) <= 0 {
		refuse("the measure condition 0 < lo + Σ min(R) fails: 0 < %d + %d is false", g.lo, least)
	}
}
