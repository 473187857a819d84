package linear

import "slices"

// ProjectAt is model-based projection. Given a model of cs, it returns constraints in normal
// form on the variables to keep, which the model meets, and each solution of which extends to one of
// cs. Removing an integer can give divisibilities. Unless an integer is tied to a rational
// that is kept, all models together give only finitely many results. integer may be nil.
func ProjectAt(cs []Constraint, integer, keep func(Var) bool, model func(Var) Number) []Constraint {
	p := projectionAt{slices.Clone(cs), integer, model}
	unwanted := slices.DeleteFunc(variables(cs), keep)
	// Rationals go first, so that the integers are left among themselves.
	for _, whole := range [...]bool{false, true} {
		xs := slices.DeleteFunc(slices.Clone(unwanted), func(x Var) bool { return p.isInteger(x) != whole })
		xs = slices.DeleteFunc(xs, p.solveExactly)
		for _, x := range xs {
			p.eliminate(x)
		}
	}
	result, _ := tidied(p.cs, integer)
	return result
}

type projectionAt struct {
	cs      []Constraint
	integer func(Var) bool
	model   func(Var) Number
}

func (p *projectionAt) isInteger(x Var) bool { return p.integer != nil && p.integer(x) }

// take removes the constraints that have x, and returns them in normal form.
func (p *projectionAt) take(x Var) (taken []Constraint) {
	kept := p.cs[:0]
	for _, c := range p.cs {
		if !c.Coefficient(x).IsZero() {
			c = c.Normal(p.integer)
		}
		if !c.Coefficient(x).IsZero() {
			taken = append(taken, c)
		} else if !c.IsConstant() {
			kept = append(kept, c)
		}
	}
	p.cs = kept
	return taken
}

// solveExactly removes x by an equation, if there is one that costs no divisibility.
func (p *projectionAt) solveExactly(x Var) bool {
	for _, c := range p.cs {
		if c.Relation != Zero || c.Coefficient(x).IsZero() {
			continue
		}
		if !p.isInteger(x) || c.all(p.integer) && c.Coefficient(x).Div(c.Content()).isUnit() {
			substitute(p.cs, x, c.Expr)
			return true
		}
	}
	return false
}

func (p *projectionAt) eliminate(x Var) {
	if p.solveExactly(x) {
		return
	}
	cs := p.take(x)
	var bounds [2][]Constraint
	regular := true // the constraints are all of x's own kind
	for _, c := range cs {
		if c.IsInequality() {
			d := lower.times(c.Coefficient(x))
			bounds[d] = append(bounds[d], c)
		}
		regular = regular && (p.isInteger(x) && c.all(p.integer) || !p.isInteger(x) && c.Relation != Divisible)
	}
	onlyBounds := len(bounds[lower])+len(bounds[upper]) == len(cs)
	switch {
	case onlyBounds && (bounds[lower] == nil || bounds[upper] == nil):
	case !regular:
		substitute(cs, x, Variable(x).Plus(p.model(x).Neg()))
		p.cs = append(p.cs, cs...)
	case !p.isInteger(x):
		p.resolve(x, bounds[lower], bounds[upper])
	case onlyBounds && allUnits(x, bounds[lower]):
		p.resolve(x, bounds[lower], bounds[upper])
	case onlyBounds && allUnits(x, bounds[upper]):
		p.resolve(x, bounds[upper], bounds[lower])
	case onlyBounds && p.darkShadow(x, bounds[lower], bounds[upper]):
	default:
		p.cooper(x, cs)
	}
}

// maxShadow bounds the constraints of a dark shadow.
const maxShadow = 6

// darkShadow removes an integer by saying that its bounds are so far apart that one lies between
// them, as Pugh does. That needs no divisibility. It reports whether the model allows it.
func (p *projectionAt) darkShadow(x Var, lowers, uppers []Constraint) bool {
	if len(lowers)*len(uppers) > maxShadow {
		return false
	}
	var shadow []Constraint
	for _, l := range lowers {
		for _, u := range uppers {
			a, b := l.Coefficient(x), u.Coefficient(x).Neg()
			c := Constraint{Expr: l.Scale(b).AddScaled(a, u.Expr).Plus(a.Sub(one).Mul(b.Sub(one)).Neg())}
			if !c.Holds(p.model) {
				return false
			}
			shadow = append(shadow, c)
		}
	}
	p.cs = append(p.cs, shadow...)
	return true
}

func allUnits(x Var, cs []Constraint) bool {
	return !slices.ContainsFunc(cs, func(c Constraint) bool { return !c.Coefficient(x).isUnit() })
}

// tightest returns the bound that is nearest to x in the model, a strict one if there is a tie.
func (p *projectionAt) tightest(x Var, bounds []Constraint) Constraint {
	distance := func(c Constraint) Number { return c.Eval(p.model).Div(c.Coefficient(x).Abs()) }
	return slices.MinFunc(bounds, func(a, b Constraint) int {
		if order := distance(a).Cmp(distance(b)); order != 0 {
			return order
		}
		return int(b.Relation) - int(a.Relation)
	})
}

// resolve puts x at the tightest of its near bounds, as Loos and Weispfenning do. With only
// one far bound it need not say which is the tightest, and loses nothing.
func (p *projectionAt) resolve(x Var, near, far []Constraint) {
	add := func(c, by Constraint, relation Relation) {
		p.cs = append(p.cs, Constraint{Expr: c.AddScaled(c.Coefficient(x).Div(by.Coefficient(x)).Neg(), by.Expr), Relation: relation})
	}
	if len(far) == 1 {
		for _, c := range near {
			add(c, far[0], max(c.Relation, far[0].Relation))
		}
		return
	}
	best := p.tightest(x, near)
	for _, c := range near {
		if best.Relation == Positive {
			add(c, best, NonNegative)
		} else {
			add(c, best, c.Relation)
		}
	}
	for _, c := range far {
		add(c, best, max(c.Relation, best.Relation))
	}
}

// cooper removes an integer from constraints over the integers. It solves an equation, or else
// puts x at the least distance from its tightest bound that keeps its remainders as in the model.
func (p *projectionAt) cooper(x Var, cs []Constraint) {
	period := one
	var bounds [2][]Constraint
	var zero Expr
	for _, c := range cs {
		k := c.Coefficient(x)
		switch c.Relation {
		case Zero:
			if zero.IsConstant() || k.Abs().Cmp(zero.Coefficient(x).Abs()) < 0 {
				zero = c.Expr
			}
		case Divisible:
			period = LCM(period, c.Modulus.Div(GCD(c.Modulus, k)))
		default:
			bounds[lower.times(k)] = append(bounds[lower.times(k)], c)
		}
	}
	switch {
	case !zero.IsConstant():
	case bounds[lower] == nil || bounds[upper] == nil:
		cs = slices.DeleteFunc(cs, Constraint.IsInequality)
		zero = Variable(x).Plus(p.model(x).Mod(period).Neg())
	default:
		best := p.tightest(x, bounds[lower])
		zero = best.Plus(best.Eval(p.model).Mod(period.Mul(best.Coefficient(x))).Neg())
	}
	substitute(cs, x, zero)
	p.cs = append(append(p.cs, cs...), Constraint{zero.without(x), Divisible, zero.Coefficient(x).Abs()})
}
