package systems

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/systems/internal/formula"
)

// Where constraints leave a state open, as a clock's after a delay, there is no graph. What can be
// reached is then a tabled predicate, whose answers are zones: sets of states, compared by entailment.
//
// A zone's successors are those of its states only if the clauses treat a constrained variable as
// a value that is not yet known. The engine sees to that: it forbids [engine.Inspection].

// An openState is the fault of a state that constraints leave open.
type openState struct {
	pos                    syntax.Pos
	what, reason, sizeHint string
}

func (open *openState) Error() string { return open.Unwrap().Error() }

func (open *openState) Unwrap() error {
	return &syntax.Error{Pos: open.pos, Msg: open.what + "\n  " + open.reason + ": use `pleat prove`" + open.sizeHint}
}

// maxZones is how many zones may differ only in their numbers, before they are taken not to end.
const maxZones = 200

// maxStarts is the same for the answers of init.
const maxStarts = 500

const zoneClauses = `
:- table '$zone'/1, '$layer'/2.
'$zone'(S) :- '$initial'(S).
'$zone'(T) :- '$zone'(S), ( '$target'(S), throw('$reached') ; '$step'(S, _, T) ).
'$layer'(0, S) :- '$initial'(S).
'$layer'(N, T) :- N > 0, M is N - 1, '$layer'(M, S), '$step'(S, _, T).
'$within'(Depth, S) :- between(0, Depth, N), '$layer'(N, S), '$target'(S), throw('$reached').
'$last'(N, S) :- between(0, inf, N), '$layer'(N, S), '$target'(S), ground_constraints(S).
'$before'(N, T, S, A) :- '$layer'(N, S), '$step'(S, A, T0), T0 = T, ground_constraints(S-A).
`

// checkZones decides whether a claim's target can be reached, in a model whose states are not all ground.
func (x *exploration) checkZones(ctx context.Context, c claim, open *openState) (Result, error) {
	x.close()
	wanted, isInvariant := c.target()
	isOther := func(op formula.Op) bool { return op == formula.EU || op == formula.Deadlock }
	if wanted.formula == nil || c.temporal.Formula.Has(isOther) {
		open.reason = "over such states check decides only ag and ef of state predicates"
		return Result{}, open
	}
	m, err := x.loadZones(ctx, wanted)
	if m != nil {
		defer m.engine.Close()
	}
	if err != nil {
		return Result{}, err
	}
	starts, err := m.collect(ctx, term.New(initialName, term.Var(0)), maxStarts+1)
	if err != nil {
		return Result{}, open.because(err)
	} else if len(starts) > maxStarts {
		return Result{}, m.initialFault(fmt.Sprintf("there are more than %d initial states, and constraints leave states open: %s", maxStarts, endlessHint(m.size)))
	} else if !isInvariant && (len(starts) > 1 || !term.Ground(starts[0][0])) {
		open.reason = "over such states check decides ef only from one ground initial state"
		return Result{}, open
	}
	reachable := term.New("$zone", term.Var(0))
	if x.Depth != nil {
		reachable = term.New("$within", term.Int(*x.Depth), term.Var(0))
	}
	zones, err := m.collect(ctx, reachable, -1)
	r := Result{Zones: true}
	switch ball := ballOf(err); {
	case ball == term.Atom("$reached") && isInvariant:
		r.Verdict = Fails
		if r.Run, err = m.concreteRun(ctx); err == nil {
			r.Bindings, err = m.culprit(ctx, c, r.Run)
		}
	case ball == term.Atom("$reached"):
		r.Verdict, err = Holds, nil
	case isTooManyZones(ball):
		reason := fmt.Sprintf("the clause at %s leaves states open, and their zones do not seem to end: use `pleat prove`%s", open.pos, m.sizeHint())
		return Result{Verdict: Unknown, Reason: reason}, nil
	case x.Depth != nil:
		r = x.tooDeep()
	case isInvariant:
		r.Verdict, r.States = Holds, int64(len(zones))
	default:
		r.Verdict, r.States, r.Run = Fails, int64(len(zones)), Run{States: starts[0]}
	}
	if limit, ok := errors.AsType[*engine.LimitError](err); ok {
		return Result{Verdict: Unknown, Reason: fmt.Sprintf("%v, among states that have constraints; use `pleat prove`", &engine.LimitError{Cause: limit.Cause})}, nil
	} else if err != nil {
		return Result{}, open.because(err)
	}
	if x.Why {
		r.Warnings = append(r.Warnings, warning(c.Pos, "%s has no justification, since its states have constraints", c.Name))
	}
	return r, nil
}

