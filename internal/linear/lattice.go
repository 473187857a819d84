package linear

import "slices"

// A lattice changes the coordinates of the integers, by steps that can be undone within the
// integers, so that one sum after another comes to depend on a single new coordinate.
// That is Hermite's normal form. Coordinate x starts as the variable x.
type lattice struct {
	s     *Simplex
	sums  []Expr       // those yet to be solved, over the coordinates that are still free
	bases map[Var]Expr // each coordinate that has changed, as a sum of variables
}

// newLattice returns a lattice that is to solve the definitions of some variables, in order.
func (s *Simplex) newLattice(xs []Var) lattice {
	l := lattice{s: s, bases: map[Var]Expr{}}
	for _, x := range xs {
		l.sums = append(l.sums, s.definition(x))
	}
	s.work += 10 * len(xs)
	return l
}

func (l *lattice) basis(y Var) Expr {
	if e, changed := l.bases[y]; changed {
		return e
	}
	return Variable(y)
}

// solveNext holds the first sum constant, and returns the coordinate that this fixes. It
// finds none if the sum is constant already, or if it only fixes a rational variable.
func (l *lattice) solveNext() (y Var, found bool) {
	sum := l.sums[0]
	l.sums = l.sums[1:]
	if sum.IsConstant() {
		return 0, false
	}
	if at := slices.IndexFunc(sum.Terms, func(t Term) bool { return !l.s.vars[t.Var].integer }); at >= 0 {
		t := sum.Terms[at]
		l.replace(t.Var, sum.Scale(one.Div(t.Times)))
		return 0, false
	}
	for len(sum.Terms) > 1 { // Euclid's algorithm on the coefficients
		least := slices.MinFunc(sum.Terms, func(a, b Term) int { return a.Times.Abs().Cmp(b.Times.Abs()) })
		var quotients Expr
		basis := l.basis(least.Var)
		for _, t := range sum.Terms {
			if t.Var != least.Var {
				q := t.Times.Div(least.Times).round()
				quotients.Terms, basis = append(quotients.Terms, Term{t.Var, q}), basis.AddScaled(q, l.basis(t.Var))
				l.s.work += (20 + 2*len(basis.Terms)) * t.Times.cost()
			}
		}
		quotients = Sum(quotients.Terms, Number{})
		l.bases[least.Var], sum = basis, sum.AddScaled(least.Times.Neg(), quotients)
		l.replace(least.Var, quotients)
	}
	y = sum.Terms[0].Var
	l.replace(y, Variable(y))
	return y, true
}

// replace puts y-e in the place of y.
func (l *lattice) replace(y Var, e Expr) {
	l.s.work += len(l.sums)
	for i, sum := range l.sums {
		if k := sum.Coefficient(y); !k.IsZero() {
			l.sums[i] = sum.AddScaled(k.Neg(), e)
			l.s.work += (10 + len(sum.Terms) + len(e.Terms)) * k.cost()
		}
	}
}
