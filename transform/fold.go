package transform

import (
	"cmp"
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
func (k *Kernel) Fold(result Clause, at, version int, pairs []Pair) (*Rule, error) {
	if len(pairs) == 0 {
		return nil, refuse("fold", "there is no clause to fold")
	}
	folded := make([]*Rule, len(pairs))
	for i, p := range pairs {
		folded[i] = p.Folded
	}
	err := cmp.Or(k.checkCurrent("fold", folded...), checkPosition("fold", at, len(result.Body)),
		k.checkAtoms("fold", result, k.Known))
	if err != nil {
		return nil, err
	}
	if err := k.checkReversible(result, at, version, pairs); err != nil {
		return nil, err
	}
	var t tally
	var rest int64
	for i, atom := range result.Body {
		if i != at {
			rest = t.add(rest, k.minWeight(functor(atom)))
		}
	}
	lo, hi := int64(math.MaxInt64), int64(math.MinInt64)
	for _, p := range pairs {
		c, d := p.Folded, p.Using
		if bound := t.add(c.lo, rest); !t.overflow && d.hi >= bound {
			return nil, refuse("fold", "the measure condition hi(%s) < lo(%s) + Σ min(R) fails: %d < %d + %d is false",
				d.ID(), c.ID(), d.hi, c.lo, rest)
		}
		lo, hi = min(lo, t.sub(c.lo, d.hi)), max(hi, t.sub(c.hi, d.lo))
	}
	if err := t.check("fold"); err != nil {
		return nil, err
	}
	r := k.newClause(result, lo, hi)
	k.replace(folded, r)
	return r, nil
}

// checkReversible requires the unfoldings of result to pair one to one with the
// folded clauses.
func (k *Kernel) checkReversible(result Clause, at, version int, pairs []Pair) error {
	unfolded, err := k.unfoldings("fold", result, at, k.Definition(functor(result.Body[at]), version))
	if err != nil {
		return err
	}
	for _, r := range unfolded {
		i := slices.IndexFunc(pairs, func(p Pair) bool { return p.Using == r.with })
		if i < 0 {
			return refuse("fold", "%s unifies with the folded atom, but takes no part", r.with.ID())
		}
		if c := pairs[i].Folded; !variant(r.Clause, c.clause, pairs[i].Order) {
			return refuse("fold", "unfolding the result with %s does not give back %s", r.with.ID(), c.ID())
		}
	}
	if len(unfolded) != len(pairs) {
		return refuse("fold", "unfolding the result gives %d clauses, not %d", len(unfolded), len(pairs))
	}
	return nil
}

// variant reports whether a is b up to renaming, with the body of b permuted by order.
func variant(a, b Clause, order []int) bool {
	if len(order) != len(b.Body) || !distinct(order) {
		return false
	}
	permuted := []term.Term{b.Head}
	for _, i := range order {
		if i < 0 || i >= len(b.Body) {
			return false
		}
		permuted = append(permuted, b.Body[i])
	}
	x, _ := term.Renumber(a.atoms()...)
	y, _ := term.Renumber(permuted...)
	return slices.EqualFunc(x, y, term.Equal)
}

// Fold adds an instance of the head of d to the facts of g, and never to its
// counted atoms. Body atom i of that instance must be fact on[i]. head is the
// instance, or nil if the body determines it.
//
// d is a program clause of any version, a lemma, or a claim of the open block.
// A claim's counted atoms must be among those of g, as multisets, and with R the
// rest of them, 0 < lo + Σ min(R).
func (g *Goal) Fold(d *Rule, on []int, head term.Term) error {
	if err := g.checkOpen("fold"); err != nil {
		return err
	}
	k := g.kernel
	hypothesis := d.block == k.block
	if d.kernel != k || d.block != nil && !d.block.finished && !hypothesis {
		return refuse("fold", "the clause is not of this program, a lemma, or a claim of this block")
	}
	s := make(term.Subst, d.span)
	if err := d.matchBody("fold", s, g.facts, on); err != nil {
		return err
	}
	if head == nil {
		for v := range term.Vars(d.clause.Head) {
			if s[v] == nil {
				return refuse("fold", "the body does not determine the head")
			}
		}
		head = s.Apply(d.clause.Head)
	} else if !s.Match(d.clause.Head, head) {
		return refuse("fold", "the atom to be added is not the head of that instance")
	}
	if err := checkSize("fold", head); err != nil {
		return err
	}
	if hypothesis {
		if err := g.checkSmaller(d, on); err != nil {
			return err
		}
	} else if d.block != nil {
		k.block.basis = k.block.basis.join(d.block.basis)
	}
	g.add(head)
	return nil
}

// checkSmaller is the measure condition on an induction hypothesis.
func (g *Goal) checkSmaller(hypothesis *Rule, on []int) error {
	rest := slices.Clone(g.counted)
	for _, at := range hypothesis.counted {
		i := g.indexIn(rest, g.Fact(on[at]))
		if i < 0 {
			return refuse("fold", "the hypothesis counts atom %d more often than the goal does", on[at]+1)
		}
		rest = slices.Delete(rest, i, i+1)
	}
	var t tally
	var least int64
	for _, fact := range rest {
		least = t.add(least, g.kernel.minWeight(functor(g.Fact(fact))))
	}
	if gain := t.add(g.lo, least); !t.overflow && gain <= 0 {
		return refuse("fold", "the measure condition 0 < lo + Σ min(R) fails: 0 < %d + %d is false", g.lo, least)
	}
	return t.check("fold")
}
