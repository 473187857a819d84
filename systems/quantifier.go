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
	"github.com/pleat/pleat/systems/internal/decide"
	"github.com/pleat/pleat/systems/internal/formula"
	"github.com/pleat/pleat/transform"
)

// A quantified claim has an instance for each answer of its ranges in some initial state. The state
// predicates of all the instances are known before the search starts, so one exploration serves them all.

// quantified is what a claim with forall or exists has beside its formula.
type quantified struct {
	template *formula.Formula
	empty    []Warning // about its ranges
}

const (
	maxInstances = 10_000    // of a claim
	maxRange     = 1_000_000 // answers in one state, repeats included
)

// instantiate finds the initial states, and gives each quantified claim its instances.
// If constraints leave an initial state open, the claims keep their templates.
func (m *model) instantiate(ctx context.Context, claims *claimSet) error {
	if !slices.ContainsFunc(claims.list, func(c claim) bool { return c.quantified != nil }) {
		return nil
	}
	if err := m.checkRanges(ctx, claims); err != nil {
		return err
	}
	defer m.engine.Allow(engine.Changes | engine.Chance) // for the clauses that are still to come
	var starts []term.Term
	seen := map[string]bool{}
	err := m.eachInitial(ctx, func(s term.Term) error {
		if key := string(term.AppendKey(nil, s)); !seen[key] {
			seen[key], starts = true, append(starts, s)
		}
		return nil
	})
	if _, open := errors.AsType[*openState](err); open {
		return nil
	}
	m.starts = starts
	for _, c := range claims.list {
		if c.quantified != nil && err == nil {
			err = m.instantiateClaim(ctx, claims, c)
		}
	}
	return err
}

// checkRanges reports a predicate that the initial states or a range calls, and that is not defined.
func (m *model) checkRanges(ctx context.Context, claims *claimSet) error {
	var calls []syntax.Clause
	for _, c := range claims.list {
		if c.quantified == nil {
			continue
		}
		for f := c.quantified.template; f.Op.Quantifier(); f = f.Args[0] {
			calls = append(calls, syntax.Clause{Term: term.New(":-", rangesName, m.inState(c.In(), f.Range(), term.Var(term.Span(f.Term)))), Pos: c.Pos})
		}
	}
	if err := m.engine.Load(ctx, calls); err != nil {
		return err
	}
	return m.engine.CheckCalls(rangesName, term.New(initialName, term.Var(0)))
}

// inState returns the goal that calls a claim's closure in a state.
func (m *model) inState(module term.Atom, closure, state term.Term) term.Term {
	if q, ok := term.As(closure, ":", 2); ok {
		return term.New(":", q.Arg(0), term.New("call", q.Arg(1), state))
	}
	f, _ := term.FunctorOf(closure)
	goal := term.New(f.Name, append(term.Args(closure), state)...)
	f.Arity++
	if home, _, found := m.file.Find(module, f); found && !slices.Contains(m.file.Ops.Path(syntax.Predicate{Module: module, Functor: f}), home) {
		return goal // it is private, and the engine finds it as for a query
	}
	return syntax.Qualified(module, goal)
}

// An expansion is the making of one claim's instances.
type expansion struct {
	*model
	claims    *claimSet
	claim     claim
	instances int
	reached   []int // for each initial state, how many quantifiers have had an answer there
}

func (m *model) instantiateClaim(ctx context.Context, claims *claimSet, c claim) error {
	e := &expansion{model: m, claims: claims, claim: c, reached: make([]int, len(m.starts))}
	all := make([]uint32, len(m.starts))
	for s := range all {
		all[s] = uint32(s)
	}
	f, err := e.expand(ctx, c.quantified.template, c.Term, all, 0)
	if err != nil {
		return err
	}
	temporal, err := decide.NewClaim(f, &claims.fairness)
	if err != nil {
		return faultAt(c.Pos, err)
	}
	*c.temporal, c.quantified.empty = *temporal, e.emptyRange()
	return nil
}

// expand returns the formula t, which is a template with values for the variables of the
// quantifiers around it. Those have such values in some of the initial states.
func (e *expansion) expand(ctx context.Context, template *formula.Formula, t term.Term, starts []uint32, depth int) (*formula.Formula, error) {
	if !template.Op.Quantifier() {
		part := e.claim.Claim
		part.Term = t
		return e.claims.read(part)
	}
	f := &formula.Formula{Op: template.Op, Term: t, Bound: template.Bound}
	cases, err := e.cases(ctx, f, starts)
	if err != nil {
		return nil, err
	}
	for _, c := range cases {
		body := term.Map(term.Args(t)[1], func(v term.Var) term.Term {
			if i := slices.Index(f.Bound, v); i >= 0 {
				return c.Bindings[i].Value
			}
			return v
		})
		instance, err := e.expand(ctx, template.Args[0], body, c.Starts, depth+1)
		if err != nil {
			return nil, err
		}
		for _, s := range c.Starts {
			e.reached[s] = max(e.reached[s], depth+1)
		}
		if len(c.Starts) == len(e.starts) {
			c.Starts = nil
		}
		instance.Case, f.Args = c, append(f.Args, instance)
	}
	return f, nil
}

