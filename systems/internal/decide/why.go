package decide

import (
	"github.com/pleat/pleat/systems/internal/formula"
)

// A Step is a node of a justification: a formula has a value in a state, because of other steps.
type Step struct {
	State   state
	Formula *formula.Formula
	Value   bool
	Note    string
	Path    Run // that the reasons lie along, if there is one
	// Reasons may lead back to this step, where a greatest fixpoint justifies itself.
	Reasons []*Step
	Cut     bool // there are more reasons than are given
}

// The size of a justification is bounded, since it can have a step for each state and subformula.
const (
	maxReasons = 50 // unless they lie along a path, whose end matters most
	maxSteps   = 2000
)

// Why justifies the claim's value: in the initial state that the counterexample
// starts from, or in all of them. Steps nearer the top have priority.
func (c *Checker) Why(holds bool) (top []*Step, err error) {
	defer recoverHalt(&err)
	starts := c.initial(holds)
	if !holds {
		run, err := c.Counterexample()
		if err != nil {
			return nil, err
		}
		starts, c.blamed = run.States[:1], run.Instances
	}
	steps := map[fact]*Step{}
	var queue []fact
	stepFor := func(f fact) *Step {
		if steps[f] == nil {
			steps[f], queue = &Step{State: f.state, Formula: f.formula, Value: f.value}, append(queue, f)
		}
		return steps[f]
	}
	for _, s := range starts[:min(len(starts), maxReasons)] {
		top = append(top, stepFor(fact{goal{c.Formula, holds}, s}))
	}
	for ; len(queue) > 0; queue = queue[1:] {
		step, e := steps[queue[0]], c.explain(queue[0].goal, []state{queue[0].state})
		step.Note, step.Path = e.note, e.path
		for f := range e.facts {
			if step.Cut = len(step.Reasons) == maxReasons && e.path.States == nil || len(steps) >= maxSteps; step.Cut {
				break
			}
			step.Reasons = append(step.Reasons, stepFor(f))
		}
	}
	return top, nil
}
