package transform

import "github.com/pleat/pleat/engine/term"

// DropSubsumed removes the clause c, of which an instance of a different current
// clause d is a part: body atom i of the instance is body atom on[i] of c, each
// used once. Proofs that went through c now go through d, so d is replaced by a
// clause of the same number with the lesser lo of the two, which is returned.
func (k *Kernel) DropSubsumed(c, d *Rule, on []int) (_ *Rule, err error) {
	defer step("drop", &err)
	k.checkCurrent(c, d)
	s := make(term.Subst, d.span)
	if !s.Match(d.Head(), c.Head()) {
		refuse("the head of %s is no instance of the head of %s", c.ID(), d.ID())
	}
	d.matchBody(s, facts{rest: c.clause.Body}, on)
	if !distinct(on) {
		refuse("bodies are multisets, and an atom of %s is used twice", c.ID())
	}
	lowered := *d
	lowered.lo = min(d.lo, c.lo)
	k.replace([]*Rule{d, c}, &lowered)
	return &lowered, nil
}

// DropImpossible removes the clause c, whose body cannot be true: body atom i of
// an instance of the lemma false :- Body is body atom on[i] of c. The lemma's
// basis joins the program's.
func (k *Kernel) DropImpossible(c, lemma *Rule, on []int) (err error) {
	defer step("drop", &err)
	k.checkCurrent(c)
	if !k.isLemma(lemma) || lemma.Head() != False {
		refuse("the reason is not a lemma whose head is false")
	}
	lemma.matchBody(make(term.Subst, lemma.span), facts{rest: c.clause.Body}, on)
	k.basis = k.basis.join(lemma.block.basis)
	k.replace([]*Rule{c})
	return nil
}
