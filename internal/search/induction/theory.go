package induction

import (
	"context"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// querySteps bounds one question to the solver, in its own steps.
const querySteps = 10_000_000

// unpaced returns a meter for the solver, whose steps the scheduler is not told of.
func unpaced(ctx context.Context) *budget.Meter {
	return budget.NewMeter(budget.Paced(ctx, func(int) {}))
}

// A theory says what follows from the comparisons, guards and disequalities of one goal.
type theory struct {
	meter, inner *budget.Meter // the search's and the solver's
	solver       *solver.Solver
	assumed      []solver.Lit
	facts        []fact // one for each of those
	guards       map[term.Term]guard
	verdicts     map[string]verdict
	modelled     bool // the solver stands at a model of the facts
}

// A guard says that a variable is a number.
type guard struct {
	integral bool
	id       int // of the fact, or 0 for a let
}

// A verdict says whether a literal follows, and if so from which facts.
type verdict struct {
	follows bool
	facts   []int
}

// isConstraint reports whether a literal is for a theory.
func isConstraint(literal term.Term) bool {
	atom, _ := transform.AtomOf(literal)
	return transform.Given(atom) || isEquation(atom)
}

func (s *search) theoryOf(g *goal) *theory {
	t := &theory{meter: s.whole, inner: unpaced(s.ctx), guards: map[term.Term]guard{}, verdicts: map[string]verdict{}}
	t.solver = solver.New(t.inner, solver.Options{})
	for _, f := range g.facts {
		if isConstraint(f.atom) && !isEquation(f.atom) {
			t.assume(f)
		}
	}
	return t
}

// assume adds a fact. Those of lets have no id, and are in no support.
func (t *theory) assume(f fact) {
	t.modelled = false
	if v := guarded(f.atom); v != nil && terms.IsVar(v) {
		if !t.guards[v].integral {
			t.guards[v] = guard{terms.Functor(f.atom).Name == transform.Integer, f.id}
		}
		t.solver.Assert(f.atom)
	} else if holds, decided := transform.Evaluate(f.atom); !holds || !decided {
		t.assumed, t.facts = append(t.assumed, t.solver.Lit(f.atom)), append(t.facts, f)
	}
}

// numeric reports whether a term is a number, or a variable with a guard.
func (t *theory) numeric(value term.Term) bool {
	switch value.(type) {
	case term.Int, term.Big, term.Fraction:
		return true
	case term.Var:
		_, ok := t.guards[value]
		return ok
	}
	return false
}

// entails says whether a constraint, or false, follows from the facts.
func (t *theory) entails(literal term.Term) verdict {
	if holds, decided := transform.Evaluate(literal); decided {
		return verdict{follows: holds}
	}
	key := terms.Key(literal)
	v, ok := t.verdicts[key]
	if !ok {
		v = t.ask(literal)
		t.verdicts[key] = v
	}
	return v
}

func (t *theory) ask(literal term.Term) (v verdict) {
	start := t.inner.Steps()
	defer func() { t.meter.Spend(2 + (t.inner.Steps()-start)/stepTime) }()
	t.solver.Within(t.inner.Sub(querySteps))
	wanted := solver.False
	if literal != transform.False {
		wanted = t.solver.Lit(literal)
	}
	if t.modelled && !t.solver.Holds(wanted) {
		return v
	}
	result, err := t.solver.Check(append(slices.Clip(t.assumed), wanted.Not())...)
	t.modelled = err == nil && result == solver.Sat
	if err != nil || result != solver.Unsat {
		return v
	}
	used, core := []term.Term{literal}, t.solver.Core()
	for i, f := range t.facts {
		if slices.Contains(core, t.assumed[i]) {
			used, v.facts = append(used, f.atom), append(v.facts, f.id)
		}
	}
	for _, variable := range variablesOf(used...) {
		v.facts = append(v.facts, t.guards[variable].id)
	}
	v.follows = true
	return v
}
