package sample

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/internal/explore"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// pointTime bounds the nanoseconds for one point.
const pointTime = 5_000_000

// A picker takes points from zones. A guard changes its truth at a constant of the
// program or a number of the state, so it aims at those, at the zone's own boundary, and
// in between.
type picker struct {
	random    *rand.Rand
	constants []linear.Number
	simplex   linear.Simplex
	clock     *budget.Meter
}

func newPicker(random *rand.Rand, clauses []transform.Clause) *picker {
	p := &picker{random: random, constants: []linear.Number{linear.Int(0), linear.Int(1)}, clock: budget.NewMeter(context.Background())}
	for _, c := range clauses {
		for _, literal := range terms.Atoms(c) {
			p.constants = appendNumbers(p.constants, literal)
		}
	}
	slices.SortFunc(p.constants, linear.Number.Cmp)
	p.constants = slices.CompactFunc(p.constants, linear.Number.Equal)
	return p
}

func appendNumbers(numbers []linear.Number, t term.Term) []linear.Number {
	for c, ok := t.(*term.Compound); ok; c, ok = t.(*term.Compound) {
		for i := range c.Arity() - 1 {
			numbers = appendNumbers(numbers, c.Arg(i))
		}
		t = c.Arg(c.Arity() - 1)
	}
	if n, ok := linear.NumberOf(t); ok {
		numbers = append(numbers, n)
	}
	return numbers
}

// initial returns an initial state of a zone. In early rounds its numbers are near the
// least, since a small capacity is soon used up, and so shows what it is for.
func (p *picker) initial(system *explore.System, m explore.Move, round int) term.Term {
	return p.pick(system, m, func(r eval.Range) linear.Number {
		offset := linear.Int(int64(p.random.IntN(1 + min(round, 3) + max(round-8, 0)*3)))
		n := r.Simplest()
		if round == 0 || p.random.IntN(4) > 0 {
			return p.within(r, n.Add(offset), n.Sub(offset), n)
		}
		return p.aim(r, p.constants)
	})
}

// point returns a state that a move from a ground state leads to.
func (p *picker) point(system *explore.System, m explore.Move, from term.Term) term.Term {
	if term.Ground(m.State) {
		return m.State
	}
	targets := appendNumbers(slices.Clip(p.constants), from)
	return p.pick(system, m, func(r eval.Range) linear.Number { return p.aim(r, targets) })
}

// aim returns a member of r that is at or near its boundary or one of the targets.
func (p *picker) aim(r eval.Range, targets []linear.Number) linear.Number {
	// One clock that aimed at the value of another could double it at each step.
	near, reach := r.Simplest(), p.constants[len(p.constants)-1].Sub(p.constants[0]).Add(linear.Int(16))
	targets = slices.DeleteFunc(slices.Clone(targets), func(n linear.Number) bool {
		return !r.Contains(n) || n.Sub(near).Abs().Cmp(reach) > 0
	})
	for _, limit := range []linear.Extreme{r.Lo, r.Hi, r.Hi} {
		if limit.Bounded {
			targets = append(targets, limit.Value)
		}
	}
	if len(targets) == 0 {
		return near
	}
	target := targets[p.random.IntN(len(targets))]
	offset := linear.Ratio(int64(1+p.random.IntN(3)), 1<<p.random.IntN(3))
	if p.random.IntN(2) == 0 {
		offset = offset.Neg()
	}
	if p.random.IntN(2) == 0 && r.Contains(target) {
		return target
	}
	return p.within(r, target.Add(offset), target.Sub(offset), target)
}

// within returns the first candidate that is in r, or else its simplest member.
func (p *picker) within(r eval.Range, candidates ...linear.Number) linear.Number {
	if i := slices.IndexFunc(candidates, r.Contains); i >= 0 {
		return candidates[i]
	}
	return r.Simplest()
}

// pick fixes the variables of a zone in a random order. It returns nil if that leaves an integer no value.
func (p *picker) pick(system *explore.System, m explore.Move, choose func(eval.Range) linear.Number) term.Term {
	if term.Ground(m.State) {
		return m.State
	}
	start, meter := p.clock.Steps(), p.clock.Sub(pointTime)
	defer func() { system.Charge((p.clock.Steps() - start) / explore.WorkTime) }()
	m.Zone.Load(&p.simplex)
	values := make(term.Subst, len(m.Zone.Integers))
	for _, i := range p.random.Perm(len(values)) {
		x := linear.Var(i)
		r, err := eval.RangeOf(meter, &p.simplex, x)
		if err != nil || r.Empty() {
			return nil
		}
		n := choose(r)
		p.simplex.Assume(linear.Equal(linear.Variable(x), linear.Constant(n)), 0)
		values[i] = n.Term()
	}
	if feasible, _ := p.simplex.Check(meter); !feasible {
		return nil
	}
	return values.Apply(m.State)
}
