package probe

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A choice is a free variable, with what the waiting literals say of it alone.
type choice struct {
	variable        term.Var
	guard           program.Given // Integer, Rational, or Ordinary if it need not be a number
	low, high       linear.Number
	hasLow, hasHigh bool
	computed        bool // it is the left side of an equation
}

func (c *choice) bounded() bool { return c.hasLow && c.hasHigh }

func (c *choice) width() linear.Number { return c.high.Sub(c.low) }

// narrow notes that l is positive, or if not strictly that it is not negative.
func (c *choice) narrow(l line, strictly bool) {
	root, gap := l.root(), linear.Int(0)
	if strictly && root.IsInt() && c.guard != program.Rational {
		gap = linear.Int(1)
	}
	if l.slope.Sign() > 0 {
		c.atLeast(root.Add(gap))
	} else {
		c.atMost(root.Sub(gap))
	}
}

func (c *choice) atLeast(n linear.Number) {
	if c.guard != program.Rational {
		n = n.Ceil()
	}
	if !c.hasLow || n.Cmp(c.low) > 0 {
		c.low, c.hasLow = n, true
	}
}

func (c *choice) atMost(n linear.Number) {
	if c.guard != program.Rational {
		n = n.Floor()
	}
	if !c.hasHigh || n.Cmp(c.high) < 0 {
		c.high, c.hasHigh = n, true
	}
}

// choose picks a variable of the waiting literals. Before a call it must be one that
// the call is given, and that some inequality tests.
func (p *Prober) choose(before *call, waiting []program.Atom) (best choice, ok bool) {
	if before != nil && !slices.ContainsFunc(waiting, func(a program.Atom) bool { return a.Pred.Mentioned().Given == program.AtMost }) {
		return best, false
	}
	choices := p.choices(waiting)
	if before != nil {
		choices = p.leadingTo(p.bindings.Apply(before.Term), choices, waiting)
	}
	rank := func(c *choice) int {
		switch {
		case c.bounded():
			return 0
		case c.computed:
			return 3
		case c.hasLow || c.hasHigh:
			return 1
		}
		return 2
	}
	for _, c := range choices {
		if !ok || rank(c) < rank(&best) || c.bounded() && c.width().Cmp(best.width()) < 0 {
			best, ok = *c, true
		}
	}
	return best, ok
}

// quotient finds a variable that is left at most one value, if the literals may have a division.
func (p *Prober) quotient(waiting []program.Atom) (c choice, ok bool) {
	isBound := func(a program.Atom) bool { return a.Pred.Mentioned().Given == program.AtMost }
	if !slices.ContainsFunc(waiting, isBound) || !slices.ContainsFunc(waiting, func(a program.Atom) bool { return multiplies(a.Term) }) {
		return c, false
	}
	for _, c := range p.choices(waiting) {
		if c.guard == program.Integer && c.bounded() && c.width().Sign() <= 0 {
			return *c, true
		}
	}
	return c, false
}

func multiplies(t term.Term) bool {
	c, ok := t.(*term.Compound)
	return ok && (c.Name() == "*" || multiplies(c.Arg(0)) || c.Arity() == 2 && multiplies(c.Arg(1)))
}

// leadingTo keeps the choices that are tested, and that atom has or is computed from.
func (p *Prober) leadingTo(atom term.Term, choices []*choice, waiting []program.Atom) []*choice {
	given, tested := slices.Collect(term.Vars(atom)), []term.Var(nil)
	for _, a := range slices.Backward(waiting) {
		variables := slices.Collect(term.Vars(p.bindings.Apply(a.Term)))
		if a.Pred.Mentioned().Given == program.AtMost {
			tested = append(tested, variables...)
		} else if a.Pred.Given == program.SameValue && slices.ContainsFunc(variables, func(v term.Var) bool { return slices.Contains(given, v) }) {
			given = append(given, variables...)
		}
	}
	return slices.DeleteFunc(choices, func(c *choice) bool {
		return !slices.Contains(given, c.variable) || !slices.Contains(tested, c.variable)
	})
}

