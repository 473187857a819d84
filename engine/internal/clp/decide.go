package clp

import (
	"slices"

	"github.com/pleat/pleat/internal/linear"
)

// A Verdict says whether constraints have a solution. The lower ones say less.
type Verdict uint8

// The verdicts.
const (
	Undecided Verdict = iota // a search among unbounded integers was given up
	Waiting                  // no solution was found for an application to rationals
	Feasible
	Infeasible
)

// The limits on a search among infinitely many values. One among finitely many has none.
const (
	maxSteps   = 100_000_000 // beneath splits of unbounded intervals
	maxGuesses = 200         // at the values of rationals
	firstDepth = 4
	maxSplits  = 100 // for each call of branch and bound
	fewValues  = 64  // so few that trying them costs less than branch and bound
)

// Decide searches for a solution of the constraints that are connected to what has changed above
// a level. In each of choices, one sum at least must not be 0. Unless it finds a solution or
// that there is none, it also returns the variables of the constraints that are in doubt.
func (s *Store) Decide(level int, choices [][]linear.Expr) (verdict Verdict, doubtful []linear.Var) {
	if !s.hard && choices == nil {
		return Feasible, nil
	}
	var seeds []linear.Expr
	for x := range s.vars.ChangedAbove(level) {
		if v := s.vars.At(x); !v.defined && len(v.rows) > 0 {
			seeds = append(seeds, linear.Variable(linear.Var(x)))
		}
	}
	for i := range s.rows.ChangedAbove(level) {
		if r := s.rows.At(i); !r.gone {
			seeds = append(seeds, r.Result, r.A, r.B)
		}
	}
	verdict = Feasible
	for i, part := range s.components(slices.Concat(choices...), seeds) {
		d := decision{Store: s, guesses: maxGuesses, steps: maxSteps}
		for _, x := range part {
			d.seeds = append(d.seeds, linear.Variable(x))
		}
		if i > 0 {
			choices = nil
		}
		switch found := d.deepen(choices); found {
		case Infeasible:
			return Infeasible, nil
		case Undecided, Waiting:
			verdict, doubtful = min(verdict, found), append(doubtful, part...)
		}
	}
	return verdict, doubtful
}

// components returns the parameters that are connected to any of joined, and then
// those of each further component that a seed is in.
func (s *Store) components(joined, seeds []linear.Expr) [][]linear.Var {
	for i, e := range joined {
		joined[i] = s.Simplify(e)
	}
	first := s.visit.serial + 1
	parts := [][]linear.Var{s.connected(everyRow, joined...).vars}
	for _, e := range seeds {
		if !e.IsConstant() && s.visit.vars[e.Terms[0].Var].serial < first {
			parts = append(parts, s.connected(everyRow, e).vars)
		}
	}
	return parts
}

// A decision is the search of one component.
type decision struct {
	*Store
	seeds    []linear.Expr
	guesses  int // how many are left
	steps    int // likewise
	deadline int // the meter's count at which those run out, while they are being spent; otherwise 0
	maxDepth int // of splits of an unbounded interval
}

// deepen keeps one endless branch from starving the others.
func (d *decision) deepen(choices [][]linear.Expr) Verdict {
	for d.maxDepth = firstDepth; ; d.maxDepth *= 2 {
		if verdict := d.search(choices, 0); verdict != Undecided || d.steps <= 0 || d.err != nil {
			return verdict
		}
	}
}

func (d *decision) search(choices [][]linear.Expr, depth int) Verdict {
	if len(choices) > 0 {
		return d.either(len(choices[0]), func(j int) Verdict {
			return d.searchIf(d.Distinguish(choices[0][j]), choices[1:], depth)
		})
	}
	seeds := make([]linear.Expr, len(d.seeds))
	for j, e := range d.seeds {
		seeds[j] = d.Simplify(e)
	}
	part := d.connected(everyRow, seeds...)
	for _, i := range part.rows {
		if cases, ok := d.rows.At(i).cases(); ok {
			return d.either(len(cases), func(j int) Verdict {
				d.rows.Edit(i).gone = true
				return d.searchIf(d.Add(cases[j]...), nil, depth)
			})
		}
	}
	if x, ok := d.narrowest(part); ok {
		return d.split(part, x, depth)
	}
	for _, i := range part.rows {
		if r := d.rows.At(i); r.Function > nonZero {
			return d.guess(r.B.Terms[0].Var, depth)
		}
	}
	return Feasible
}

