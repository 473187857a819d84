package hoare

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/transform/golang/logic"
)

// A strain is how hard the queries at a step have been, at one effort.
type strain struct {
	effort   int
	failures int  // how many have run out of steps
	coarse   bool // one has ended only when it was asked coarsely
}

// check asks whether some formulas, of which the first denies the goal, can all be true at a step.
//
// A path may test bits that have nothing to do with the goal, and for which a model is hard to find. So a
// query that runs out of steps is asked again coarsely. If that ends, the later ones at the step are only
// asked so, until the effort is raised. A coarse refutation is a true one. A coarse model may be false.
func (c *Cut) check(m *budget.Meter, step int, formulas []*logic.Expr) (result solver.Result, core []*logic.Expr, err error) {
	effort := c.proof.Effort
	if c.strains[step] == nil || c.strains[step].effort != effort {
		c.strains[step] = &strain{effort: effort}
	}
	s, asked := c.strains[step], formulas
	ask := func() (exhausted bool) {
		steps := querySteps << (2 * effort)
		// An edge has many candidates, and can do without the hard ones.
		if step < len(c.Steps) && c.Steps[step].edge != nil {
			steps >>= min(s.failures, 7)
		}
		c.query.Effort = effort
		result, err = c.query.Check(m.Sub(steps), asked...)
		if !errors.Is(err, budget.ErrSteps) || m.Err() != nil {
			return false
		}
		s.failures++
		return true
	}
	if s.coarse || ask() {
		asked = c.coarsen(formulas)
		if (s.coarse || !slices.Equal(asked, formulas)) && !ask() {
			s.coarse = true
		}
	}
	if result != solver.Unsat {
		return result, nil, err
	}
	used := map[*logic.Expr]bool{}
	for _, f := range c.query.Core() {
		used[f] = true
	}
	for i, f := range asked {
		if used[f] {
			core = append(core, formulas[i])
		}
	}
	return result, core, nil
}

// coarsen puts a variable with the same range for each division and bitwise and, unless the goal or the cut's Pre has it.
func (c *Cut) coarsen(formulas []*logic.Expr) []*logic.Expr {
	p, seen, subst := c.proof, map[*logic.Expr]bool{}, logic.Subst{}
	mark(seen, formulas[0])
	mark(seen, c.pre.formulas(func(k *conjunct) bool { return k.state != dropped })...)
	var visit func(all []*logic.Expr)
	visit = func(all []*logic.Expr) {
		for _, e := range all {
			if seen[e] {
				continue
			}
			seen[e] = true
			if len(e.Free) > 0 || e.Op != logic.OpBitAnd && e.Op != logic.OpDiv && e.Op != logic.OpMod {
				visit(e.Args)
				continue
			}
			if p.standIns[e] == nil {
				p.standIns[e] = p.builder.Var("bits", logic.Between(fmt.Sprint(e.Range), e.Range.Lo, e.Range.Hi))
			}
			subst[e] = p.standIns[e]
		}
	}
	visit(formulas)
	return applyAll(subst, formulas)
}
