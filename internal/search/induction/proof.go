package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A proofTree is a tree of the kernel's rules on claims: some folds, and then either
// the closing of the goal or the unfolding of one atom.
type proofTree struct {
	folds   []fold
	atom    term.Term // nil if the goal is closed
	counted bool
	cases   []branch
}

// A fold is an instance of a clause whose premises are facts.
type fold struct {
	clause   *clause
	head     term.Term
	premises []term.Term
}

// A branch is the proof for one clause. Its atoms, the unfolded one and the
// clause's body, show how the new variables correspond to the kernel's.
type branch struct {
	atoms []term.Term
	proof *proofTree
}

// after returns p with folds in front, or nil if p is nil.
func (p *proofTree) after(folds []fold) *proofTree {
	if p == nil {
		return nil
	}
	longer := *p
	longer.folds = slices.Concat(folds, p.folds)
	return &longer
}

// eachClause visits the clause of every fold.
func (p *proofTree) eachClause(visit func(*clause)) {
	for _, f := range p.folds {
		visit(f.clause)
	}
	for _, b := range p.cases {
		b.proof.eachClause(visit)
	}
}
