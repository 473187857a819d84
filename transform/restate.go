package transform

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// Restate replaces the clause c by one that has a given literal added as body atom at,
// or, if added is nil, by one without that atom. The literal is the head of an instance
// of a lemma whose body is within the other body atoms, in which by counts. The bounds
// stay, and the lemma's basis joins the program's.
func (k *Kernel) Restate(c *Rule, at int, added term.Term, by Instance) (_ *Rule, err error) {
	defer step("restate", &err)
	longer := c.Body()
	if added != nil && at >= 0 && at <= len(longer) {
		longer = slices.Insert(longer, at, added)
	}
	k.checkCurrent(c)
	checkPositions(len(longer), at)
	checkSize(longer...)
	literal, body := longer[at], slices.Concat(longer[:at], longer[at+1:])
	s := make(term.Subst, by.Lemma.span)
	if !Given(literal) || !k.isLemma(by.Lemma) || !s.Match(by.Lemma.Head(), literal) {
		refuse("the literal is not a given one that a lemma has as its head")
	}
	by.Lemma.matchBody(s, facts{rest: body}, by.On)
	if added != nil {
		body = longer
	}
	k.basis = k.basis.join(by.Lemma.block.basis)
	r := k.newClause(Clause{c.Head(), body}, c.lo, c.hi)
	k.replace([]*Rule{c}, r)
	return r, nil
}
