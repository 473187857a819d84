package eval

import (
	"iter"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A Fold is one step of a derivation: an instance of a clause, which gives its head
// once its premises are facts.
type Fold struct {
	Clause   *program.Clause
	Head     term.Term
	Premises []term.Term
}

// Derivation yields the solution at which s stands, each fold after those that give
// its premises. The atoms share their parts, and may be far too large to write out.
func (s *Solver) Derivation() iter.Seq[Fold] {
	return func(yield func(Fold) bool) {
		for _, r := range slices.Backward(s.log) {
			values := slices.Clone(r.values)
			instance := func(atom term.Term) term.Term { return s.Apply(s.Instance(values, atom)) }
			if !yield(Fold{r.clause, r.clause.Head, r.clause.Body}.Map(instance)) {
				return
			}
		}
	}
}

// Map returns f with each atom changed, the head first.
func (f Fold) Map(change func(term.Term) term.Term) Fold {
	changed := Fold{f.Clause, change(f.Head), make([]term.Term, len(f.Premises))}
	for i, premise := range f.Premises {
		changed.Premises[i] = change(premise)
	}
	return changed
}

// Record has the kernel make the head of f a fact of g, unless it is one, and returns
// its position. Each premise must be a fact already, of the form T = T, or a comparison
// or type test that is plainly true. [Certifier.Record] takes negated atoms too.
func (f Fold) Record(k *transform.Kernel, g *proof.Goal) (fact int, err error) {
	if fact = g.Find(f.Head); fact >= 0 {
		return fact, nil
	}
	on := make([]int, len(f.Premises))
	for i, premise := range f.Premises {
		on[i] = g.Find(premise)
		if on[i] < 0 && terms.Functor(premise) == terms.Equals {
			on[i], err = g.Fold(k.Clause(terms.Equals, 0), nil, premise)
		} else if on[i] < 0 && transform.Given(premise) {
			on[i], err = g.Evaluate(premise)
		}
		if err != nil {
			return 0, err
		}
	}
	if claim := f.Clause.Claim; claim != nil {
		return g.Fold(claim.Rule(), on, f.Head)
	}
	return g.Fold(k.Clause(terms.Functor(f.Head), f.Clause.Number), on, f.Head)
}
