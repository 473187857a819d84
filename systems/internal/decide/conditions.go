package decide

import (
	"context"
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/systems/internal/formula"
	"github.com/pleat/pleat/systems/internal/graph"
)

// Fairness is what a path must meet to count. The claims of a file share it.
type Fairness struct {
	Fair        []*formula.Formula // each about one state
	FairActions []formula.FairAction
	conditions  *conditions // in the graph that was last asked about
}

// Any reports whether there is a condition of either kind.
func (f *Fairness) Any() bool { return len(f.Fair)+len(f.FairActions) > 0 }

// A Condition is a directive on actions, with values for its named variables.
// It is enabled in a state with a transition whose action matches, and is taken by that transition.
type Condition struct {
	Directive int // its place among the FairActions
	Pattern   term.Term
	Strong    bool
}

// conditions numbers those that the actions of a graph give rise to.
type conditions struct {
	graph *graph.Graph
	*graph.Actions
	list    []Condition
	numbers map[string]uint32
	terms   []term.Term // of each action
	takenBy [][]uint32  // for each action, the conditions that it matches
}

// conditionsIn returns the conditions in the expanded part of a graph.
func (f *Fairness) conditionsIn(ctx context.Context, g *graph.Graph) (_ *conditions, err error) {
	if f.conditions == nil || f.conditions.graph != g {
		f.conditions = &conditions{graph: g, numbers: map[string]uint32{}}
	}
	cs := f.conditions
	if cs.Actions, err = g.FindActions(ctx); err != nil {
		return nil, err
	}
	for len(cs.terms) < cs.Len() && err == nil {
		if err = budget.Cause(ctx); err == nil {
			err = cs.matchNext(f.FairActions)
		}
	}
	return cs, err
}

// Forget lets go of the graph that was last asked about.
func (f *Fairness) Forget() { f.conditions = nil }

// matchNext finds the conditions of the first action that has not been looked at.
func (cs *conditions) matchNext(directives []formula.FairAction) error {
	action, err := cs.graph.ActionTerm(graph.Action(len(cs.terms)))
	if err != nil {
		return err
	}
	action, constrained := reopen(action)
	var taken []uint32
	for i, d := range directives {
		pattern, open, matches := d.Match(action)
		if !matches {
			continue
		}
		if open || constrained {
			style := syntax.Style{Quoted: true, Names: slices.Repeat([]string{"_"}, term.Span(action))}
			return &syntax.Error{Pos: d.Pos, Msg: fmt.Sprintf("the action %s is not ground, so %s cannot tell its conditions apart: trans must bind all of it", style.Format(action), d.Kind)}
		}
		key := string(term.AppendKey(nil, term.List(term.Int(i), pattern)))
		if _, known := cs.numbers[key]; !known {
			cs.numbers[key], cs.list = uint32(len(cs.list)), append(cs.list, Condition{i, pattern, d.Strong()})
		}
		taken = append(taken, cs.numbers[key])
	}
	cs.terms, cs.takenBy = append(cs.terms, action), append(cs.takenBy, taken)
	return nil
}

// Ground is the clause of '$ground'(Action, Copy), which lets a graph store an action that has variables.
const Ground = `'$ground'(A, '$open'(B, N)) :- copy_term(A, B, Constraints), length(Constraints, N),
	term_variables(B, Vs), '$number'(Vs, 0).
'$number'([], _).
'$number'(['$variable'(I)|Vs], I) :- J is I + 1, '$number'(Vs, J).
`

// reopen undoes [Ground], and reports whether the action had constraints.
func reopen(stored term.Term) (action term.Term, constrained bool) {
	open, ok := term.As(stored, "$open", 2)
	if !ok {
		return stored, false
	}
	var restore func(term.Term) term.Term
	restore = func(t term.Term) term.Term {
		compound, ok := t.(*term.Compound)
		if !ok {
			return t
		}
		args := slices.Clone(term.Args(t))
		if n, ok := args[0].(term.Int); ok && compound.Name() == "$variable" {
			return term.Var(n)
		}
		for i, a := range args {
			args[i] = restore(a)
		}
		return term.New(compound.Name(), args...)
	}
	return restore(open.Arg(0)), open.Arg(1) != term.Int(0)
}

// actionConditions returns the conditions on actions, which it finds the first time.
func (c *Checker) actionConditions() *conditions {
	if c.matched == nil {
		cs, err := c.conditionsIn(c.ctx, c.graph)
		if err != nil {
			panic(halt{err})
		}
		c.matched, c.tallies = cs, make([]tally, len(cs.list))
	}
	return c.matched
}

// enabledIn returns the conditions that are enabled in s, in order.
func (cs *conditions) enabledIn(s state) (enabled []uint32) {
	_, by := cs.From(s)
	for _, a := range by {
		enabled = append(enabled, cs.takenBy[a]...)
	}
	slices.Sort(enabled)
	return slices.Compact(enabled)
}

// Unmatched returns the directives that match no action in the graph.
func (c *Checker) Unmatched() (idle []formula.FairAction, err error) {
	defer recoverHalt(&err)
	matched := make([]bool, len(c.FairActions))
	for _, condition := range c.actionConditions().list {
		matched[condition.Directive] = true
	}
	for i, d := range c.FairActions {
		if !matched[i] {
			idle = append(idle, d)
		}
	}
	return idle, nil
}
