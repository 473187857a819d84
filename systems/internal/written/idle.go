package written

import (
	"fmt"
	"iter"

	"github.com/pleat/pleat/engine/syntax"
)

const maxIdle = 10 // clauses that are named

// Unfired words the warning for a clause of trans that never fired, followed by
// where that was seen. If trans is recursive, only its outermost calls were watched.
func Unfired(where string, recursive bool) string {
	if recursive {
		where += ", unless in a recursive call"
	}
	return "this clause of trans never fired" + where
}

// Idle gives a warning to the first few of some clauses that never fired.
func Idle(clauses []syntax.Pos, message string) iter.Seq2[syntax.Pos, string] {
	return func(yield func(syntax.Pos, string) bool) {
		for i, at := range clauses[:min(len(clauses), maxIdle)] {
			if i == maxIdle-1 && len(clauses) > maxIdle {
				message += fmt.Sprintf("; nor did %d later ones", len(clauses)-maxIdle)
			}
			if !yield(at, message) {
				return
			}
		}
	}
}
