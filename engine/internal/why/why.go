// Package why holds the steps of an explanation, which the machine builds and
// package engine publishes.
package why

import (
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A Step says why a goal holds or fails.
type Step struct {
	Kind Kind
	// Goal is nil for a step about a clause that was tried, and for Omitted.
	Goal term.Term
	// Constraints are those on the variables of Goal, whose numbering they share.
	Constraints []term.Term
	// Pos is that of the clause. It is zero for one that was asserted.
	Pos syntax.Pos
	// Steps are what this one rests on.
	Steps []*Step
}

// A Kind says what a step shows. Package engine describes each.
type Kind string

// The kinds of step.
const (
	Clause       Kind = "clause"
	Builtin      Kind = "builtin"
	Combined     Kind = "combined"
	Entailed     Kind = "entailed"
	Negation     Kind = "negation"
	Undefined    Kind = "undefined"
	Failed       Kind = "failed"
	Tried        Kind = "tried"
	Committed    Kind = "committed"
	False        Kind = "false"
	Contradicted Kind = "contradicted"
	Superseded   Kind = "superseded"
	Omitted      Kind = "omitted"
)
