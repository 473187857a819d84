package decide

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/internal/formula"
)

// A Run is a path, or a lasso if its last state goes on to States[Loop].
type Run struct {
	States []state
	Loop   int
	// Patterns gives, for the index of a state, the action pattern that the step from it must match.
	Patterns map[int]int
	// With fair actions, Cycle has the action of each step of the loop, and Turns says why that is fair.
	Cycle []term.Term
	Turns []Turn
	// Instances has, for each forall at the top of the claim, the argument that the run breaks.
	Instances []*formula.Formula
}

// NoLoop is the Loop of a run that ends.
const NoLoop = -1

// Counterexample returns a run that shows why the claim fails, as far as one run
// can. It is only an initial state if the failure is about all paths from there.
func (c *Checker) Counterexample() (run Run, err error) {
	defer recoverHalt(&err)
	return c.refute(c.initial(false)), nil
}

// refute returns a counterexample from one of some states, in all of which the claim is surely false.
func (c *Checker) refute(starts []state) Run {
	if c.Formula.Op == formula.Forall {
		return c.refuteInstance(starts)
	}
	g := goal{c.Formula, false}
	for g.formula.Op == formula.Not {
		g = g.arg(0)
	}
	run := Run{Loop: NoLoop, Patterns: map[int]int{}}
	passed := map[fact]int{}
	for {
		e, moves := c.nextPath(g, starts, map[goal]bool{})
		if !moves {
			if run.States == nil {
				run.States = starts[:1]
			}
			return run
		}
		base := max(len(run.States)-1, 0)
		for i, pattern := range e.path.Patterns {
			run.Patterns[base+i] = pattern
		}
		run.States = append(run.States[:base], e.path.States...)
		if e.path.Loop != NoLoop {
			run.Loop, run.Cycle, run.Turns = base+e.path.Loop, e.path.Cycle, e.path.Turns
			return run
		}
		var end fact
		for end = range e.facts {
		}
		if i, ok := passed[end]; ok { // a fixpoint has come round
			run.States, run.Loop = run.States[:len(run.States)-1], i
			return run
		}
		passed[end], g, starts = len(run.States)-1, end.goal, []state{end.state}
	}
}

// nextPath looks through the evidence for g, without leaving the state, for a path.
func (c *Checker) nextPath(g goal, states []state, tried map[goal]bool) (evidence, bool) {
	if tried[g] {
		return evidence{}, false
	}
	tried[g] = true
	e := c.explain(g, states)
	if e.path.States != nil {
		return e, true
	}
	op := g.formula.Op
	if repeats := (op == formula.EX || op == formula.AX) && c.graph.Deadlock(states[0]); repeats || op <= formula.Implies || op == formula.Mu || op == formula.Nu || op == formula.Var {
		for f := range e.facts {
			if inner, ok := c.nextPath(f.goal, []state{f.state}, tried); ok {
				return inner, true
			}
		}
	}
	return evidence{}, false
}
