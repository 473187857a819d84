package clp

import (
	"slices"

	"github.com/pleat/pleat/internal/linear"
)

// A Residue is what a store says of some variables. Those are numbered from 0, and any
// further ones are existential.
type Residue struct {
	Visible  int
	Integer  []bool // for each variable
	Linear   []linear.Constraint
	Distinct []linear.Expr // none is 0
	Waiting  []Application

	origin []linear.Var // what each variable is in the store
}

// Project returns exactly what the store says of some distinct variables, together with
// the constraints on those that are doubtful. It eliminates all the variables that it can.
func (s *Store) Project(visible, doubtful []linear.Var) *Residue {
	r := s.gather(everyRow, visible, doubtful)
	r.dropSatisfiable()
	r.solveHidden()
	r.dropRepeated()
	pinned := make([]bool, len(r.Integer))
	r.eachNonlinear(func(e *linear.Expr) {
		for _, t := range e.Terms {
			pinned[t.Var] = true
		}
	})
	s.eliminate(r, r.isInteger, func(x linear.Var) bool { return int(x) < r.Visible || pinned[x] })
	return r
}

// Relax is like Project, but leaves out whatever is not a linear constraint on the visible variables.
func (s *Store) Relax(visible []linear.Var) *Residue {
	r := s.gather((*row).isInequality, visible, nil)
	r.Distinct = nil
	isVisible := func(x linear.Var) bool { return int(x) < r.Visible }
	s.eliminate(r, func(x linear.Var) bool { return isVisible(x) && r.Integer[x] }, isVisible)
	return r
}

func (r *Residue) isInteger(x linear.Var) bool { return r.Integer[x] }

// gather copies the constraints that are connected to some variables.
func (s *Store) gather(follow func(*row) bool, visible, doubtful []linear.Var) *Residue {
	var seeds []linear.Expr
	for _, x := range slices.Concat(visible, doubtful) {
		seeds = append(seeds, s.Simplify(linear.Variable(x)))
	}
	part, r := s.connected(follow, seeds...), &Residue{Visible: len(visible), origin: slices.Clone(visible)}
	for j, x := range visible {
		r.Integer = append(r.Integer, s.at(x).integer)
		s.visit.vars[x] = place{0, linear.Var(j)}
	}
	for _, x := range part.vars {
		if s.visit.vars[x].serial != 0 {
			r.origin = append(r.origin, x)
			s.visit.vars[x].index, r.Integer = linear.Var(len(r.Integer)), append(r.Integer, s.at(x).integer)
		}
	}
	for j, x := range visible {
		if s.at(x).defined {
			r.Linear = append(r.Linear, linear.Equal(linear.Variable(linear.Var(j)), s.local(seeds[j])))
		}
	}
	for _, x := range part.vars {
		v, e := s.at(x), linear.Variable(s.visit.vars[x].index)
		r.Linear = v.appendConstraints(r.Linear, e)
		for _, hole := range v.openHoles() {
			r.Distinct = append(r.Distinct, e.Plus(hole.Neg()))
		}
	}
	for _, i := range part.rows {
		row := *s.rows.At(i)
		row.Result = s.local(row.Result)
		switch {
		case row.isInequality():
			r.Linear = append(r.Linear, row.inequality())
		case row.Function == nonZero:
			r.Distinct = append(r.Distinct, row.Result)
		default:
			r.Waiting = append(r.Waiting, Application{row.Function, row.Result, s.local(row.A), s.local(row.B)})
		}
	}
	return r
}

// obstacles returns the variables that keep a residue from being compared with others:
// the existential ones that it still has, and those of its applications. They are in order.
func (r *Residue) obstacles() (xs []linear.Var) {
	for _, a := range r.Waiting {
		for _, t := range slices.Concat(a.Result.Terms, a.A.Terms, a.B.Terms) {
			xs = append(xs, t.Var)
		}
	}
	note := func(e *linear.Expr) {
		for _, t := range e.Terms {
			if int(t.Var) >= r.Visible {
				xs = append(xs, t.Var)
			}
		}
	}
	r.eachNonlinear(note)
	for i := range r.Linear {
		note(&r.Linear[i].Expr)
	}
	slices.Sort(xs)
	return slices.Compact(xs)
}

