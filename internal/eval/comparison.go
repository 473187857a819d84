package eval

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
)

// A branch is given up if it needs a larger number or expression than these.
const maxBits, maxExpression = 1 << 14, 1 << 14

// A reading is the variable part of an expression, under the bindings.
type reading struct {
	terms      []linear.Term // over the solver's variables
	factors    [2]linear.Var // a variable from each side of some product, if it is nonlinear
	symbols    int
	nonlinear  bool
	unreadable bool // it is no expression
}

// difference reads the right side of a comparison less the left, and returns the constant.
func (s *Solver) difference(comparison *term.Compound, f frame) linear.Number {
	r := &s.reading
	r.terms, r.symbols, r.nonlinear, r.unreadable = r.terms[:0], 0, false, false
	constant := s.readSum(comparison.Arg(1), comparison.Arg(0), f, true)
	if len(r.terms) > 0 {
		r.terms = append(r.terms[:0], linear.Sum(r.terms, constant).Terms...)
	}
	return constant
}

// read adds the variable part of t to the reading, and returns the constant.
func (s *Solver) read(t term.Term, f frame) linear.Number {
	r := &s.reading
	if _, ok := t.(term.Var); ok {
		t, f = s.resolve(t, f), 0
	}
	switch t := t.(type) {
	case term.Int:
		return linear.Int(int64(t))
	case term.Var:
		r.terms = append(r.terms, linear.Term{Var: linear.Var(t), Times: linear.Int(1)})
		return linear.Number{}
	case *term.Compound:
		r.symbols++
		switch name := t.Name(); {
		case r.symbols > maxExpression:
		case t.Arity() == 2 && (name == "+" || name == "-"):
			return s.readSum(t.Arg(0), t.Arg(1), f, name == "-")
		case t.Arity() == 1 && name == "-":
			return s.readSum(term.Int(0), t.Arg(0), f, true)
		case t.Arity() == 2 && name == "*":
			return s.readProduct(t.Arg(0), t.Arg(1), f)
		}
	}
	n, ok := linear.NumberOf(t)
	r.unreadable = r.unreadable || !ok
	return n
}

func (s *Solver) readSum(left, right term.Term, f frame, subtract bool) linear.Number {
	a := s.read(left, f)
	middle := len(s.reading.terms)
	b := s.read(right, f)
	if !subtract {
		return a.Add(b)
	}
	scale(s.reading.terms[middle:], linear.Int(-1))
	return a.Sub(b)
}

func (s *Solver) readProduct(left, right term.Term, f frame) linear.Number {
	r := &s.reading
	start := len(r.terms)
	a := s.read(left, f)
	middle := len(r.terms)
	b := s.read(right, f)
	switch {
	case a.Bits()+b.Bits() > maxBits:
		r.symbols = maxExpression + 1
		return a
	case start < middle && middle < len(r.terms):
		r.nonlinear, r.factors = true, [2]linear.Var{r.terms[start].Var, r.terms[middle].Var}
	default:
		scale(r.terms[start:middle], b)
		scale(r.terms[middle:], a)
	}
	return a.Mul(b)
}

func scale(terms []linear.Term, k linear.Number) {
	for i := range terms {
		terms[i].Times = terms[i].Times.Mul(k)
	}
}

// manySums is the number of waiting equations and inequalities from which a branch is
// worth a look by the simplex before it ends. A walk down a short list leaves fewer.
const manySums = 16

