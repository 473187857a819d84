package transform

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A Rule is a clause that steps can use: a program clause, an assumption, or a
// claim, which is an induction hypothesis while its block is open and a lemma
// once the block is finished.
type Rule struct {
	kernel  *Kernel
	clause  Clause
	span    int
	number  int    // of a program clause
	lo, hi  int64  // likewise
	block   *block // of a claim, a law or an assumption
	counted []int  // of a claim
}

func (k *Kernel) newRule(c Clause, b *block) *Rule {
	return &Rule{kernel: k, clause: c.clone(), span: c.span(), block: b}
}

// Head returns the rule's head.
func (r *Rule) Head() term.Term { return r.clause.Head }

// Body returns a copy of the rule's body.
func (r *Rule) Body() []term.Term { return slices.Clone(r.clause.Body) }

// Clause returns a copy of the rule's clause.
func (r *Rule) Clause() Clause { return r.clause.clone() }

// Span returns one more than the rule's highest variable.
func (r *Rule) Span() int { return r.span }

// ID returns the name of a program clause. Other rules have the number 0.
func (r *Rule) ID() ClauseID { return ClauseID{functor(r.clause.Head), r.number} }

// Bounds returns the measures of a program clause.
func (r *Rule) Bounds() (lo, hi int64) { return r.lo, r.hi }

// Counted returns the positions of a claim's counted atoms.
func (r *Rule) Counted() []int { return slices.Clone(r.counted) }

// Basis returns the sorted names of the assumptions on which a lemma rests.
func (r *Rule) Basis() []string {
	if r.block == nil {
		return nil
	}
	return slices.Clone(r.block.basis)
}

// matchBody extends s so that body atom i of r becomes atom on[i] of atoms.
func (r *Rule) matchBody(s term.Subst, atoms facts, on []int) {
	if len(on) != len(r.clause.Body) {
		refuse("the body has %d atoms, but %d are named for it", len(r.clause.Body), len(on))
	}
	checkPositions(atoms.len(), on...)
	for i, at := range on {
		if pattern := r.clause.Body[i]; !s.Match(pattern, atoms.at(at)) {
			refuse("body atom %d, of %s, does not match atom %d, of %s",
				i+1, indicator(functor(pattern)), at+1, indicator(functor(atoms.at(at))))
		}
	}
}

// isLemma reports whether r is a law, an assumption or a claim of a finished block of k.
func (k *Kernel) isLemma(r *Rule) bool { return r.kernel == k && r.block != nil && r.block.finished }

// A basis is a sorted set of names of assumptions. It is never changed in place.
type basis []string

func (b basis) join(other basis) basis {
	if len(other) == 0 {
		return b
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(b, other))))
}
