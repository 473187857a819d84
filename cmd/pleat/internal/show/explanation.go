package show

import (
	"io"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/outline"
)

// A treePrinter writes the explanations of a query's answers.
type treePrinter struct {
	out  io.Writer
	ops  *syntax.Ops
	text *engine.StepWriter
	json *outline.Walker[*engine.Step]
	line []byte
}

func newTreePrinter(out io.Writer, ops *syntax.Ops) *treePrinter {
	reasons := func(s *engine.Step) []*engine.Step { return s.Steps }
	return &treePrinter{out: out, ops: ops, text: engine.NewStepWriter(out, ops), json: outline.NewWalker(reasons, nil)}
}

type jsonTree = outline.Flat[jsonStep]

type jsonStep struct {
	ID          int             `json:"id"`
	Kind        engine.StepKind `json:"kind"`
	Goal        string          `json:"goal,omitempty"`
	Constraints []string        `json:"constraints,omitempty"`
	Position
	Steps []int `json:"steps,omitempty"`
}

func (p *treePrinter) flatten(roots []*engine.Step) *jsonTree {
	return outline.Flatten(p.json, roots, func(s *engine.Step, id int, reasons []int) jsonStep {
		step := jsonStep{ID: id, Kind: s.Kind, Position: PositionOf(s.Pos), Steps: reasons}
		if s.Goal != nil {
			texts := Texts(outline.Abridged(s.Goal, s.Constraints))
			step.Goal, step.Constraints = texts[0], texts[1:]
		}
		return step
	})
}
