package systems

import (
	"context"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/systems/internal/decide"
)

func (m *model) unsteady() error {
	return &syntax.Error{Pos: m.clausePos(0), Msg: "the answers of trans change from one call to the next: " +
		"it must not depend on the order in which a recursive tabled predicate gives its answers"}
}

// follow turns a run of the graph into one of the model. It takes each step
// again with the model's own trans, so a fault in the search cannot reach the user.
func (x *exploration) follow(ctx context.Context, found decide.Run) (Run, error) {
	states, err := x.statesOf(ctx, found.States)
	if err != nil {
		return Run{}, err
	}
	return x.retrace(ctx, states, found)
}

// retrace does that given the states, which take the place of those found.
func (x *exploration) retrace(ctx context.Context, states []term.Term, found decide.Run) (Run, error) {
	run := Run{States: states}
	if found.Loop != decide.NoLoop {
		run.Loop, run.Fairness = &found.Loop, fairActions(found)
	}
	for i, from := range run.States {
		next := i + 1
		if next == len(run.States) {
			if next = found.Loop; next == decide.NoLoop {
				break
			}
		}
		action, stuck, err := x.stepBetween(ctx, from, x.allowedAction(found, i), run.States[next])
		switch {
		case err != nil:
			return Run{}, err
		case stuck && next == i:
			return run, nil
		case action == nil:
			return Run{}, x.unsteady()
		case x.labelled():
			run.Actions = append(run.Actions, action)
		}
		if x.clauses != nil && len(run.Clauses) == i {
			switch k, err := x.clauseBetween(ctx, from, action, run.States[next]); {
			case err == nil:
				run.Clauses = append(run.Clauses, x.clausePos(k))
			case x.faithful || budget.IsLimit(err):
				return Run{}, err
			default: // the step's clause is not in the file
				run.Clauses = nil
			}
		}
	}
	return run, nil
}

// allowedAction returns a test for the action of step i.
func (x *exploration) allowedAction(found decide.Run, i int) func(action term.Term) bool {
	if found.Cycle != nil && i >= found.Loop {
		return func(action term.Term) bool {
			renamed, _ := term.Renumber(action)
			return term.Equal(renamed[0], found.Cycle[i-found.Loop])
		}
	}
	k, ok := found.Patterns[i]
	return func(action term.Term) bool {
		return !ok || k < 0 || new(term.Unifier).Unify(action, term.Shift(x.claims.Actions[k], term.Span(action)))
	}
}

// concrete asks a translated model for the states to show for a run that breaks its claim ag(not(Bad)).
func (m *model) concrete(ctx context.Context, c claim, run Run) ([]term.Term, error) {
	bad := term.Args(term.Args(c.Term)[0])[0]
	answer, err := m.only(ctx, term.New(m.file.Concrete, bad, term.List(run.States...), term.List(run.Actions...), term.Var(0)))
	if err != nil {
		return nil, err
	}
	states, _ := term.Items(answer[0])
	return states, nil
}

// stepBetween returns an allowed action that leads from one state
// to another, or nil; and whether nothing leads anywhere.
func (m *model) stepBetween(ctx context.Context, from term.Term, allowed func(action term.Term) bool, to term.Term) (action term.Term, stuck bool, err error) {
	stuck = true
	for answer, err := range m.solve(ctx, term.New(stepName, from, term.Var(0), term.Var(1))) {
		stuck = false
		if err != nil {
			return nil, false, err
		}
		if term.Equal(answer[1], to) && allowed(answer[0]) {
			if len(answer) > 2 { // the action has constraints, so any instance that meets them will do
				answer, err = m.only(ctx, term.New(",", term.New(stepName, from, term.Var(0), term.Var(1)),
					term.New(",", term.New("=", term.Var(1), to), term.New("ground_constraints", term.Var(0)))))
			}
			if err != nil {
				return nil, false, err
			}
			return answer[0], false, nil
		}
	}
	return nil, stuck, nil
}

// clauseBetween returns the number of the first clause of trans that makes a step.
func (m *model) clauseBetween(ctx context.Context, from, action, to term.Term) (int, error) {
	k, a, t := term.Var(0), term.Var(1), term.Var(2)
	goal := term.New(",", term.New(fireName, from, a, t, k), term.New("=", term.List(t, a), term.List(to, term.Shift(action, 3))))
	for answer, err := range m.solve(ctx, goal) {
		if err != nil {
			return 0, err
		}
		return int(answer[0].(term.Int)), nil
	}
	return 0, m.unsteady()
}
