package transform

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// Define adds all the clauses of some predicates that nothing has mentioned yet.
// They may be recursive, but may negate only earlier predicates. weights has one for each clause, or is nil to make all 1.
func (k *Kernel) Define(clauses []Clause, weights []int64) error {
	if weights == nil {
		weights = slices.Repeat([]int64{1}, len(clauses))
	}
	if len(weights) != len(clauses) {
		return refuse("define", "there are %d weights for %d clauses", len(weights), len(clauses))
	}
	fresh := map[term.Functor]bool{}
	for i, c := range clauses {
		p := functor(c.Head)
		if k.Known(p) || Given(c.Head) {
			return refuse("define", "%s is not fresh: it has been mentioned before", indicator(p))
		}
		if weights[i] < 0 {
			return refuse("define", "the weight %d is negative", weights[i])
		}
		fresh[p] = true
	}
	for _, c := range clauses {
		if err := k.checkAtoms("define", c, func(p term.Functor) bool { return fresh[p] }); err != nil {
			return err
		}
		for _, literal := range c.Body {
			if atom, negated := AtomOf(literal); negated && !k.Known(functor(atom)) {
				return refuse("define", "%s is negated, but was not known before", indicator(functor(atom)))
			}
		}
	}
	for p := range fresh {
		k.predicates[p] = newPredicate()
	}
	for i, c := range clauses {
		k.introduce(c, weights[i])
	}
	return nil
}
