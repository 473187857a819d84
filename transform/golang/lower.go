package golang

import (
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/lower"
)

// Lower returns the claim as clauses. Its contracts and its theories' theorems are assumptions
// there, which a verdict may rest on only if they have been proved.
func (c *Claim) Lower() *lower.Program {
	var contracts []*logic.Spec
	for _, contract := range c.Contracts {
		contracts = append(contracts, contract.Spec)
	}
	all := transform.Source{Refused: map[term.Functor]error{}}
	for _, theory := range c.Theories {
		all.Clauses = append(all.Clauses, theory.Clauses...)
		all.Assumptions = slices.Concat(all.Assumptions, theory.Assumptions, theory.Statements)
		maps.Copy(all.Refused, theory.Refused)
	}
	return lower.New(c.Goal, contracts, all)
}
