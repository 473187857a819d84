package systems

import (
	"context"
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/systems/internal/decide"
	"github.com/pleat/pleat/systems/internal/formula"
	"github.com/pleat/pleat/systems/internal/written"
)

func warning(at syntax.Pos, format string, args ...any) Warning {
	return Warning{Pos: at, Message: fmt.Sprintf(format, args...)}
}

// briefly words a limit without the clause and the tables that were in use.
func briefly(err error) error {
	if budget.IsLimit(err) {
		return &engine.LimitError{Cause: err}
	}
	return err
}

// warnings says why a claim may hold for an empty reason. A limit that is reached
// on the way takes nothing from the verdict.
func (x *exploration) warnings(ctx context.Context, c claim, checker *decide.Checker) (warnings []Warning) {
	add := func(w Warning) {
		if !slices.Contains(warnings, w) && !slices.Contains(c.doubts, w) {
			warnings = append(warnings, w)
		}
	}
	missed := x.missedStarts(c)
	if missed != nil {
		add(warning(c.Pos, "%s is true in no initial state, so the implication in %s says nothing; to claim it in every state, put ag or g around it",
			c.format(x.file.Ops, missed[0].Args[0].Term), c.Name))
	}
	if !x.graph.Complete() {
		return warnings
	}
	never := func(f *formula.Formula, effect string) {
		add(warning(c.Pos, "%s is true in no reachable state, so %s", c.format(x.file.Ops, f.Term), effect))
	}
	for f := range c.temporal.Formula.All {
		switch {
		case f.Op == formula.Implies && !slices.Contains(missed, f):
			for _, idle := range decide.NeverTrue(x.graph, f.Args[0]) {
				if idle == f.Args[0] {
					never(idle, "the implication in "+c.Name+" says nothing")
				} else {
					never(idle, "the implication in "+c.Name+" may say less than it seems to")
				}
			}
		case (f.Op == formula.Box || f.Op == formula.Dia) && !decide.Matched(x.graph, f.Index):
			add(x.text.NoAction(c.Claim, term.Args(f.Term)[0]))
		}
		for _, condition := range f.Conditions() {
			if condition.Op == formula.Atom && decide.FalseBelow(x.graph, condition, x.graph.Len()) {
				never(condition, c.Name+" may say less than it seems to")
			}
		}
	}
	if len(c.temporal.Fair) > 0 && c.temporal.Formula.Has(formula.Op.Fair) {
		warnings = append(warnings, x.unfairness(c, checker)...)
	}
	return append(x.systemWarnings(ctx), warnings...)
}

// unfairness warns of an initial state from which no path is fair.
func (x *exploration) unfairness(c claim, checker *decide.Checker) []Warning {
	start, unfair, err := checker.Unfair()
	var s term.Term
	if unfair {
		s, err = x.graph.Term(start)
	}
	switch at := x.file.Fair[0].Pos; {
	case err != nil:
		return []Warning{warning(at, "%s may hold only because no path is fair; the search for one was cut short: %v", c.Name, briefly(err))}
	case unfair:
		return []Warning{warning(at, "no path from the initial state %s is fair, so %s says nothing about it", x.show(s), c.Name)}
	}
	return nil
}

// missedStarts returns the instances of a claim, if each is an implication whose left side is false in every initial state.
func (x *exploration) missedStarts(c claim) (implications []*formula.Formula) {
	for f := range c.temporal.Formula.Instances {
		if f.Op == formula.LTL {
			f = f.Args[0]
		}
		if f.Op != formula.Implies || !decide.FalseBelow(x.graph, f.Args[0], x.graph.Initial()) {
			return nil
		}
		implications = append(implications, f)
	}
	return implications
}

// systemWarnings returns, once, the doubts about a system that has been explored in full.
func (x *exploration) systemWarnings(ctx context.Context) (warnings []Warning) {
	if x.warned {
		return nil
	}
	x.warned = true
	if x.graph.Len() == 1 && x.form == nil {
		warnings = append(warnings, warning(x.clausePos(0), "the system has only one state"))
	}
	if x.audit != nil && len(x.file.Symmetric) > 0 && x.audit.Misfit(ctx) {
		warnings = append(warnings, warning(x.file.Symmetric[0].Pos, "this form finds no process in any reachable state, so it saves nothing: compare it with an initial state"))
	}
	if words := x.file.Words; words != nil {
		var idle []int
		for k := range words.Transitions {
			if !x.graph.Fired(k) {
				idle = append(idle, k)
			}
		}
		return append(warnings, written.IdleTransitions(words, idle, "")...)
	}
	if !x.faithful {
		return warnings
	}
	var idle []syntax.Pos
	recursive := false
	for k, c := range x.clauses {
		if !x.graph.Fired(k) {
			idle = append(idle, c.Pos)
		}
		_, body := written.Split(c)
		recursive = recursive || written.Mentions(body, x.trans.Name)
	}
	for at, message := range written.Idle(idle, written.Unfired("", recursive)) {
		warnings = append(warnings, Warning{Pos: at, Message: message})
	}
	steps, err := x.idleSteps(ctx)
	if err != nil {
		return append(warnings, warning(x.clausePos(0), "some steps may never fire; the search for them was cut short: %v", briefly(err)))
	}
	return append(warnings, steps...)
}
