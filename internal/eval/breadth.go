package eval

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// BreadthFirst says whether atom has an answer. It remembers every goal, so unlike a
// [Solver] it sees that a goal fails if it only ever comes round to itself. It takes
// a step of m for each clause that it tries, and for each symbol of a goal.
func BreadthFirst(m *budget.Meter, p *program.Program, atom term.Term) Truth {
	barren, seen := program.Barren(p.Of(atom)), map[string]bool{}
	var u term.Unifier
	for queue := [][]term.Term{{atom}}; len(queue) > 0; queue = queue[1:] {
		goal := queue[0]
		span := terms.Span(goal)
		if transform.Given(goal[0]) {
			return Undecided
		}
		for c := range p.Of(goal[0]).Resolve(m, &u, goal[0], span) {
			if barren.In(c.Body) >= 0 {
				continue
			}
			rest := slices.Clone(goal[1:]) // the body goes last, so that every atom has its turn
			for _, a := range c.Calls {
				rest = append(rest, term.Shift(a.Term, span))
			}
			if len(rest) == 0 {
				return True
			}
			resolvent := u.Apply(term.List(rest...))
			if m.Spend(term.Size(resolvent)) != nil {
				break
			}
			atoms, _ := term.Items(resolvent)
			atoms, _ = term.Renumber(atoms...)
			if key := terms.Key(atoms...); !seen[key] {
				queue, seen[key] = append(queue, atoms), true
			}
		}
		if m.Err() != nil {
			return Undecided
		}
	}
	return False
}
