// Package trace has the verdicts that a proof or its trace can give, and the checks
// that turn a theorem of the kernel into one.
package trace

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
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

// A Claim is a statement of a root, with the provisos on which a verdict about it rests.
type Claim struct {
	root      transform.Root
	name      string
	provisos  []string
	refutable bool // a refutation shows by itself that nothing goes wrong in it
}

// ClaimOf returns the named claim of a theory. No theorem decides one that the theory refuses.
func ClaimOf(theory *statement.Theory, name string) Claim {
	c := Claim{root: theory.Root(), name: name}
	if problem, err := theory.Problem(name); err == nil {
		c.refutable = len(problem.Refutable) > 0
		for _, proviso := range problem.Provisos {
			c.provisos = append(c.provisos, proviso.Name)
		}
	}
	return c
}

// Name returns the name of the claim's own statement.
func (c Claim) Name() string { return c.name }

// Provisos returns the statements that must be proved as well, if t is to give a verdict.
// t may be nil.
func (c Claim) Provisos(t *transform.Theorem) []string {
	if t.Decides(c.root, c.name) && !t.Holds() && c.refutable {
		return nil
	}
	return slices.Clone(c.provisos)
}

// Judge returns what some theorems show of a claim, and the assumptions on which that rests.
// theorem gives the one that is offered for a statement, or nil. The verdict is [Proved]
// or [Refuted], or [Missing] unless they are about this claim and its provisos, in its source.
func Judge(c Claim, theorem func(statement string) *transform.Theorem) (verdict Verdict, basis []string) {
	t := theorem(c.name)
	if !t.Decides(c.root, c.name) {
		return Missing, nil
	}
	basis = t.Basis()
	for _, name := range c.Provisos(t) {
		proviso := theorem(name)
		if !proviso.Decides(c.root, name) || !proviso.Holds() {
			return Missing, nil
		}
		basis = append(basis, proviso.Basis()...)
	}
	slices.Sort(basis)
	if t.Holds() {
		return Proved, slices.Compact(basis)
	}
	return Refuted, slices.Compact(basis)
}

// JudgeProgram returns nil if t is about the predicate p of root, and its clauses
// would mean in a Prolog file what they mean to the kernel, at least to a ground call.
// Clauses with an opaque literal are left for package verbatim to judge.
// The error is a *[transform.Error].
func JudgeProgram(root transform.Root, p term.Functor, t *transform.Program) error {
	if !t.Defines(root, p) {
		return &transform.Error{Rule: "program", Condition: "the kernel has no theorem about " + syntax.Format(p.Indicator()) + " of this file"}
	}
	opaque := false
	for _, c := range t.Clauses() {
		for _, literal := range append(c.Body, c.Head) {
			atom, _ := transform.AtomOf(literal)
			q, _ := term.FunctorOf(atom)
			opaque = opaque || q == term.Functor{Name: transform.Opaque, Arity: 1}
			if reserved(q) && !transform.Given(atom) {
				return &transform.Error{Rule: "program", Condition: syntax.Format(q.Indicator()) + " has a meaning of its own in Prolog: define it under another name"}
			}
		}
	}
	if opaque {
		return nil
	}
	if _, err := statement.Write(p, t.Clauses(), statement.Use{}); err != nil {
		return &transform.Error{Rule: "program", Condition: err.Error()}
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
