package show

import (
	"context"
	"io"
	"strings"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A treePrinter writes the explanations of a query's answers.
type treePrinter struct {
	out   io.Writer
	ops   *syntax.Ops
	steps walker[*engine.Step]
	line  []byte
}

func newTreePrinter(out io.Writer, ops *syntax.Ops) *treePrinter {
	return &treePrinter{out: out, ops: ops, steps: walker[*engine.Step]{
		reasons: func(s *engine.Step) []*engine.Step { return s.Steps },
		canLead: func(s *engine.Step) bool { return s.Goal != nil },
		ids:     map[*engine.Step]int{},
	}}
}

func (p *treePrinter) print(ctx context.Context, steps []*engine.Step) error {
	return p.steps.walk(ctx, p.out, steps, p.write)
}

func (p *treePrinter) write(s *engine.Step, at place[*engine.Step]) error {
	p.line = append(p.line[:0], strings.Repeat("  ", at.depth)...)
	if s.Goal != nil {
		p.line = append(p.appendGoal(p.line, s), "  "...)
	}
	p.line = append(append(append(append(p.line, "% "...), reason(s)...), at.elsewhere...), '\n')
	_, err := p.out.Write(p.line)
	return err
}

// goalsOf returns a step's goal, and then its constraints.
func goalsOf(s *engine.Step) []term.Term {
	goals := []term.Term{abridge(s.Goal)}
	for _, c := range s.Constraints {
		goals = append(goals, abridge(c))
	}
	return goals
}

func (p *treePrinter) appendGoal(line []byte, s *engine.Step) []byte {
	goals, names := nameVariables(goalsOf(s))
	for i, goal := range goals {
		if i > 0 {
			line = append(line, ", "...)
		}
		line = syntax.Style{Ops: p.ops, Quoted: true, Names: names}.Append(line, goal)
	}
	return line
}

func reason(s *engine.Step) string {
	clause := "an asserted clause"
	if s.Pos.Line != 0 {
		clause = s.Pos.String()
	}
	switch s.Kind {
	case engine.StepClause:
		return clause
	case engine.StepBuiltin:
		return "built in"
	case engine.StepCombined:
		return "combined by the table's modes"
	case engine.StepEntailed:
		return "an instance of a tabled answer"
	case engine.StepNegation:
		return "holds, as the goal fails"
	case engine.StepFailed:
		if len(s.Steps) == 0 {
			return "fails: no clause matches"
		}
		return "fails"
	case engine.StepTried:
		return "tried " + clause
	case engine.StepCommitted:
		return "tried " + clause + ", whose cut rules out the rest"
	case engine.StepFalse:
		return "fails: built in"
	case engine.StepContradicted:
		return "fails, as the goal holds"
	case engine.StepSuperseded:
		return "fails: the table keeps no such value"
	case engine.StepOmitted:
		return "more calls, not shown"
	}
	return string(s.Kind)
}

type jsonTree = flatTree[jsonStep]

type jsonStep struct {
	ID          int             `json:"id"`
	Kind        engine.StepKind `json:"kind"`
	Goal        string          `json:"goal,omitempty"`
	Constraints []string        `json:"constraints,omitempty"`
	Position
	Steps []int `json:"steps,omitempty"`
}

func (p *treePrinter) flatten(roots []*engine.Step) *jsonTree {
	return flatten(&p.steps, roots, func(s *engine.Step, id int, reasons []int) jsonStep {
		step := jsonStep{ID: id, Kind: s.Kind, Position: PositionOf(s.Pos), Steps: reasons}
		if s.Goal != nil {
			texts := Texts(goalsOf(s))
			step.Goal, step.Constraints = texts[0], texts[1:]
		}
		return step
	})
}
