package engine

import (
	"context"
	"io"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/outline"
)

// A StepWriter writes explanations as pleat query --why does: a step on each line, with those
// that it rests on indented below. It gives the reasons for a step only once, over all its calls.
type StepWriter struct {
	out    io.Writer
	ops    *syntax.Ops
	walker *outline.Walker[*Step]
	line   []byte
}

// NewStepWriter returns a writer that uses the operators of ops, or the default ones if that is nil.
func NewStepWriter(out io.Writer, ops *syntax.Ops) *StepWriter {
	reasons, hasGoal := func(s *Step) []*Step { return s.Steps }, func(s *Step) bool { return s.Goal != nil }
	return &StepWriter{out: out, ops: ops, walker: outline.NewWalker(reasons, hasGoal)}
}

// Write writes the steps that [Rows.Why] has returned.
func (w *StepWriter) Write(ctx context.Context, steps []*Step) error {
	err := w.walker.Walk(ctx, w.out, steps, w.writeLine)
	if err != nil && ctx.Err() != nil {
		return &LimitError{Cause: budget.Cause(ctx)}
	}
	return err
}

func (w *StepWriter) writeLine(s *Step, at outline.Place[*Step]) error {
	w.line = append(w.line[:0], strings.Repeat("  ", at.Depth)...)
	if s.Goal != nil {
		goals, names := outline.NameVariables(outline.Abridged(s.Goal, s.Constraints))
		for i, goal := range goals {
			if i > 0 {
				w.line = append(w.line, ", "...)
			}
			w.line = syntax.Style{Ops: w.ops, Quoted: true, Names: names}.Append(w.line, goal)
		}
		w.line = append(w.line, "  "...)
	}
	w.line = append(w.line, "% "+reason(s)+at.Elsewhere+"\n"...)
	_, err := w.out.Write(w.line)
	return err
}

func reason(s *Step) string {
	clause := "an asserted clause"
	if s.Pos.Line != 0 {
		clause = s.Pos.String()
	}
	switch s.Kind {
	case StepClause:
		return clause
	case StepBuiltin:
		return "built in"
	case StepCombined:
		return "combined by the table's modes"
	case StepEntailed:
		return "an instance of a tabled answer"
	case StepNegation:
		return "holds, as the goal fails"
	case StepFailed:
		if len(s.Steps) == 0 {
			return "fails: no clause matches"
		}
		return "fails"
	case StepTried:
		return "tried " + clause
	case StepCommitted:
		return "tried " + clause + ", whose cut rules out the rest"
	case StepFalse:
		return "fails: built in"
	case StepContradicted:
		return "fails, as the goal holds"
	case StepSuperseded:
		return "fails: the table keeps no such value"
	case StepOmitted:
		return "more calls, not shown"
	}
	return string(s.Kind)
}