// examineComparison is [Solver.examine] for =< and =:=.
func (s *Solver) examineComparison(g given, comparison *term.Compound, equal, negated bool) bool {
	constant, r := s.difference(comparison, g.frame), &s.reading
	w := waiter{given: g, role: inequality}
	switch {
	case r.symbols > maxExpression:
		s.cut = true
		return false
	case r.unreadable:
		return negated
	case r.nonlinear:
		s.store.push(waiter{given: g, role: test, watched: [2]term.Term{variable(r.factors[0]), variable(r.factors[1])}})
		return true
	case len(r.terms) == 0:
		return (constant.IsZero() || !equal && constant.Sign() > 0) != negated
	case equal && negated:
		w.role = disequation
	case len(r.terms) == 1:
		return s.solveFor(g, r.terms[0], constant, equal, negated)
	case equal && len(r.terms) == 2 && constant.IsZero() && r.terms[0].Times.Add(r.terms[1].Times).IsZero():
		return s.Unify(variable(r.terms[0].Var), variable(r.terms[1].Var))
	case equal:
		w.role = equation
	}
	for i := range min(len(r.terms), 2) {
		w.watched[i] = variable(r.terms[i].Var)
	}
	s.store.push(w)
	if w.role == equation && len(r.terms) == 2 && !(s.narrow(w, 0, s.domainOf(w.watched[0])) && s.narrow(w, 1, s.domainOf(w.watched[1]))) {
		return false
	}
	if st := &s.store; st.sums >= manySums && st.sums > st.checked*3/2 {
		st.checked = st.sums
		return s.consistent()
	}
	return true
}

// solveFor takes a comparison of x + constant with 0.
func (s *Solver) solveFor(g given, x linear.Term, constant linear.Number, equal, negated bool) bool {
	v, root := variable(x.Var), constant.Neg().Div(x.Times)
	if equal {
		return s.determine(v, root)
	}
	w := waiter{given: g, role: lowerBound, watched: [2]term.Term{v}, limit: linear.Extreme{Value: root, Bounded: true, Strict: negated}}
	if (x.Times.Sign() < 0) != negated {
		w.role = upperBound
	}
	s.store.push(w)
	return s.confine(v, s.domainOf(v))
}

// determine binds a variable to the only value that it can have.
func (s *Solver) determine(v term.Term, value linear.Number) bool {
	if s.determined != nil {
		s.determined(v)
	}
	return s.Unify(v, value.Term())
}

// A domain is what the waiters on a variable alone say of it.
type domain struct {
	Range
	numeric bool
}

func (s *Solver) domainOf(v term.Term) (d domain) {
	x := v.(term.Var)
	for link := s.store.first; link != 0; {
		w := s.store.at(link)
		link = w.next
		s.store.unpaid++
		if w.role > upperBound || w.watched[0].(term.Var) != x {
			continue
		}
		d.numeric = true
		switch w.role {
		case isInteger:
			d.integer = true
		case lowerBound:
			d.Lo = tighter(d.Lo, w.limit, 1)
		case upperBound:
			d.Hi = tighter(d.Hi, w.limit, -1)
		}
	}
	d.Range = d.rounded()
	return d
}

// confine fails if the domain of v is empty, and binds what it leaves one value for.
func (s *Solver) confine(v term.Term, d domain) bool {
	r := d.rounded()
	if !r.Lo.Bounded || !r.Hi.Bounded {
		return true
	}
	if r.single() {
		return !r.Empty() && s.determine(v, r.Lo.Value)
	}
	for _, w := range s.store.all {
		s.store.unpaid++
		if side := slices.Index(w.watched[:], v); w.role == equation && side >= 0 && !s.narrow(*w, side, domain{Range: r}) {
			return false
		}
	}
	return true
}

// narrow carries the finite domain of one variable of an equation in two over to the
// other. That finds a quotient and a remainder without a search.
func (s *Solver) narrow(w waiter, side int, d domain) bool {
	if !d.finite() {
		return true
	}
	constant := s.difference(w.Term.(*term.Compound), w.frame)
	terms := s.reading.terms
	if len(terms) != 2 || variable(terms[side].Var) != w.watched[side] || variable(terms[1-side].Var) != w.watched[1-side] {
		return true
	}
	image := func(x linear.Number) linear.Number {
		return terms[side].Times.Mul(x).Add(constant).Neg().Div(terms[1-side].Times)
	}
	a, b, other := image(d.Lo.Value), image(d.Hi.Value), w.watched[1-side]
	lo, hi := a.Min(b).Ceil(), a.Max(b).Floor()
	return lo.Cmp(hi) < 0 || !s.domainOf(other).integer || lo.Equal(hi) && s.determine(other, lo)
}
