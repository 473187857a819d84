package transform

import "github.com/pleat/pleat/engine/term"

// Define adds all the clauses of some predicates that nothing has mentioned yet.
// They may be recursive, but may negate only earlier predicates. Each has a weight.
func (k *Kernel) Define(clauses []Clause, weights []int64) (err error) {
	defer step("define", &err)
	if len(weights) != len(clauses) {
		refuse("there are %d weights for %d clauses", len(weights), len(clauses))
	}
	fresh := map[term.Functor]bool{}
	for i, c := range clauses {
		p := functor(c.Head)
		if k.Known(p) || Given(c.Head) {
			refuse("%s is not fresh: it has been mentioned before", indicator(p))
		}
		checkWeight(weights[i])
		fresh[p] = true
	}
	for _, c := range clauses {
		k.checkAtoms(c, func(p term.Functor) bool { return fresh[p] })
		for _, literal := range c.Body {
			if atom, negated := AtomOf(literal); negated && !k.Known(functor(atom)) {
				refuse("%s is negated, but was not known before", indicator(functor(atom)))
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
