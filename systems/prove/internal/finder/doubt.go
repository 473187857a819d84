package finder

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/systems"
	"github.com/pleat/pleat/systems/internal/written"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// vacuous warns at the first clause of a claim's condition, or else at the claim.
// The format takes the names of the two.
func (p *Finder) vacuous(problem *statement.Problem, format string) systems.Warning {
	condition := problem.System.If
	if at, ok := p.theory.Origin(transform.ClauseID{Predicate: condition, Number: 1}); ok && !strings.HasPrefix(string(condition.Name), "$") {
		return systems.Warning{Pos: at, Message: fmt.Sprintf(format, syntax.Format(condition.Indicator()), problem.Name)}
	}
	return systems.Warning{Pos: p.claims[problem.Name].Pos, Message: fmt.Sprintf(format, "the condition of "+problem.Name, "it")}
}

func idleWarnings(problem *statement.Problem, origins []*syntax.Clause, d strategy.Doubts) (warnings []systems.Warning) {
	if len(d.Idle) == len(origins) {
		return []systems.Warning{{Pos: origins[0].Pos, Message: "none of the transitions can fire: no initial state of " + d.Sampled + " has a successor"}}
	}
	recursive := slices.ContainsFunc(problem.Clauses(), func(c transform.Clause) bool {
		return terms.Functor(c.Head) != problem.System.Reach &&
			slices.ContainsFunc(c.Body, func(atom term.Term) bool { return terms.Functor(atom) == problem.System.Trans })
	})
	// A reader of another language may make several clauses at one position.
	done := map[syntax.Pos]bool{}
	for i, c := range origins {
		_, isIdle := slices.BinarySearch(d.Idle, i)
		done[c.Pos] = done[c.Pos] || !isIdle
	}
	var idle []syntax.Pos
	for _, c := range origins {
		if !done[c.Pos] {
			idle, done[c.Pos] = append(idle, c.Pos), true
		}
	}
	for at, message := range written.Idle(idle, written.Unfired(" in "+d.Sampled, recursive)) {
		warnings = append(warnings, systems.Warning{Pos: at, Message: message})
	}
	return warnings
}
