package transform

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A block is a set of claims that are proved together.
//
// Why that is sound: take a false ground instance of a claim with the least
// m = Σα(counted atoms). Some open goal always has a ground instance with true
// facts, a false head and lo + Σα(counted atoms) ≤ m. A hypothesis used there has
// a measure below m, so it is true, and that goal never closes.
type block struct {
	claims   []*Rule
	open     map[*Goal]bool
	basis    basis
	finished bool
}

// Claim adds c to the open block, opening one if there is none, and returns it
// as a hypothesis with the goal that is to prove it. counted lists positions in
// its body.
func (k *Kernel) Claim(c Clause, counted []int) (_ *Rule, _ *Goal, err error) {
	defer step("claim", &err)
	k.checkAtoms(c, k.Known)
	if len(counted) > maxCounted {
		refuse("a claim may count %d atoms at most", maxCounted)
	}
	checkPositions(len(c.Body), counted...)
	if !distinct(counted) {
		refuse("an atom is counted twice")
	}
	if k.block == nil {
		k.block = &block{open: map[*Goal]bool{}, basis: k.basis}
	}
	claim := k.newRule(c, k.block)
	claim.counted = slices.Clone(counted)
	g := &Goal{kernel: k, head: c.Head, span: term.Span(c.Head), counted: claim.counted, origin: claim}
	g.add(c.Body...)
	k.block.claims = append(k.block.claims, claim)
	k.block.open[g] = true
	return claim, g, nil
}

// Finish turns the claims of the open block into lemmas, if every goal is closed.
func (k *Kernel) Finish() (err error) {
	defer step("qed", &err)
	if k.block == nil {
		refuse("no block is open")
	}
	if n := len(k.block.open); n > 0 {
		refuse("not every goal is closed: %d left", n)
	}
	k.block.finished = true
	k.lemmas = append(k.lemmas, k.block.claims...)
	k.block = nil
	return nil
}

// Abandon forgets the open block, if there is one.
func (k *Kernel) Abandon() { k.block = nil }
