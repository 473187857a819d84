package transform

import "github.com/pleat/pleat/engine/term"

// Close ends a goal for a reason that depends on how many facts it is given. With none,
// the head or false is among the facts: identical, and not merely unifiable. One fact
// is false by [Evaluate]. Of two, one is the negation of the other.
func (g *Goal) Close(facts ...int) (err error) {
	defer step("close", &err)
	g.begin(facts...)
	switch len(facts) {
	case 0: // The last fact is the likeliest, and looking there first keeps long proofs linear.
		if (g.Len() == 0 || g.Fact(g.Len()-1) != False) && g.Find(g.head) < 0 && g.Find(False) < 0 {
			refuse("neither the head nor false is among the facts")
		}
	case 1:
		if truth, decided := Evaluate(g.Fact(facts[0])); truth || !decided {
			refuse("atom %d is not a comparison or a type test that is plainly false", facts[0]+1)
		}
	default:
		if !term.Equal(Negate(g.Fact(facts[0])), g.Fact(facts[1])) {
			refuse("atom %d is not the negation of atom %d", facts[1]+1, facts[0]+1)
		}
	}
	g.replaceBy()
	return nil
}
