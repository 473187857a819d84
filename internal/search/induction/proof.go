package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
)

// A proofTree is a tree of the kernel's rules on claims: some lets and folds, and then the
// closing of the goal, the unfolding of one atom, or a split. A premise of a fold that is
// no fact, like a goal that is not plainly closed, is left to the solver.
type proofTree struct {
	lets     []let
	folds    []eval.Fold
	atom     term.Term // nil if the goal is closed, or goes on as its only case
	counted  bool
	split    bool // the cases are that atom, which is then any literal, holds and that it fails
	bySolver bool // the goal is closed by package solver
	cases    []branch
	support  support // kept only for goals with given literals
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