// cases returns the distinct answers of a quantifier's range in some initial states.
func (e *expansion) cases(ctx context.Context, f *formula.Formula, starts []uint32) (cases []*formula.Case, _ error) {
	numbers := map[string]*formula.Case{}
	for _, s := range starts {
		answers, err := e.answers(ctx, f, e.starts[s])
		if err != nil {
			return nil, err
		}
		for _, values := range answers {
			key := string(term.AppendKey(nil, term.List(values...)))
			if numbers[key] == nil {
				if e.instances++; e.instances > maxInstances {
					return nil, faultAt(e.claim.Pos, fmt.Errorf("%s has more than %d instances", e.claim.Name, maxInstances))
				}
				numbers[key] = &formula.Case{Bindings: e.bindings(f, values)}
				cases = append(cases, numbers[key])
			}
			if c := numbers[key]; len(c.Starts) == 0 || c.Starts[len(c.Starts)-1] != s {
				c.Starts = append(c.Starts, s)
			}
		}
	}
	return cases, nil
}

func (e *expansion) bindings(f *formula.Formula, values []term.Term) (bindings []transform.Binding) {
	for i, v := range f.Bound {
		bindings = append(bindings, transform.Binding{Name: e.claim.format(e.file.Ops, v), Value: values[i]})
	}
	return bindings
}

// answers returns the values that a range gives its variables in a state.
func (e *expansion) answers(ctx context.Context, f *formula.Formula, state term.Term) (answers [][]term.Term, _ error) {
	fault := func(what string) error {
		return faultAt(e.claim.Pos, fmt.Errorf("%s %s\n  in the initial state %s", e.claim.format(e.file.Ops, f.Range()), what, e.show(state)))
	}
	goal, variables := term.Renumber(e.inState(e.claim.In(), f.Range(), state))
	for answer, err := range e.solve(ctx, goal[0]) {
		if budget.IsLimit(err) {
			return nil, err
		} else if effect, ok := errors.AsType[*engine.EffectError](err); ok {
			return nil, fault("must depend on the state alone, but " + effect.Error())
		} else if err != nil {
			return nil, fmt.Errorf("%w\n  for the range of %s, in the initial state %s", err, e.claim.Name, e.show(state))
		}
		values := make([]term.Term, len(f.Bound))
		for i, v := range f.Bound {
			if values[i] = answer[slices.Index(variables, v)]; !term.Ground(values[i]) {
				return nil, fault("has an answer in which " + e.claim.format(e.file.Ops, v) + " is not ground")
			}
		}
		if len(answer) > len(variables) {
			return nil, fault("has an answer that rests on " + e.show(answer[len(variables)]) + ", which may have no solution")
		}
		if answers = append(answers, values); len(answers) > maxRange {
			return nil, fault("has more than a million answers")
		}
	}
	return answers, nil
}

// emptyRange warns of a quantifier that has nothing to range over in some initial state.
// An inner one may well have no answer for some of the outer's, so that is let pass.
func (e *expansion) emptyRange() []Warning {
	depth := slices.Min(e.reached)
	f := e.claim.quantified.template
	for range depth {
		f = f.Args[0]
	}
	if !f.Op.Quantifier() {
		return nil
	}
	effect := "forall of " + e.claim.Name + " says nothing"
	if f.Op == formula.Exists {
		effect = "exists of " + e.claim.Name + " is false"
	}
	return []Warning{warning(e.claim.Pos, "%s has no answer in the initial state %s, so the %s there",
		e.claim.format(e.file.Ops, f.Range()), e.show(e.starts[slices.Index(e.reached, depth)]), effect)}
}

// rangeWarnings returns what was noticed as the claim was given its instances.
func (c claim) rangeWarnings() []Warning {
	if c.quantified == nil {
		return nil
	}
	return c.quantified.empty
}

// culprit returns the bindings of the first instance of an invariant that the end of a run breaks.
func (m *model) culprit(ctx context.Context, c claim, run Run) ([]transform.Binding, error) {
	if c.quantified == nil {
		return nil, nil
	}
	for instance, bindings := range c.temporal.Formula.Instances {
		wanted, _ := targetOf(instance)
		if value, err := m.valueIn(ctx, wanted.formula, run.States[len(run.States)-1]); err != nil || value == wanted.value {
			return bindings, err
		}
	}
	return nil, nil
}

// valueIn evaluates a formula about one state with the model's own clauses.
func (m *model) valueIn(ctx context.Context, f *formula.Formula, s term.Term) (bool, error) {
	switch f.Op {
	case formula.True, formula.False:
		return f.Op == formula.True, nil
	case formula.Atom:
		answers, err := m.collect(ctx, term.New(atomsName, s, term.Nil, term.Int(f.Index)), 1)
		return answers != nil, err
	case formula.Deadlock:
		answers, err := m.collect(ctx, term.New(stepName, s, term.Var(0), term.Var(1)), 1)
		return answers == nil, err
	}
	first, err := m.valueIn(ctx, f.Args[0], s)
	if first = first != f.Negates(0); err != nil || f.Op == formula.Not || first == f.Op.Existential() {
		return first, err
	}
	return m.valueIn(ctx, f.Args[1], s)
}
