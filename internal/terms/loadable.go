package terms

import (
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// Loadable returns definite clauses in the form that the engine loads.
func Loadable(clauses []transform.Clause) []syntax.Clause {
	loadable := make([]syntax.Clause, len(clauses))
	for i, c := range clauses {
		t := c.Head
		if last := len(c.Body) - 1; last >= 0 {
			t = term.New(":-", t, term.Chain(",", c.Body[:last], c.Body[last]))
		}
		renamed, old := term.Renumber(t)
		loadable[i] = syntax.Clause{Term: renamed[0], Names: slices.Repeat([]string{"_"}, len(old))}
	}
	return loadable
}
