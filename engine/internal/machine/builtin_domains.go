package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/internal/clp"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
)

// The domains of integers, and formulas whose truth is an integer.

var connectives = []term.Functor{
	{Name: `#\`, Arity: 1}, {Name: `#\`, Arity: 2}, {Name: `#/\`, Arity: 2}, {Name: `#\/`, Arity: 2},
	{Name: "#==>", Arity: 2}, {Name: "#<==", Arity: 2}, {Name: "#<==>", Arity: 2},
}

func init() {
	for _, f := range connectives {
		defineLogical(f.Name, f.Arity, func(m *Machine, a []word) bool { return m.postFormula(m.newTerm(m.atoms.word(f.Name), a...)) })
	}
	defineLogical("$in", 2, func(m *Machine, a []word) bool { return m.postDomain(a[0], a[1]) })
	// '$domain'(X, Low, High, Holes) has inf and sup where there is no bound.
	define("$domain", 4, func(m *Machine, a []word) bool {
		low, high, holes := m.atoms.word("inf"), m.atoms.word("sup"), []word(nil)
		m.current()
		if !a[0].isRef() {
			m.integerArg(a[0])
			low, high = a[0], a[0]
		} else if m.isNumeric(a[0]) {
			d := m.constraints.store.Domain(m.attributeOf(a[0]).number)
			m.checkStore()
			if d.HasLow {
				low = m.newNumber(d.Low)
			}
			if d.HasHigh {
				high = m.newNumber(d.High)
			}
			for _, hole := range d.Holes {
				holes = append(holes, m.newNumber(hole))
			}
		}
		return m.unify(a[1], low) && m.unify(a[2], high) && m.unify(a[3], m.newList(holes, atomNil))
	})
	// '$is_numeric'(X) and '$is_integral'(X) are true of variables only.
	define("$is_numeric", 1, func(m *Machine, a []word) bool { m.current(); return a[0].isRef() && m.isNumeric(a[0]) })
	// '$bounds'(X, Low, High) are those of a numeric variable over the rationals, with inf and sup for none.
	define("$bounds", 3, func(m *Machine, a []word) bool {
		ends := [...]word{m.atoms.word("inf"), m.atoms.word("sup")}
		store := &m.current().store
		for i, sign := range [...]linear.Number{linear.Int(-1), linear.Int(1)} {
			if n, bounded := store.Supremum(linear.Variable(m.attributeOf(a[0]).number).Scale(sign)); bounded {
				ends[i] = m.newNumber(n.Mul(sign))
			}
		}
		m.checkStore()
		return m.unify(a[1], ends[0]) && m.unify(a[2], ends[1])
	})
	define("$is_integral", 1, func(m *Machine, a []word) bool {
		c := m.current()
		return a[0].isRef() && m.isNumeric(a[0]) && c.store.IsIntegral(linear.Variable(m.attributeOf(a[0]).number))
	})
}

// A stretch is a part of a domain. An end that it lacks is nil.
type stretch struct{ low, high *linear.Number }

// stretches returns the parts of a domain such as 1..3 \/ 7, in order and with gaps between them.
func (m *Machine) stretches(domain word) (merged []stretch) {
	parts := m.appendStretches(nil, domain, domain, 0)
	slices.SortFunc(parts, func(a, b stretch) int {
		switch {
		case a.low != nil && b.low != nil:
			return a.low.Cmp(*b.low)
		case a.low != nil:
			return 1
		case b.low != nil:
			return -1
		}
		return 0
	})
	for _, s := range parts {
		last := len(merged) - 1
		switch {
		case s.low != nil && s.high != nil && s.low.Cmp(*s.high) > 0:
		case last < 0 || s.low != nil && merged[last].high != nil && s.low.Sub(*merged[last].high).Cmp(linear.Int(1)) > 0:
			merged = append(merged, s)
		case merged[last].high != nil && (s.high == nil || s.high.Cmp(*merged[last].high) > 0):
			merged[last].high = s.high
		}
	}
	return merged
}

func (m *Machine) appendStretches(parts []stretch, w, whole word, p path) []stretch {
	end := func(w word, open term.Atom) *linear.Number {
		if w.isRef() {
			throw(instantiationError)
		} else if w.is(classInteger) {
			return new(w.number())
		} else if !w.isAtom() || m.atoms.text(w) != open {
			throw(typeError("clpfd_domain", m.export(whole)))
		}
		return nil
	}
	switch w = w.deref(); w.principal() {
	case functor(m.atoms.word(`\/`), 2):
		p = m.step(p) + nested
		return m.appendStretches(m.appendStretches(parts, w.arg(0), whole, p), w.arg(1), whole, p)
	case functor(atomRange, 2):
		return append(parts, stretch{end(w.arg(0), "inf"), end(w.arg(1), "sup")})
	}
	return append(parts, stretch{end(w, ".."), end(w, "..")})
}

// bounds returns the constraints that put e in a stretch.
func (s stretch) bounds(e linear.Expr) (cs []linear.Constraint) {
	if s.low != nil {
		cs = append(cs, linear.AtMost(linear.Constant(*s.low), e))
	}
	if s.high != nil {
		cs = append(cs, linear.AtMost(e, linear.Constant(*s.high)))
	}
	return cs
}

// maxHoles is the widest gap in a domain that becomes a disequation for each of its values.
const maxHoles = 64

func (m *Machine) postDomain(x, domain word) bool {
	if x = x.deref(); !x.isRef() {
		m.integerArg(x)
	}
	parts := m.stretches(domain)
	return len(parts) > 0 && m.change(func(*constraints) bool {
		r := m.newReading(integers)
		e := r.sum(x, 0)
		r.add(stretch{parts[0].low, parts[len(parts)-1].high}.bounds(e)...)
		for i := 1; i < len(parts); i++ {
			gap := stretch{new(parts[i-1].high.Add(linear.Int(1))), new(parts[i].low.Sub(linear.Int(1)))}
			if gap.high.Sub(*gap.low).Cmp(linear.Int(maxHoles)) >= 0 {
				r.add(linear.Equal(r.inStretch(e, gap), linear.Expr{}))
				continue
			}
			for n := *gap.low; n.Cmp(*gap.high) <= 0 && !r.failed; n = n.Add(linear.Int(1)) {
				r.failed = !r.store.Distinguish(e.Plus(n.Neg()))
			}
		}
		return !r.failed
	})
}

var truth = linear.Constant(linear.Int(1))

// inStretch returns the truth of e's being in s.
func (r *reading) inStretch(e linear.Expr, s stretch) linear.Expr {
	reached, passed := truth, linear.Expr{}
	if s.low != nil {
		reached = r.apply(clp.AtLeast, e, linear.Constant(*s.low))
	}
	if s.high != nil {
		passed = r.apply(clp.AtLeast, e, truth.Plus(*s.high))
	}
	return reached.Sub(passed)
}

func (m *Machine) postFormula(w word) bool {
	return m.change(func(*constraints) bool {
		r := m.newReading(reified)
		return r.add(linear.Equal(r.truthOf(w, 0), truth))
	})
}

// truthOf returns a sum that is 1 if a formula holds, and otherwise 0.
func (r *reading) truthOf(w word, p path) (e linear.Expr) {
	w, p = w.deref(), r.step(p)+nested
	if accepts := r.comparisonOf(w, integerComparisons); accepts != 0 {
		return r.truthOfComparison(accepts, r.sum(w.arg(0), p), r.sum(w.arg(1), p))
	}
	switch {
	case w.principal() == functor(atomIn, 2):
		x := r.sum(w.arg(0), p)
		for _, s := range r.stretches(w.arg(1)) {
			e = e.Add(r.inStretch(x, s))
		}
		return e
	case !w.is(classCompound) || !slices.Contains(connectives, r.atoms.indicator(w.principal())):
		e = r.sum(w, p)
		r.add(linear.Constraint{Expr: e}, linear.AtMost(e, truth))
		return e
	case len(w.args()) == 1:
		return truth.Sub(r.truthOf(w.arg(0), p))
	}
	a, b := r.truthOf(w.arg(0), p), r.truthOf(w.arg(1), p)
	switch r.atoms.text(w.principal()) {
	case `#/\`:
		return r.truthOfComparison(greater, a.Add(b), truth)
	case `#\/`:
		return r.truthOfComparison(greater|equal, a.Add(b), truth)
	case "#==>":
		return r.truthOfComparison(less|equal, a, b)
	case "#<==":
		return r.truthOfComparison(greater|equal, a, b)
	case "#<==>":
		return r.truthOfComparison(equal, a, b)
	}
	return r.truthOfComparison(less|greater, a, b)
}

func (r *reading) truthOfComparison(accepts outcome, a, b linear.Expr) linear.Expr {
	switch accepts {
	case equal:
		return r.apply(clp.Same, a, b)
	case greater | equal:
		return r.apply(clp.AtLeast, a, b)
	case less | equal:
		return r.apply(clp.AtLeast, b, a)
	}
	return truth.Sub(r.truthOfComparison(opposite(accepts), a, b))
}

// opposite returns the outcomes of a comparison of numbers that another rejects.
func opposite(accepts outcome) outcome { return (less | equal | greater) &^ accepts }
