package linear

// A value is real + delta*δ, for a positive δ that is smaller than any number that matters.
type value struct{ real, delta Number }

func (v *value) cmp(w *value) int {
	if c := v.real.Cmp(w.real); c != 0 {
		return c
	}
	return v.delta.Cmp(w.delta)
}

// addMul adds k*w to v.
func (v *value) addMul(k Number, w *value) {
	v.real = v.real.addMul(k, w.real)
	if !w.delta.IsZero() {
		v.delta = v.delta.addMul(k, w.delta)
	}
}

func (v value) sub(w *value) value { return value{v.real.Sub(w.real), v.delta.Sub(w.delta)} }

func (v value) div(k Number) value { return value{v.real.Div(k), v.delta.Div(k)} }

func (v *value) isInt() bool { return v.delta.IsZero() && v.real.IsInt() }

func (v *value) floor() Number {
	if v.delta.Sign() < 0 {
		return v.real.Ceil().Sub(one)
	}
	return v.real.Floor()
}

// valueOf returns the value of x, which for a basic slack lasts only until the next change.
func (s *Simplex) valueOf(x Var) *value {
	v := &s.vars[x]
	if v.isSlack() && v.basic {
		v.value = s.sum(v.definition)
	}
	return &v.value
}

// sum evaluates terms over the caller's variables.
func (s *Simplex) sum(terms []Term) (sum value) {
	for i := range terms {
		sum.addMul(terms[i].Times, &s.vars[terms[i].Var].value)
	}
	s.work += len(terms) * sum.real.cost()
	return sum
}

// Value returns the value of x in the solution that Check or Solve last found.
func (s *Simplex) Value(x Var) Number {
	v := *s.valueOf(x)
	if v.delta.IsZero() {
		return v.real
	}
	if s.delta.IsZero() {
		s.chooseDelta()
	}
	return v.real.addMul(v.delta, s.delta)
}

// Eval returns the value of e in that solution.
func (s *Simplex) Eval(e Expr) Number { return e.Eval(s.Value) }

// chooseDelta takes for δ the greatest of 1, 1/2, 1/4, ... at which all the bounds hold.
func (s *Simplex) chooseDelta() {
	s.delta = one
	for i := range s.bounds {
		b := &s.bounds[i]
		gap := s.valueOf(b.of).sub(&b.limit)
		if gap.real.Sign()*gap.delta.Sign() >= 0 {
			continue
		}
		for most := gap.real.Div(gap.delta).Abs(); s.delta.Cmp(most) > 0; {
			s.delta = s.delta.Div(Int(2))
		}
	}
}