// Enumerable returns a variable of the store that keeps a residue, just made, from being
// compared with others, or is one of further, and that is an integer with at most so many values.
func (s *Store) Enumerable(r *Residue, further []linear.Var, most int64) (x linear.Var, d Domain, ok bool) {
	var candidates []linear.Var
	for _, h := range r.obstacles() {
		candidates = append(candidates, r.origin[h])
	}
	for _, x := range slices.Backward(append(candidates, further...)) {
		if s.IsInteger(x) {
			if d = s.Domain(x); d.HasLow && d.HasHigh && d.High.Sub(d.Low).Cmp(linear.Int(most)) < 0 {
				return x, d, true
			}
		}
	}
	return 0, d, false
}

// eachNonlinear visits the sums in the disequations and applications.
func (r *Residue) eachNonlinear(visit func(*linear.Expr)) {
	for i := range r.Distinct {
		visit(&r.Distinct[i])
	}
	for i := range r.Waiting {
		visit(&r.Waiting[i].Result)
		visit(&r.Waiting[i].A)
		visit(&r.Waiting[i].B)
	}
}

// dropSatisfiable drops the constraints on each existential variable that meets them all by being far enough from 0.
func (r *Residue) dropSatisfiable() {
	for x := linear.Var(r.Visible); int(x) < len(r.Integer) && len(r.Distinct) > 0; x++ {
		has := func(e linear.Expr) bool { return !e.Coefficient(x).IsZero() }
		bounds := func(side int) bool {
			return slices.ContainsFunc(r.Linear, func(c linear.Constraint) bool {
				return c.Coefficient(x).Sign() == side || c.Relation == linear.Zero && has(c.Expr)
			})
		}
		applied := slices.ContainsFunc(r.Waiting, func(a Application) bool { return has(a.Result) || has(a.A) || has(a.B) })
		if !applied && !(bounds(1) && bounds(-1)) {
			r.Linear = slices.DeleteFunc(r.Linear, func(c linear.Constraint) bool { return has(c.Expr) })
			r.Distinct = slices.DeleteFunc(r.Distinct, has)
		}
	}
}

// solveHidden uses the equations to take existential variables out of the disequations and applications too.
func (r *Residue) solveHidden() {
	for i := 0; i < len(r.Linear) && len(r.Distinct)+len(r.Waiting) > 0; i++ {
		c := r.Linear[i].Normal(r.isInteger)
		integral := !slices.ContainsFunc(c.Terms, func(t linear.Term) bool { return !r.Integer[t.Var] })
		at := slices.IndexFunc(c.Terms, func(t linear.Term) bool {
			return int(t.Var) >= r.Visible && (!r.Integer[t.Var] || integral && t.Times.Abs().Equal(one))
		})
		if c.Relation != linear.Zero || at < 0 {
			continue
		}
		x := c.Terms[at].Var
		sum := linear.Variable(x).Sub(c.Scale(one.Div(c.Terms[at].Times)))
		r.eachNonlinear(func(e *linear.Expr) { *e = e.Substitute(x, sum) })
		for j := range r.Linear {
			r.Linear[j].Expr = r.Linear[j].Substitute(x, sum)
		}
	}
}

// dropRepeated drops a disequation or an application that is there twice.
func (r *Residue) dropRepeated() {
	seen := map[string]bool{}
	repeated := func(key []byte) bool {
		defer func() { seen[string(key)] = true }()
		return seen[string(key)]
	}
	r.Distinct = slices.DeleteFunc(r.Distinct, func(e linear.Expr) bool { return repeated(zero(e).Normal(nil).AppendKey([]byte{byte(nonZero)})) })
	r.Waiting = slices.DeleteFunc(r.Waiting, func(a Application) bool {
		return repeated(a.B.AppendKey(a.A.AppendKey(a.Result.AppendKey([]byte{byte(a.Function)}))))
	})
}

// eliminate removes from the linear constraints what variables it can, other than those to keep.
func (s *Store) eliminate(r *Residue, integer, keep func(linear.Var) bool) {
	if !slices.ContainsFunc(r.Linear, func(c linear.Constraint) bool { return len(c.Terms) != 1 }) {
		// Bounds alone need no more than this.
		r.Linear = slices.DeleteFunc(r.Linear, func(c linear.Constraint) bool { return !keep(c.Terms[0].Var) })
		return
	}
	cs, feasible, err := linear.Project(s.Meter, r.Linear, integer, keep)
	if s.proceeds(err) && !feasible {
		cs = []linear.Constraint{{Relation: linear.Positive}}
	}
	r.Linear = cs
}
