// Package trace has the verdicts that a proof or its trace can give, and the checks
// that turn a theorem of the kernel into one.
package trace

import (
	"fmt"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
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

// Judge returns what t shows of the named claim of root: [Proved], [Refuted], or
// [Missing] if t is nil or is about another claim or another source.
func Judge(root transform.Root, claim string, t *transform.Theorem) Verdict {
	switch {
	case !t.Decides(root, claim):
		return Missing
	case t.Holds():
		return Proved
	}
	return Refuted
}

// JudgeProgram returns nil if t is about the predicate p of root, and its clauses
// would mean in a Prolog file what they mean to the kernel. The error is a *[transform.Error].
func JudgeProgram(root transform.Root, p term.Functor, t *transform.Program) error {
	if !t.Defines(root, p) {
		return &transform.Error{Rule: "program", Condition: "the kernel has no theorem about " + syntax.Format(p.Indicator()) + " of this file"}
	}
	for _, c := range t.Clauses() {
		for _, atom := range append(c.Body, c.Head) {
			if q, _ := term.FunctorOf(atom); reserved(q) {
				return &transform.Error{Rule: "program", Condition: syntax.Format(q.Indicator()) + " has a meaning of its own in Prolog: define it under another name"}
			}
		}
	}
	return nil
}

// reserved reports whether Prolog gives p a meaning that the kernel does not know of.
func reserved(p term.Functor) bool {
	switch p {
	case term.Functor{Name: transform.False}, term.Functor{Name: "=", Arity: 2}:
		return false
	case term.Functor{Name: "=>", Arity: 2}, term.Functor{Name: "<=>", Arity: 2}, term.Functor{Name: "end_of_file"}:
		return true
	}
	return syntax.Protected(p) || p.Name == "term_expansion" || p.Name == "goal_expansion"
}

// A Rejection is a line of a trace that is no valid step.
type Rejection struct {
	Pos       syntax.Pos
	Rule      string // such as "fold"
	Condition string // the one that failed
}

func (r *Rejection) Error() string { return fmt.Sprintf("%s: %s: %s", r.Pos, r.Rule, r.Condition) }
