package horn

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
)

// maxConstants bounds the result of [System.Constants].
const maxConstants = 10

// Constants returns 0, 1 and the first other numbers that a query and the rules beneath it mention.
func (s *System) Constants(query *Predicate) []linear.Number {
	found := []linear.Number{linear.Int(0), linear.Int(1)}
	var collect func(ts ...term.Term)
	collect = func(ts ...term.Term) {
		for _, t := range ts {
			if len(found) == maxConstants {
				return
			}
			if n, ok := linear.NumberOf(t); ok && !slices.ContainsFunc(found, n.Equal) {
				found = append(found, n)
			}
			collect(term.Args(t)...)
		}
	}
	var helpers []*program.Predicate
	var heads []term.Term
	for _, p := range query.Reachable() {
		for _, r := range p.Rules {
			collect(r.Literals...)
			heads = append(heads, r.Head.Term)
			for _, literal := range r.Literals {
				helpers = append(helpers, s.Program.Of(literal).Mentioned())
			}
		}
	}
	for _, helper := range program.Reachable(helpers...) {
		for _, c := range helper.Clauses {
			collect(terms.Atoms(c.Clause)...)
		}
	}
	collect(heads...)
	return found
}
