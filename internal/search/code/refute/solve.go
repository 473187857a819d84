package refute

import (
	"errors"
	"slices"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/code/input"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// A round asks the solver about the states of one shape, whose slices and lists have at most some size.
type round struct {
	size, depth int
	shared      bool // the shape may have nil and aliases
	domain      int  // of the tables, if something is required of all their values; see [input.Space.Template]
}

var rounds = [...]round{
	{1, 2, false, 2}, {3, 4, false, 0}, {2, 3, true, 3}, {2, 3, true, 0}, {5, 7, false, 0},
	{3, 4, true, 4}, {2, 3, true, 0}, {3, 4, true, 0}, {10, 12, false, 0}, {20, 40, false, 0},
}

// reshapings returns how many small shapes are tried after those rounds. A shape fixes which pointers are
// the same, and linked data can be shared in too many ways for a few.
func (s *Search) reshapings() int {
	const many = 60
	if slices.ContainsFunc(s.claim.Goal.Proc.In, func(v *logic.Expr) bool { return v.Sort.Elem == memory.Location }) {
		return many
	}
	return 0
}

func (s *Search) nextRound() round {
	if s.round < len(rounds) {
		return rounds[s.round]
	}
	return round{size: 2 + s.round%2, depth: 3 + s.round%2, shared: true}
}

// exhausted reports whether [Search.Unroll] has nothing more to try.
func (s *Search) exhausted() bool { return s.round == len(rounds)+s.reshapings() }

// Unroll asks the solver for failing runs, deeper and deeper, until it has one or the steps of m are spent.
func (s *Search) Unroll(m *budget.Meter) (*Failure, error) {
	return s.within(m, func() (*Failure, error) {
		for first := s.round; !s.exhausted(); s.round++ {
			f, err := s.unroll(s.nextRound())
			if errors.Is(err, budget.ErrSteps) && s.round == first { // it has had all the steps
				s.round++
			}
			if f != nil || err != nil {
				return f, err
			}
		}
		return nil, nil
	})
}

// A problem is the solver's view of the states of one shape that meet the precondition.
type problem struct {
	*unrolling
	query *smt.Query
	pre   []*logic.Expr
}

func (s *Search) newProblem(r round) *problem {
	goal := s.claim.Goal
	if !slices.ContainsFunc(goal.Pre, func(c logic.Conjunct) bool { return c.Site.Kind != logic.Requires }) {
		r.domain = 0
	}
	// Two points beyond the domain stand for all the others.
	template, points := s.space.Template(s.random, r.size, r.domain, r.shared), max(r.size+1, r.domain+2)
	p := &problem{unrolling: newUnrolling(s.machine.Meter, template, r.depth, points), query: s.context.Query()}
	subst := normal.Bind(goal.Proc.In, p.In)
	for _, c := range goal.Pre {
		p.pre = append(p.pre, p.expand(subst.Apply(c.Formula)))
	}
	p.query.Effort = 1
	return p
}

// model returns the recipe of a state in which a formula is true, or nil. If it can, it keeps to the shape's lengths and to the depth.
func (p *problem) model(formula *logic.Expr) (input.Recipe, error) {
	for wishes := []*logic.Expr{formula, p.Short, p.b.Or(p.inexact...).Not()}; ; {
		result, err := p.query.Check(p.meter, wishes...)
		if err != nil {
			return nil, err
		}
		if result != solver.Unsat {
			break
		}
		core := p.query.Core()
		i := slices.IndexFunc(wishes[1:], func(wish *logic.Expr) bool { return slices.Contains(core, wish) })
		if i < 0 {
			return nil, nil
		}
		wishes = slices.Delete(wishes, i+1, i+2)
	}
	recipe, n := p.Recipe(p.query.Value), 0
	for _, choice := range p.choices {
		if taken, _ := p.query.Holds(choice.when); taken {
			recipe.AddCall(n, choice.what, p.query.Value)
			n++
		}
	}
	return recipe, nil
}

// unroll plays one round. It asks the solver for a state in which some Check fails, and runs that.
func (s *Search) unroll(r round) (*Failure, error) {
	const attempts = 4
	p := s.newProblem(r)
	p.call(visit{s.claim.Goal.Proc, p.b.True, p.In}, false)
	for attempt := range attempts {
		// One run that leaves the subset is worth finding too, since it ends the search for a proof.
		p.failures = slices.DeleteFunc(p.failures, func(f guarded[*logic.Site]) bool {
			return s.refused[f.what] >= maxRefusals || f.what.Ends == logic.Outside && s.obstacle != nil
		})
		var cases []*logic.Expr
		for _, f := range p.failures {
			cases = append(cases, f.when)
		}
		fails := p.b.Or(cases...)
		question := p.b.And(append(p.pre, fails)...)
		if attempt == 0 && s.asked[question] || question == p.b.False {
			break
		}
		if attempt == 0 {
			defer func() { s.asked[question] = p.meter.Err() == nil }()
			p.query.Assume(append(p.pre, p.Sound)...)
		}
		recipe, err := p.model(fails)
		if recipe == nil {
			return nil, err
		}
		// The model may be wrong about a quantifier or a theory. Then the other Checks get their turn.
		i := slices.IndexFunc(p.failures, func(f guarded[*logic.Site]) bool { truth, _ := p.query.Holds(f.when); return truth })
		if f, err := s.tryNear(recipe); f != nil || err != nil || i < 0 {
			return f, err
		}
		site := p.failures[i].what
		p.failures = slices.DeleteFunc(p.failures, func(f guarded[*logic.Site]) bool { return f.what == site })
	}
	return nil, p.meter.Err()
}

// tryNear runs the state of a model, and then some mutants.
func (s *Search) tryNear(recipe input.Recipe) (*Failure, error) {
	const mutants = 60
	var best *trial
	var dice *input.Dice
	for range 1 + mutants {
		rt := runtime{calls: briefRun}
		t, err := s.try(recipe, dice, rt)
		if err != nil {
			return nil, err
		}
		if f, err := s.judge(t, rt, true); f != nil || err != nil {
			return f, err
		}
		if best == nil || t.met > best.met {
			best = t
		}
		dice = s.space.Dice(s.random, 3, true)
		recipe = best.Mutant(dice)
	}
	return nil, nil
}

// meet has the solver find a state that meets the precondition.
func (s *Search) meet(r round) (*Failure, error) {
	p := s.newProblem(r)
	p.query.Assume(append(p.pre, p.Sound)...)
	recipe, err := p.model(p.Long)
	if recipe == nil && err == nil {
		recipe, err = p.model(p.b.True)
	}
	if recipe == nil {
		return nil, err
	}
	return s.tryNear(recipe)
}
