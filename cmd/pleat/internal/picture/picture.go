// Package picture draws the results of a run of check or prove, as a web page
// or as a Graphviz graph.
//
// It decides nothing. Users' text reaches a page only through html/template or
// the DOM's text nodes, and a graph only through quote. Whatever is left out to
// keep a picture small is said in the picture. No picture has a time in it, so
// the same results give the same file.
package picture

import (
	"slices"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/cmd/pleat/internal/reading"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/systems"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// A Report is all that a picture can show.
type Report struct {
	Title    string // the name of the file
	Scope    string // what was done with it
	File     *statement.File
	Sources  []syntax.Source
	Warnings []systems.Warning
	Claims   []Claim

	Theory  *statement.Theory // these two are nil without proofs
	Outline *proof.Outline
}

// A Claim is a verdict and its evidence.
type Claim struct {
	Name, Verdict, Reason string
	Status                exit.Status // that the verdict stands for
	Figures               []string
	Basis, Invariant      []string
	Bindings              []transform.Binding
	Run                   systems.Run
}

// Tone sorts the verdicts into good, bad and open.
func (c Claim) Tone() string {
	switch c.Status {
	case exit.Success:
		return "good"
	case exit.Falsified:
		return "bad"
	}
	return "open"
}

func (r *Report) model() *reading.Model { return reading.NewModel(r.File, r.Sources) }

// stuck reports whether a lasso ends in a state that has no successor.
func stuck(run systems.Run) bool {
	steps := max(len(run.Actions), len(run.Clauses))
	return run.Loop != nil && steps > 0 && steps < len(run.States)
}

// excerpt returns the positions of a run's states, or of a long run those at
// either end and the start of its loop.
func excerpt(run systems.Run, most int) (shown []int) {
	for i := range run.States {
		if i < most/2 || i >= len(run.States)-most/2 || run.Loop != nil && i == *run.Loop {
			shown = append(shown, i)
		}
	}
	return shown
}

// eachCase visits the goals of a proof, top down.
func eachCase(tree *proof.Case, visit func(*proof.Case)) {
	for todo := []*proof.Case{tree}; len(todo) > 0; {
		c := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		visit(c)
		for _, below := range slices.Backward(c.Cases) {
			todo = append(todo, below)
		}
		for _, s := range slices.Backward(c.Steps) {
			if s.Side != nil {
				todo = append(todo, s.Side)
			}
		}
	}
}