// loadZones returns a model with the clauses for zones.
func (x *exploration) loadZones(ctx context.Context, wanted target) (*model, error) {
	m, err := describe(x.file, x.claims.text, x.Size)
	if err != nil {
		return nil, err
	}
	opts := x.Engine
	opts.Zones, opts.Warn = maxZones, nil
	if err := m.load(ctx, engine.New(opts), x.claims); err != nil {
		return m, err
	}
	state, unused := term.Var(0), 1
	added, err := ownClauses(zoneClauses)
	if err != nil {
		return m, err
	}
	target := term.New(":-", term.New("$target", state), m.goalFor(x.claims, wanted.formula, wanted.value, state, &unused))
	err = m.engine.Load(ctx, append(added, syntax.Clause{Term: target}))
	m.engine.Forbid(engine.Changes | engine.Chance | engine.Inspection)
	return m, err
}

// goalFor returns a goal that gives those of a zone's states in which a formula has a value.
// It takes new variables from unused on.
func (m *model) goalFor(claims *claimSet, f *formula.Formula, value bool, state term.Var, unused *int) term.Term {
	switch f.Op {
	case formula.True, formula.False:
		return term.Atom(fmt.Sprint(value == (f.Op == formula.True)))
	case formula.Not:
		return m.goalFor(claims, f.Args[0], !value, state, unused)
	case formula.Atom:
		call := m.inState(claims.atomModules[f.Index], term.Shift(claims.Atoms[f.Index], *unused), state)
		*unused += term.Span(claims.Atoms[f.Index])
		if !value {
			return term.New(`\+`, call)
		}
		return call
	}
	connective := term.Atom(";")
	if value == (f.Op == formula.And) {
		connective = ","
	}
	return term.New(connective, m.goalFor(claims, f.Args[0], value != f.Negates(0), state, unused), m.goalFor(claims, f.Args[1], value, state, unused))
}

// collect returns the first so many answers of a goal, or all for -1.
func (m *model) collect(ctx context.Context, goal term.Term, most int) (answers [][]term.Term, _ error) {
	for answer, err := range m.solve(ctx, goal) {
		if err != nil {
			return nil, err
		}
		if answers = append(answers, answer); len(answers) == most {
			break
		}
	}
	return answers, nil
}

func ballOf(err error) term.Term {
	if e, ok := errors.AsType[*engine.Exception](err); ok {
		return e.Ball
	}
	return nil
}

func isTooManyZones(ball term.Term) bool {
	e, ok := term.As(ball, "error", 2)
	return ok && term.Equal(e.Arg(0), term.New("resource_error", term.Atom("zones")))
}

// because adds to the fault why zones could not stand in for the state.
func (open *openState) because(err error) error {
	if budget.IsLimit(err) {
		return err
	}
	open.reason = "such states cannot be checked here (" + err.Error() + ")"
	if effect, ok := errors.AsType[*engine.EffectError](err); ok && effect.Pos.Line != 0 {
		open.reason = fmt.Sprintf("such states cannot be checked here, since the clause at %s %s", effect.Pos, effect.What)
	}
	return open
}

// concreteRun returns a shortest run to the target. It picks a state in the first layer of zones
// that meets the target, and then predecessors in the layers before. Each step is taken again on ground states.
func (m *model) concreteRun(ctx context.Context) (run Run, err error) {
	m.engine.Allow(engine.Inspection)
	last, err := m.only(ctx, term.New("$last", term.Var(0), term.Var(1)))
	if err != nil {
		return Run{}, err
	}
	state := last[1]
	if _, err := m.only(ctx, term.New("$target", state)); err != nil {
		return Run{}, err
	}
	for n := last[0].(term.Int) - 1; n >= 0; n-- {
		step, err := m.only(ctx, term.New("$before", n, state, term.Var(0), term.Var(1)))
		if err != nil {
			return Run{}, err
		}
		k, err := m.clauseBetween(ctx, step[0], step[1], state)
		if err != nil {
			return Run{}, err
		}
		run.States, state = append(run.States, state), step[0]
		if m.labelled() {
			run.Actions = append(run.Actions, step[1])
		}
		if m.faithful {
			run.Clauses = append(run.Clauses, m.clausePos(k))
		}
	}
	run.States = append(run.States, state)
	slices.Reverse(run.States)
	slices.Reverse(run.Actions)
	slices.Reverse(run.Clauses)
	_, err = m.only(ctx, term.New(",", term.New(initialName, term.Var(0)), term.New("=", term.Var(0), state)))
	return run, err
}

// only returns the first answer of a goal that a run depends on.
func (m *model) only(ctx context.Context, goal term.Term) ([]term.Term, error) {
	answers, err := m.collect(ctx, goal, 1)
	if err != nil {
		return nil, err
	} else if answers == nil {
		return nil, errors.New("a zone has a state that breaks the claim, but no run to it was found")
	}
	return answers[0], nil
}