func (p *Prober) choices(waiting []program.Atom) (choices []*choice) {
	p.take(1 + len(waiting)/2)
	of := func(v term.Var) *choice {
		at := slices.IndexFunc(choices, func(c *choice) bool { return c.variable == v })
		if at < 0 {
			at, choices = len(choices), append(choices, &choice{variable: v})
		}
		return choices[at]
	}
	for _, a := range waiting {
		literal := p.bindings.Apply(a.Term)
		if term.Size(literal) > maxValue {
			return nil
		}
		for v := range term.Vars(literal) {
			c := of(v)
			if a.Pred.Given == program.Integer || a.Pred.Given == program.Rational && c.guard == program.Ordinary {
				c.guard = a.Pred.Given
			}
			c.computed = c.computed || a.Pred.Given == program.SameValue && term.Args(literal)[0] == v
		}
	}
	for _, a := range waiting {
		if a.Pred.Mentioned().Given != program.AtMost {
			continue
		}
		atom, negated := transform.AtomOf(a.Term)
		l := p.excess(atom)
		if negated {
			l = l.negated()
		}
		if l.form == straight && !l.constant() {
			of(l.unknown).narrow(l, negated)
		}
	}
	for _, a := range waiting {
		if a.Pred.Given == program.SameValue {
			p.carryBounds(a.Term, choices)
		}
	}
	return choices
}

// carryBounds bounds one unknown of an equation by the other, as a quotient by its remainder.
func (p *Prober) carryBounds(equation term.Term, choices []*choice) {
	equation = p.bindings.Apply(equation)
	for _, from := range choices {
		if !from.bounded() || !terms.Contains(equation, from.variable) {
			continue
		}
		at := func(end linear.Number) line {
			defer p.bindings.Undo(p.bindings.Mark())
			p.bindings.Unify(from.variable, end.Term())
			return p.excess(equation)
		}
		a, b := at(from.low), at(from.high)
		if p.excess(equation).form != involved || a.form != straight || a.constant() || b.unknown != a.unknown || !a.slope.Equal(b.slope) {
			continue
		}
		to := choices[slices.IndexFunc(choices, func(c *choice) bool { return c.variable == a.unknown })]
		to.atLeast(a.root().Min(b.root()))
		to.atMost(a.root().Max(b.root()))
	}
}

// tries is how many random values a variable gets.
const tries = 3

// label gives values to a variable until rest succeeds.
func (p *Prober) label(c choice, rest func() bool) bool {
	try := func(value term.Term) bool {
		mark := p.bindings.Mark()
		if p.bindings.Unify(c.variable, value) && rest() {
			return true
		}
		p.bindings.Undo(mark)
		return false
	}
	if c.bounded() && c.guard == program.Integer && (p.deciding || c.width().Sign() <= 0) {
		for n := c.low; n.Cmp(c.high) <= 0 && p.steps >= 0; n = n.Add(linear.Int(1)) {
			if try(n.Term()) {
				return true
			}
		}
		return false
	}
	p.cut = true
	for i := 0; i < tries && p.steps >= 0; i++ {
		if try(p.value(c)) {
			return true
		}
	}
	return false
}

// value returns a random value for a choice.
func (p *Prober) value(c choice) term.Term {
	if c.guard == program.Ordinary && p.scale.Open && p.random.IntN(4) > 0 {
		return []term.Atom{"a", "b", "c"}[p.random.IntN(3)]
	}
	spread := p.scale.High - p.scale.Low + 1
	n, near := linear.Int(p.scale.Low+p.random.Int64N(spread)), linear.Int(p.random.Int64N(spread/2+1))
	if len(p.Landmarks) > 0 && p.random.IntN(16) == 0 {
		n = p.Landmarks[p.random.IntN(len(p.Landmarks))].Add(linear.Int(p.random.Int64N(3) - 1))
	}
	if c.guard == program.Rational && p.random.IntN(2) == 0 {
		n, near = n.Add(linear.Ratio(1, 2)), near.Add(linear.Ratio(1, 4))
	}
	within := (!c.hasLow || c.low.Cmp(n) <= 0) && (!c.hasHigh || n.Cmp(c.high) <= 0)
	switch {
	case within && (!c.hasLow && !c.hasHigh || p.random.IntN(4) > 0):
	case c.bounded() && near.Cmp(c.width()) > 0:
		n = c.low.Add(c.width().Mul(linear.Ratio(p.random.Int64N(17), 16)))
		if c.guard != program.Rational {
			n = n.Add(linear.Ratio(1, 2)).Floor()
		}
	case c.hasLow && (!c.hasHigh || p.random.IntN(2) == 0):
		n = c.low.Add(near)
	default:
		n = c.high.Sub(near)
	}
	return n.Term()
}

// anything gives a value to a variable on which a solution does not depend.
func (p *Prober) anything(v term.Var) term.Term {
	if p.bindings.Walk(v) == v {
		p.bindings.Unify(v, p.value(choice{}))
	}
	return p.bindings.Walk(v)
}
