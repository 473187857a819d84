// Package trace has the verdicts that a proof or its trace can give.
package trace

import (
	"fmt"

	"github.com/pleat/pleat/engine/syntax"
)

// A Verdict is what a trace shows of a claim.
type Verdict string

// The verdicts.
const (
	Proved   Verdict = "proved"
	Refuted  Verdict = "refuted"
	Rejected Verdict = "rejected" // the trace decides the claim by a step that is refused
	Missing  Verdict = "missing"  // the trace does not decide the claim
)

// A Rejection is a line of a trace that is no valid step.
type Rejection struct {
	Pos       syntax.Pos
	Rule      string // such as "fold"
	Condition string // the one that failed
}

func (r *Rejection) Error() string { return fmt.Sprintf("%s: %s: %s", r.Pos, r.Rule, r.Condition) }
