package transform

import "github.com/pleat/pleat/engine/term"

// Split replaces g by a goal that has a literal as its last fact, and one that has
// the negation. Neither is counted.
func (g *Goal) Split(literal term.Term) (holds, fails *Goal, err error) {
	defer step("split", &err)
	g.begin()
	g.kernel.checkAtoms(Clause{Head: literal}, g.kernel.Known)
	// One of the two may take over the spare room of g, to which nothing more is added.
	holds, fails = g.branch(), new(*g)
	holds.add(literal)
	fails.add(Negate(literal))
	g.replaceBy(holds, fails)
	return holds, fails, nil
}
