package tupling

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/internal/flow"
	"github.com/pleat/pleat/internal/search/invariant/internal/automaton"
)

// A ground accumulator is kept while it has this many symbols at most, so that a
// count can tell none, one and two from more.
const exactCount = 4

// generalise replaces each argument that grows with a's recursion by a fresh
// variable, and adds to b the types that the argument is known to have. The
// goal could never fold otherwise.
func (s *unfolding) generalise(a flow.Atom, b *branch) term.Term {
	if !slices.Contains(a.Pred.Grows, true) {
		return a.Term
	}
	args := term.Args(a.Term)
	for i, arg := range args {
		if _, compound := arg.(*term.Compound); !compound || !a.Pred.Grows[i] || term.Ground(arg) && term.Size(arg) <= exactCount {
			continue
		}
		args[i] = term.Var(b.span)
		b.span++
		for _, t := range s.Types {
			e := expansion{meter: s.meter, u: &s.u, known: b.tests, yield: func(missing []Literal) bool { return len(missing) > 0 }}
			if !e.expand(automaton.Test{State: t, Arg: arg}) {
				b.tests = append(b.tests, test{automaton.Test{State: t, Arg: args[i]}, derived})
			}
		}
	}
	return term.New(a.Pred.Name, args...)
}
