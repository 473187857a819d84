package explore

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/linear"
)

// WorkTime is about how many nanoseconds a unit of work takes in a system with given literals.
const WorkTime = 128

// In nanoseconds: what comparing a zone with the others may take, and setting up one entailment.
const maxEntailment, entailmentTime = 50_000_000, 1000

// A cover holds the zones that have been reached, by the states' form without their numbers.
type cover map[string][]Move

// add reports whether some of the states that m leads to may lie outside each zone of
// the cover, and then adds them if they are a zone.
func (c *cover) add(s *System, m Move) (bool, error) {
	if len(m.Zone.Integers) == 0 && len(*c) == 0 {
		return true, nil
	}
	key := AppendForm(nil, m.State)
	if older := (*c)[string(key)]; len(older) > 0 {
		start := s.clock.Steps()
		covered := s.covered(s.clock.Sub(maxEntailment), m, older)
		if err := s.meter.Spend((s.clock.Steps() - start) / WorkTime); covered || err != nil {
			return false, err
		}
	}
	if len(m.Zone.Integers) > 0 && m.Zone.Hidden == 0 {
		if *c == nil {
			*c = cover{}
		}
		(*c)[string(key)] = append((*c)[string(key)], m)
	}
	return true, nil
}

// AppendForm appends bytes that two states share if they differ only in numbers and variables.
func AppendForm(key []byte, t term.Term) []byte {
	for {
		switch x := t.(type) {
		case term.Var, term.Int, term.Big, term.Fraction:
			return append(key, 0)
		case *term.Compound:
			last := x.Arity() - 1
			key = append(append(key, x.Name()...), 1, byte(last))
			for i := range last {
				key = AppendForm(key, x.Arg(i))
			}
			t = x.Arg(last)
		default:
			return term.AppendKey(key, t)
		}
	}
}

// covered reports whether one of some zones is known to have all the states of inner.
func (s *System) covered(m *budget.Meter, inner Move, outer []Move) bool {
	z, simplex := inner.Zone, &s.simplex
	z.Load(simplex)
	if _, err := simplex.Check(m); err != nil {
		return false
	}
	point := make([]linear.Number, len(z.Integers)) // of inner: it rules out most zones
	for x := range point {
		point[x] = simplex.Value(linear.Var(x))
	}
	var values term.Subst
	at := func(x linear.Var) linear.Number {
		if v, ok := values[x].(term.Var); ok {
			return point[v]
		}
		n, _ := linear.NumberOf(values[x])
		return n
	}
	for _, o := range slices.Backward(outer) {
		values = append(values[:0], make(term.Subst, len(o.Zone.Integers))...)
		if m.Spend(10*term.Size(o.State)+100) != nil {
			return false
		}
		if !values.Match(o.State, inner.State) || !typesFit(values, o.Zone.Integers, z.Integers) ||
			slices.ContainsFunc(o.Zone.Constraints, func(c linear.Constraint) bool { return !c.Holds(at) }) {
			continue
		}
		if !slices.ContainsFunc(o.Zone.Constraints, func(c linear.Constraint) bool {
			m.Spend(entailmentTime)
			c.Expr = substitute(c.Expr, values)
			entailed, _ := simplex.Entails(m, c)
			return !entailed
		}) {
			return true
		}
	}
	return false
}

// typesFit reports whether each variable of an outer zone has a value of its type.
func typesFit(values term.Subst, outer, inner []bool) bool {
	for x, value := range values {
		n, fits := linear.NumberOf(value)
		integer := n.IsInt()
		if v, ok := value.(term.Var); ok {
			fits, integer = true, inner[v]
		}
		if !fits || outer[x] && !integer {
			return false
		}
	}
	return true
}

func substitute(e linear.Expr, values term.Subst) linear.Expr {
	var terms []linear.Term
	constant := e.Const
	for _, t := range e.Terms {
		if v, ok := values[t.Var].(term.Var); ok {
			terms = append(terms, linear.Term{Var: linear.Var(v), Times: t.Times})
		} else {
			n, _ := linear.NumberOf(values[t.Var])
			constant = constant.Add(n.Mul(t.Times))
		}
	}
	return linear.Sum(terms, constant)
}
