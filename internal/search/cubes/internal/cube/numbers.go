package cube

import (
	"slices"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
)

// arithmetic is the part of a context that knows about sums. It reasons over the
// rationals, with integer bounds tightened. When the meter ends it derives nothing more.
type arithmetic struct {
	simplex linear.Simplex
	columns map[linear.Var]linear.Var // the simplex's variable for a cell's
	atoms   []bounds                  // by atom
	assumed []Literal                 // one for each level of the simplex
	version int                       // changes with assumed
}

// bounds are the ways to assume something of one sum.
type bounds struct {
	made        bool
	below, most linear.Bound // the sum is less than zero; is at most zero
	examined    int          // the version at which its outcomes were last tried
}

// retract takes back the latest narrowing of a sum, which was assumed or else derived.
func (a *arithmetic) retract(assumed bool) {
	a.version++
	if assumed {
		a.simplex.Pop(1)
		a.assumed = a.assumed[:len(a.assumed)-1]
	}
}

func (s *Space) integer(x linear.Var) bool {
	return s.variable(CellOf(x).Var).Type.Kind == model.Integer
}

func (x *Context) bounds(a *Atom) *bounds {
	n := &x.sums
	b := slot(&n.atoms, a.ID)
	if b.made {
		return b
	}
	if n.columns == nil {
		n.columns = map[linear.Var]linear.Var{}
	}
	sum := a.Sum.Rename(func(cell linear.Var) linear.Var {
		column, ok := n.columns[cell]
		if !ok {
			column = n.simplex.NewVar(x.integer(cell))
			n.columns[cell] = column
		}
		return column
	})
	*b = bounds{true, n.simplex.Bound(linear.Less(sum, linear.Expr{})), n.simplex.Bound(linear.AtMost(sum, linear.Expr{})), -1}
	return b
}

// push starts a level of the simplex with a literal, and reports whether there is
// still a solution. A disequality adds nothing.
func (x *Context) push(l Literal) bool {
	b, s := x.bounds(l.Atom), &x.sums.simplex
	s.Push()
	ok := (l.Mask&Greater != 0 || s.Assert(b.most, 0)) &&
		(l.Mask&Less != 0 || s.Assert(b.below.Not(), 0)) &&
		(l.Mask != Less || s.Assert(b.below, 0)) &&
		(l.Mask != Greater || s.Assert(b.most.Not(), 0))
	if !ok {
		return false
	}
	feasible, err := s.Check(x.meter)
	return feasible || err != nil
}

func (x *Context) possible(l Literal) bool {
	defer x.sums.simplex.Pop(1)
	return x.push(l)
}

func (x *Context) assumeSign(l Literal) bool {
	n := &x.sums
	n.assumed = append(n.assumed, l)
	n.version++
	if !x.push(l) {
		return false
	}
	for _, d := range n.assumed {
		if d.Mask == Less|Greater && !x.possible(Literal{d.Atom, Less}) && !x.possible(Literal{d.Atom, Greater}) {
			return false
		}
	}
	return true
}

// Examine returns the outcomes that a sum can have, given all the others.
func (x *Context) Examine(a *Atom) uint64 {
	allowed := x.Allowed(a)
	b := x.bounds(a)
	if allowed&(allowed-1) == 0 || b.examined == x.sums.version || !x.constrains(a.Sum) {
		return allowed
	}
	b.examined = x.sums.version
	var mask uint64
	for _, outcome := range [...]uint64{Less, Greater, Equal} {
		// The solutions are convex, so between two signs lies zero.
		if allowed&outcome != 0 && (mask == Less|Greater || x.possible(Literal{a, outcome})) {
			mask |= outcome
		}
	}
	x.narrow(Literal{a, mask}, false)
	return x.Allowed(a)
}

// constrains reports whether something is assumed of each cell of a sum.
func (x *Context) constrains(sum linear.Expr) bool {
	for _, t := range sum.Terms {
		mentions := func(l Literal) bool { return !l.Sum.Coefficient(t.Var).IsZero() }
		if !slices.ContainsFunc(x.sums.assumed, mentions) {
			return false
		}
	}
	return true
}

// relateSums works out the sign of each cell that a sum mentions, how any two compare,
// and what several sums say together.
func (x *Context) relateSums() {
	var cells []linear.Var
	for _, l := range x.sums.assumed {
		for _, t := range l.Sum.Terms {
			cells = append(cells, t.Var)
		}
	}
	slices.Sort(cells)
	cells = slices.Compact(cells)
	for i, a := range cells {
		x.Examine(x.Sign(linear.Variable(a), Equal).Atom)
		for _, b := range cells[:i] {
			if x.integer(a) == x.integer(b) {
				x.Examine(x.Sign(linear.Variable(a).Sub(linear.Variable(b)), Equal).Atom)
			}
		}
	}
	for i, l := range x.sums.assumed {
		for _, k := range x.sums.assumed[:i] {
			if len(l.Sum.Terms) > 2 && len(k.Sum.Terms) > 2 {
				x.resolve(l.Sum, k.Sum)
			}
		}
	}
	x.total(Less)
	x.total(Greater)
}

// total adds up the bounds that keep single variables from one side, if there
// are three or more. A net that conserves its tokens bounds just such a sum.
func (x *Context) total(side uint64) {
	var sum linear.Expr
	for _, l := range x.sums.assumed {
		if l.Uses == 0 && len(l.Sum.Terms) == 1 && l.Mask&side == 0 {
			sum = sum.Add(l.Sum)
		}
	}
	if len(sum.Terms) > 2 {
		x.Examine(x.Sign(sum, Equal).Atom)
	}
}

// resolve works out the sign of each sum that is left when a cell is cancelled between two.
// That is how a delay drops out of two bounds on clocks.
func (x *Context) resolve(a, b linear.Expr) {
	for _, t := range a.Terms {
		times := b.Coefficient(t.Var)
		if times.IsZero() {
			continue
		}
		if rest := a.AddScaled(t.Times.Div(times).Neg(), b); !rest.IsConstant() {
			x.Examine(x.Sign(rest, Equal).Atom)
		}
	}
}

// projection returns what the sums with freely chosen values say of the other cells.
func (x *Context) projection() []Literal {
	var cs []linear.Constraint
	for _, l := range x.sums.assumed {
		if !l.fresh || l.Mask == Less|Greater {
			continue
		}
		c := linear.Constraint{Expr: l.Sum}
		if l.Mask&Less != 0 {
			c.Expr = l.Sum.Neg()
		}
		switch {
		case l.Mask == Equal:
			c.Relation = linear.Zero
		case l.Mask&Equal == 0:
			c.Relation = linear.Positive
		}
		cs = append(cs, c.Normal(x.integer))
	}
	if cs == nil {
		return nil
	}
	// On an error the search is about to end, and to say nothing is sound.
	cs, _, _ = linear.Project(x.meter, cs, nil, func(v linear.Var) bool { return CellOf(v).Var < len(x.sys.Vars) })
	masks := [...]uint64{linear.NonNegative: Equal | Greater, linear.Positive: Greater, linear.Zero: Equal}
	var literals []Literal
	for _, c := range cs {
		literals = append(literals, x.Sign(c.Expr, masks[c.Relation]))
	}
	return literals
}
