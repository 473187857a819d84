package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
)

// A proofTree is a tree of the kernel's rules on claims: some folds, and then either
// the closing of the goal or the unfolding of one atom.
type proofTree struct {
	folds   []eval.Fold
	atom    term.Term // nil if the goal is closed
	counted bool
	cases   []branch
}

// A branch is the proof for one clause. Its atoms, the unfolded one and the
// clause's body, show how the new variables correspond to the kernel's.
type branch struct {
	atoms []term.Term
	proof *proofTree
}

// after returns p with folds in front, or nil if p is nil.
func (p *proofTree) after(folds []eval.Fold) *proofTree {
	if p == nil {
		return nil
	}
	longer := *p
	longer.folds = slices.Concat(folds, p.folds)
	return &longer
}

// eachClaim visits the claim of every fold that uses one.
func (p *proofTree) eachClaim(visit func(*claim)) {
	for _, f := range p.folds {
		if c, ok := f.Clause.Claim.(*claim); ok {
			visit(c)
		}
	}
	for _, b := range p.cases {
		b.proof.eachClaim(visit)
	}
}
