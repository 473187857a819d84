package statement

import (
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform"
)

// Origin returns where the text of a clause of [Theory.Root] begins. The
// position is zero for a helper's clause, and ok is false for any other clause.
func (th *Theory) Origin(id transform.ClauseID) (at syntax.Pos, ok bool) {
	d := th.definitions[id.Predicate]
	if d == nil || id.Number < 1 || id.Number > len(d.clauses) {
		return at, false
	}
	if id.Number <= len(d.origins) {
		at = d.origins[id.Number-1]
	}
	return at, true
}
