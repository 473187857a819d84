package invariant

import (
	"fmt"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/statement"
)

// maxPredicates bounds a problem, since finding its recursions takes quadratic time and memory.
const maxPredicates = 3000

// tooLarge returns why p is not searched, or "".
func tooLarge(p *statement.Problem) string {
	predicates := map[term.Functor]bool{}
	for _, c := range p.Clauses() {
		f, _ := term.FunctorOf(c.Head)
		predicates[f] = true
	}
	if len(predicates) <= maxPredicates {
		return ""
	}
	return fmt.Sprintf("the property depends on %d predicates, and the search for an invariant has a limit of %d", len(predicates), maxPredicates)
}
