package engine

import (
	"context"
	"errors"

	"github.com/pleat/pleat/engine/internal/machine"
	"github.com/pleat/pleat/engine/internal/why"
	"github.com/pleat/pleat/engine/term"
)

// A Step says why a goal holds or fails. Its fields are Kind; Goal, a term; Pos,
// the position of a clause, which is zero for an asserted one; and Steps, on which
// it rests.
//
// Steps are shared, within an explanation and among those of one [Rows], and may
// nest very deeply. A proof never rests on itself, but the reasons for a failure can
// lead back, as with p :- p. Each goal's variables are its own. In a goal that failed, the atom
// ... stands for the far parts of a large argument.
type Step = why.Step

// A StepKind says what a [Step] shows.
type StepKind = why.Kind

// The kinds of step.
const (
	StepClause    = why.Clause    // Goal holds by the clause at Pos; Steps prove its body
	StepBuiltin   = why.Builtin   // Goal is built in, and holds; Steps prove what it mapped, folded or recovered with
	StepCombined  = why.Combined  // a mode-directed table made Goal of the answers in Steps
	StepEntailed  = why.Entailed  // Goal is an instance of the tabled answer with constraints in Steps
	StepNegation  = why.Negation  // Goal, a negation, holds; Steps are the calls that failed
	StepUndefined = why.Undefined // Goal is undefined; see [Rows.Residual]

	StepFailed       = why.Failed       // Goal fails; Steps are the clauses whose heads matched
	StepTried        = why.Tried        // the body of the clause at Pos failed at the calls in Steps; no Goal
	StepCommitted    = why.Committed    // the same, after a cut
	StepFalse        = why.False        // Goal is built in, and fails
	StepContradicted = why.Contradicted // Goal, a negation, fails; Steps prove what it denies
	StepSuperseded   = why.Superseded   // Goal fails, since its mode-directed table keeps another value
	StepOmitted      = why.Omitted      // more calls were made than are shown; no Goal
)

// Explain is [Engine.Query] for answers that [Rows.Why] and [Rows.Residual] can explain. It is
// many times slower, and evaluates again the tabled subgoals that it meets, unless [Options.Why]
// has kept their proofs. The rows hold their notes until they are closed, even after the last answer.
func (e *Engine) Explain(ctx context.Context, goal string, args ...any) (*Rows, error) {
	r := e.newRows(ctx)
	r.why = true
	return r.start(request{text: goal, args: args})
}

// Why returns the proof of the current answer, a step for each goal of the query.
// Once [Rows.Next] has found that there is no answer at all, it returns the calls
// that failed. It needs [Engine.Explain] or [Options.Why], and runs nothing again.
func (r *Rows) Why(ctx context.Context) (steps []*Step, err error) {
	err = r.inquire(ctx, func(m *machine.Machine) (err error) {
		steps, err = m.Explain(r.inquiry)
		return err
	})
	return steps, err
}

// Residual returns the clauses, as Head :- Body, that leave the current answer
// undefined: those of the undefined answers that it depends on, with the true
// literals left out. It passes over clauses that it returned for an earlier
// answer. It needs [Engine.Explain] or [Options.Why].
func (r *Rows) Residual(ctx context.Context) (clauses []term.Term, err error) {
	err = r.inquire(ctx, func(m *machine.Machine) (err error) {
		clauses, err = m.Residual(r.inquiry)
		return err
	})
	return clauses, err
}

func (r *Rows) inquire(ctx context.Context, f func(*machine.Machine) error) error {
	switch {
	case r.inquiry == nil:
		return errors.New("explanations need Engine.Explain or Options.Why")
	case r.err != nil:
		return r.err
	}
	return r.inspect(ctx, f)
}
