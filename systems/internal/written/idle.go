package written

import (
	"fmt"
	"iter"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/statement"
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

// IdleTransitions warns of the first few of a model's transitions that never fired, by
// their numbers from 0. where says where that was seen.
func IdleTransitions(words *statement.Words, idle []int, where string) (warnings []statement.Warning) {
	for _, k := range idle[:min(len(idle), maxIdle)] {
		block := words.Transitions[k]
		warnings = append(warnings, statement.Warning{Pos: block.Pos, Message: "the transition " + block.Name + " never fired" + where})
	}
	if len(idle) > maxIdle {
		warnings[maxIdle-1].Message += fmt.Sprintf("; nor did %d later ones", len(idle)-maxIdle)
	}
	return warnings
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
