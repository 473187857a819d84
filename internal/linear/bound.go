package linear

// A Tag is the caller's name for an assertion. Those below 0 are the package's own.
type Tag int32

// A Bound says that a variable is at least, or at most, a limit. [Simplex.Bound] makes one.
type Bound struct {
	Var     Var
	Upper   bool
	Strict  bool // never of an integer
	integer bool
	Limit   Number
}

// Not returns the negation of b.
func (b Bound) Not() Bound {
	if b.integer {
		b.Limit = b.Limit.Sub(b.side().sign())
	} else {
		b.Strict = !b.Strict
	}
	b.Upper = !b.Upper
	return b
}

// Implies reports whether c bounds the same variable on the same side, and no more tightly.
func (b Bound) Implies(c Bound) bool {
	bLimit, cLimit := b.limit(), c.limit()
	return b.Var == c.Var && b.Upper == c.Upper && !b.side().breaks(&bLimit, &cLimit)
}

func (b Bound) side() side {
	if b.Upper {
		return upper
	}
	return lower
}

func (b Bound) limit() value {
	if b.Strict {
		return value{b.Limit, b.side().sign()}
	}
	return value{real: b.Limit}
}

// A side is that of a bound, or the direction that leads to it.
type side uint8

const (
	lower side = iota
	upper
)

// sign returns 1 for lower and -1 for upper: a bound says sign*(x-limit) ≥ 0.
func (d side) sign() Number { return Number{num: 1 - 2*int64(d)} }

// times returns the side to which k*x moves when x moves to d.
func (d side) times(k Number) side { return d ^ side(uint64(k.num)>>63) }

// breaks reports whether v is beyond a limit on side d.
func (d side) breaks(v, limit *value) bool { return v.cmp(limit) == 2*int(d)-1 }

// A bound is an assertion in force, or one hidden by a tighter one.
type bound struct {
	limit    value
	of       Var
	tag      Tag
	previous int32 // the bound that it hides, or none
	side     side
}

// A Reason is a part of a conflict: the bound asserted with a tag, and its multiplier. Read a
// lower bound as Var-Limit ≥ 0, and an upper one as Limit-Var ≥ 0. The sum of the reasons,
// each times its multiplier, is then a negative constant, or is 0 with a strict bound in it.
type Reason struct {
	Tag   Tag
	Upper bool // tells apart the two bounds of an equation
	Times Number
}

// Conflict says why the last Assert, Assume, Check or Solve failed. A tag may occur twice.
// The result lasts until the next of those calls.
func (s *Simplex) Conflict() []Reason { return s.conflict }

func (s *Simplex) blame(at int32, times Number) {
	b := &s.bounds[at]
	s.conflict = append(s.conflict, Reason{b.tag, b.side == upper, times})
}

// Bound returns the bound that says the same as an inequality with at least one variable.
// Inequalities whose sums are multiples of each other bound the same variable.
func (s *Simplex) Bound(c Constraint) Bound {
	x, k := s.slack(c.Terms)
	return s.tightened(Bound{Var: x, Upper: k.Sign() < 0, Strict: c.Relation == Positive, Limit: c.Const.Div(k).Neg()})
}

func (s *Simplex) tightened(b Bound) Bound {
	b.integer = s.vars[b.Var].integer
	if !b.integer {
		return b
	}
	switch {
	case b.Strict && b.Limit.IsInt():
		b.Limit = b.Limit.Add(b.side().sign())
	case b.Upper:
		b.Limit = b.Limit.Floor()
	default:
		b.Limit = b.Limit.Ceil()
	}
	b.Strict = false
	return b
}

// Constraint returns b as an inequality over the caller's variables, as a [Reason] reads it.
func (s *Simplex) Constraint(b Bound) Constraint {
	c := Constraint{Expr: s.definition(b.Var).Plus(b.Limit.Neg()).Scale(b.side().sign())}
	if b.Strict {
		c.Relation = Positive
	}
	return c
}

// Satisfies reports whether the current values meet b. They need not be a solution.
func (s *Simplex) Satisfies(b Bound) bool {
	limit := b.limit()
	return !b.side().breaks(s.valueOf(b.Var), &limit)
}

// Assert adds a bound at the current level. It returns false if the variable has a bound that
// contradicts it, or if an earlier assertion failed and its level has not been popped.
func (s *Simplex) Assert(b Bound, tag Tag) bool {
	if s.brokenAt > 0 {
		return false
	}
	v, d, limit := &s.vars[b.Var], b.side(), b.limit()
	if at := v.bound[d]; at != none && !d.breaks(&s.bounds[at].limit, &limit) {
		return true
	}
	if at := v.bound[d^1]; at != none && d.breaks(&s.bounds[at].limit, &limit) {
		s.fail(Reason{tag, b.Upper, one})
		s.blame(at, one)
		return false
	}
	s.bounds = append(s.bounds, bound{limit, b.Var, tag, v.bound[d], d})
	v.bound[d] = int32(len(s.bounds) - 1)
	s.work += 2
	if v.basic {
		s.suspects.add(b.Var)
	} else if d.breaks(&v.value, &limit) {
		s.displaced = append(s.displaced, b.Var)
	}
	return true
}

func (s *Simplex) fail(r Reason) {
	s.conflict, s.brokenAt = append(s.conflict[:0], r), len(s.levels)+1
}

// Assume is like [Simplex.Assert] for any constraint. A divisibility makes a new variable, the quotient.
func (s *Simplex) Assume(c Constraint, tag Tag) bool {
	switch {
	case s.brokenAt > 0:
		return false
	case c.IsConstant():
		if !c.Holds(nil) {
			s.fail(Reason{Tag: tag, Times: one})
		}
		return s.brokenAt == 0
	case c.IsInequality():
		return s.Assert(s.Bound(c), tag)
	case c.Relation == Divisible:
		c.Expr = c.AddScaled(c.Modulus.Neg(), Variable(s.NewVar(true)))
	}
	x, k := s.slack(c.Terms)
	limit := c.Const.Div(k).Neg()
	return s.Assert(s.tightened(Bound{Var: x, Limit: limit}), tag) &&
		s.Assert(s.tightened(Bound{Var: x, Upper: true, Limit: limit}), tag)
}

// broken returns the side on which v breaks a bound of x.
func (s *Simplex) broken(x *variable, v *value) (side, bool) {
	if at := x.bound[lower]; at != none && v.cmp(&s.bounds[at].limit) < 0 {
		return lower, true
	}
	at := x.bound[upper]
	return upper, at != none && v.cmp(&s.bounds[at].limit) > 0
}

// atBound reports whether a nonbasic variable can move no further to a side.
func (s *Simplex) atBound(v *variable, d side) bool {
	return v.bound[d] != none && v.value.cmp(&s.bounds[v.bound[d]].limit) == 0
}

// isFixed reports whether the bounds of v leave it one value.
func (s *Simplex) isFixed(v *variable) bool {
	return v.bound[lower]|v.bound[upper] >= 0 && s.bounds[v.bound[lower]].limit.cmp(&s.bounds[v.bound[upper]].limit) == 0
}