func (d *decision) searchIf(added bool, choices [][]linear.Expr, depth int) Verdict {
	switch {
	case d.err != nil:
		return Undecided
	case !added:
		return Infeasible
	}
	return d.search(choices, depth)
}

// either tries n branches in turn, each at a level of its own.
func (d *decision) either(n int, branch func(j int) Verdict) Verdict {
	verdict, level := Infeasible, d.Level()
	for j := 0; j < n && d.err == nil; j++ {
		d.Push()
		found := branch(j)
		d.Undo(level)
		if found == Feasible {
			return Feasible
		}
		verdict = min(verdict, found)
	}
	return verdict
}

// narrowest returns the integer with the fewest values, of those that some row still constrains.
func (d *decision) narrowest(part component) (best linear.Var, found bool) {
	var least limit
	for _, x := range part.vars {
		v := d.at(x)
		if !v.integer || !slices.ContainsFunc(v.rows, func(i int) bool { return d.rows.At(i).mentions(x) }) {
			continue
		}
		if v.isBounded() && (!least.set || v.size().Cmp(least.at) < 0) {
			best, least = x, closed(v.size())
		} else if !found {
			best = x
		}
		found = true
	}
	return best, found
}

func (r *row) mentions(x linear.Var) bool {
	return !r.gone && !(r.Result.Coefficient(x).IsZero() && r.A.Coefficient(x).IsZero() && r.B.Coefficient(x).IsZero())
}

// split tries a likely value of an integer, and then the values below and above some point.
func (d *decision) split(part component, x linear.Var, depth int) Verdict {
	v := *d.at(x)
	value := v.witness.Floor()
	if !v.isBounded() && d.deadline == 0 {
		d.deadline = d.Meter.Steps() + max(d.steps, 1)
		defer func() { d.steps, d.deadline = d.deadline-d.Meter.Steps(), 0 }()
	}
	if d.deadline != 0 && d.Meter.Steps() > d.deadline || !v.isBounded() && depth >= d.maxDepth {
		return Undecided
	}
	if !v.isBounded() || v.size().Cmp(linear.Int(fewValues)) > 0 {
		d.load(part, d.inequalities(part), true)
		switch result, err := d.simplex.Solve(d.Meter, maxSplits); {
		case !d.proceeds(err):
			return Undecided
		case result == linear.Infeasible:
			return Infeasible
		case result == linear.Feasible && d.hasOnlyInequalities(part):
			return Feasible
		}
		value = d.simplex.Value(d.visit.vars[x].index).Floor()
	}
	for slices.ContainsFunc(v.holes, value.Equal) {
		value = value.Add(one)
	}
	e, point, deeper := linear.Variable(x), linear.Constant(value), depth+1
	if v.isBounded() {
		point, deeper = linear.Constant(v.low.at.Add(v.high.at).Div(linear.Int(2))), depth
	}
	return d.either(3, func(j int) Verdict {
		if j == 0 {
			return d.searchIf(d.Add(zero(e.Plus(value.Neg()))), nil, depth)
		}
		half := linear.AtMost(e, point)
		if j == 1 {
			half = half.Not()
		}
		return d.searchIf(d.Distinguish(e.Plus(value.Neg())) && d.Add(half), nil, deeper)
	})
}

func (s *Store) hasOnlyInequalities(part component) bool {
	return !slices.ContainsFunc(part.rows, func(i int) bool { return !s.rows.At(i).isInequality() }) &&
		!slices.ContainsFunc(part.vars, func(x linear.Var) bool { return len(s.at(x).holes) > 0 })
}

// guess tries a few values of a rational that an application is waiting for. That can refute nothing.
func (d *decision) guess(x linear.Var, depth int) Verdict {
	witness := d.witnessOf(x)
	values := []linear.Number{witness, witness.Add(one), witness.Sub(one), witness.Add(linear.Ratio(1, 1024))}
	found := d.either(len(values), func(j int) Verdict {
		d.guesses--
		if d.guesses < 0 {
			return Waiting
		}
		return d.searchIf(d.Add(zero(linear.Variable(x).Plus(values[j].Neg()))), nil, depth)
	})
	if found == Feasible {
		return Feasible
	}
	return Waiting
}
