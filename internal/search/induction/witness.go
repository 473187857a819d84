package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// An existential number gets its value from a let: the solution of an equation, a bound, or a quotient.

// isolated is [isolate] for the only unknown of a comparison, and nil if there are several.
func (d *deriver) isolated(comparison term.Term) term.Term {
	if unknowns := d.unknowns(comparison); len(unknowns) == 1 {
		return isolate(comparison, unknowns[0])
	}
	return nil
}

// isolate returns the value of a variable at which the sides of a comparison are equal, or nil
// unless the variable occurs once, and is only added or subtracted.
func isolate(comparison, v term.Term) term.Term {
	difference, sign, occurrences := differenceOf(comparison), 0, 0
	eachSummand(difference, 1, func(part term.Term, its int) {
		if part == v {
			sign = its
		}
		if terms.Contains(part, v) {
			occurrences++
		}
	})
	if sign == 0 || occurrences > 1 {
		return nil
	}
	return partOf(difference, -sign, func(part term.Term) bool { return part != v })
}

func differenceOf(comparison term.Term) term.Term {
	return term.New("-", argument(comparison, 1), argument(comparison, 0))
}

// solveFor binds the unknown of an equation, and reports whether that made it true.
func (d *deriver) solveFor(equation term.Term) bool {
	value := d.valueOf(d.isolated(equation))
	if value == nil {
		d.stall()
		return false
	}
	return d.u.Unify(d.unknowns(equation)[0], value) && d.test(d.u.Apply(equation))
}

// valueOf returns a number or a variable that is equal to an expression, or nil.
func (d *deriver) valueOf(e term.Term) term.Term {
	reader := linear.Reader{Variable: func(v term.Var) (linear.Var, bool) { return linear.Var(v), d.theory.numeric(v) }}
	if sum, ok := reader.Expr(e); ok && sum.IsConstant() {
		return sum.Const.Term()
	} else if ok && len(sum.Terms) == 1 && sum.Equal(linear.Variable(sum.Terms[0].Var)) {
		return term.Var(sum.Terms[0].Var)
	}
	return d.named(let{value: e})
}

// named returns a variable with the facts of a let, which is a new one only if need be.
// It returns nil if the kernel would refuse the let.
func (d *deriver) named(l let) term.Term {
	l.variable, l.integral = term.Var(d.goal.span+len(d.lets)), true
	if !d.readable(l.value, &l) || l.divisor != nil && !d.readable(l.divisor, &l) {
		return nil
	}
	if l.divisor != nil {
		positive := d.theory.entails(l.positive())
		if !positive.follows {
			return nil
		}
		l.support = supportOf(positive.facts...)
	}
	if v := d.earlier(l); v != nil {
		return v
	}
	if len(d.lets) == maxLets {
		return nil
	}
	d.lets = append(d.lets, l)
	d.theory.define(l)
	return l.variable
}

// earlier returns a variable of which the facts say what a let would, or nil.
func (d *deriver) earlier(l let) term.Term {
	for _, f := range d.theory.facts {
		if term.Ground(f.atom) {
			continue
		}
		l.variable = terms.Variables(f.atom)[0].(term.Var)
		if term.Equal(l.facts()[0], f.atom) && (l.divisor == nil || d.goal.find(l.facts()[1]) >= 0 || f.id == 0) {
			return l.variable
		}
	}
	return nil
}

// readable reports whether e is an expression of numbers, and notes in l if it is not integral.
func (d *deriver) readable(e term.Term, l *let) bool {
	c, ok := e.(*term.Compound)
	if !ok {
		_, fraction := e.(term.Fraction)
		l.integral = l.integral && !fraction && (!terms.IsVar(e) || d.theory.guards[e].integral)
		return d.theory.numeric(e)
	}
	operator := c.Name() == "-" && c.Arity() <= 2 || (c.Name() == "+" || c.Name() == "*") && c.Arity() == 2
	return operator && d.readable(c.Arg(0), l) && d.readable(c.Arg(c.Arity()-1), l)
}

// letsIn returns the lets on which some terms depend, in order.
func (d *deriver) letsIn(ts ...term.Term) (lets []let) {
	for _, l := range slices.Backward(d.lets) {
		if slices.ContainsFunc(ts, func(t term.Term) bool { return terms.Contains(t, l.variable) }) {
			lets, ts = append(lets, l), append(slices.Clip(ts), l.facts()[0])
		}
	}
	slices.Reverse(lets)
	return lets
}

// guessWitness tries values for an unknown of the given literals that are all that is left.
func (d *deriver) guessWitness(todo []subgoal, found func() bool) bool {
	var literals []term.Term
	for _, sub := range todo {
		literals = append(literals, d.u.Apply(sub.atom))
	}
	unknown, values := d.candidates(literals)
	if !slices.ContainsFunc(todo, func(sub subgoal) bool { return !sub.premise }) {
		values = nil // the instance of a claim would be arbitrary
	} else if unknown == nil {
		unknown, values = d.unknowns(literals[0])[0], []term.Term{term.Int(0), term.Int(1)}
	}
	// A wrong guess would leave conditions that are not worth a split.
	defer func(opening bool) { d.opening = opening }(d.opening)
	start := d.here()
	for _, d.opening = range slices.Compact([]bool{false, d.opening}) {
		for _, e := range values {
			if value := d.valueOf(e); value != nil && d.u.Unify(unknown, value) && d.run(todo, found) {
				return true
			}
			d.undo(start)
		}
		values = values[:min(1, len(values))]
	}
	d.stall()
	return false
}

// candidates returns an unknown of some literals, and expressions to try for it.
func (d *deriver) candidates(literals []term.Term) (unknown term.Term, values []term.Term) {
	for _, literal := range literals {
		if atom, _ := transform.AtomOf(literal); isComparison(atom) {
			if quotient, divisor := d.product(atom); quotient != nil {
				return quotient, d.quotients(atom, divisor)
			}
		}
	}
	for _, literal := range literals {
		atom, _ := transform.AtomOf(literal)
		if !isComparison(atom) || d.isolated(atom) == nil || unknown != nil && !terms.Contains(atom, unknown) {
			continue
		}
		bound := d.isolated(atom)
		unknown = d.unknowns(atom)[0]
		values = append(values, bound, term.New("+", bound, term.Int(1)), term.New("-", bound, term.Int(1)))
	}
	return unknown, values
}

// product finds in a comparison an unknown that is multiplied by something known.
func (d *deriver) product(comparison term.Term) (unknown, factor term.Term) {
	eachSubterm(comparison, func(t term.Term) {
		e, ok := term.As(t, "*", 2)
		for i := 0; ok && i < 2 && unknown == nil; i++ {
			if d.unknown(e.Arg(i)) && d.known(e.Arg(1-i)) {
				unknown, factor = e.Arg(i), e.Arg(1-i)
			}
		}
	})
	return unknown, factor
}

// eachSummand visits the parts of a sum, each with its sign.
func eachSummand(e term.Term, sign int, visit func(part term.Term, sign int)) {
	if sum, ok := term.As(e, "+", 2); ok {
		eachSummand(sum.Arg(0), sign, visit)
		eachSummand(sum.Arg(1), sign, visit)
	} else if difference, ok := term.As(e, "-", 2); ok {
		eachSummand(difference.Arg(0), sign, visit)
		eachSummand(difference.Arg(1), -sign, visit)
	} else if opposite, ok := term.As(e, "-", 1); ok {
		eachSummand(opposite.Arg(0), -sign, visit)
	} else {
		visit(e, sign)
	}
}

// signOfProduct returns that of the part of a sum in which an unknown is multiplied.
func (d *deriver) signOfProduct(e term.Term) (found int) {
	eachSummand(e, 1, func(part term.Term, sign int) {
		if isCompound(part) && !d.known(part) {
			found = sign
		}
	})
	return found
}

// partOf returns the parts of a sum that are to be kept, times a sign.
func partOf(e term.Term, sign int, keep func(term.Term) bool) term.Term {
	var sum term.Term = term.Int(0)
	eachSummand(e, sign, func(part term.Term, sign int) {
		switch {
		case !keep(part) || part == term.Int(0):
		case sign < 0:
			sum = term.New("-", sum, part)
		case sum == term.Int(0):
			sum = part
		default:
			sum = term.New("+", sum, part)
		}
	})
	return sum
}

// quotients returns values for an unknown that a comparison multiplies by divisor: the rest
// of it, divided exactly by way of the goal's equations, or else rounded.
func (d *deriver) quotients(comparison, divisor term.Term) (values []term.Term) {
	difference := differenceOf(comparison)
	dividend := partOf(difference, -d.signOfProduct(difference), d.known)
	if !term.Ground(divisor) {
		if exact := d.divide(dividend, divisor, nil); exact != nil {
			values = append(values, exact)
		}
	}
	for _, l := range []let{{value: dividend, divisor: divisor}, {value: term.New("-", dividend), divisor: term.New("-", divisor)}} {
		if floor := d.named(l); floor != nil {
			values = append(values, floor, term.New("+", floor, term.Int(1)), term.New("-", floor, term.Int(1)))
		}
	}
	return values
}

// maxSubstitutions bounds the equations, one within another, by which a dividend is rewritten.
const maxSubstitutions = 5

// divide returns an expression that gives e when multiplied by divisor, or nil. It puts for
// a variable what an equation says of it, unless that is among those used.
func (d *deriver) divide(e, divisor term.Term, used []term.Term) term.Term {
	c, ok := e.(*term.Compound)
	switch {
	case term.Equal(e, divisor):
		return term.Int(1)
	case e == term.Int(0):
		return e
	case !ok:
		return d.divideValue(e, divisor, used)
	}
	parts := term.Args(c)
	for i, part := range parts {
		quotient := d.divide(part, divisor, used)
		if quotient != nil && c.Name() == "*" {
			return term.New("*", quotient, parts[1-i])
		}
		if quotient == nil && (c.Name() != "*" || i == 1) {
			return nil
		}
		if quotient != nil {
			parts[i] = quotient
		}
	}
	return term.New(c.Name(), parts...)
}

func (d *deriver) divideValue(v, divisor term.Term, used []term.Term) term.Term {
	if !terms.IsVar(v) || len(used) == maxSubstitutions || d.steps <= 0 {
		return nil
	}
	for _, f := range d.theory.facts {
		if terms.Functor(f.atom).Name != transform.SameValue || !terms.Contains(f.atom, v) || among(used, f.atom) {
			continue
		}
		d.steps--
		if value := isolate(f.atom, v); value != nil {
			if quotient := d.divide(value, divisor, append(slices.Clip(used), f.atom)); quotient != nil {
				return quotient
			}
		}
	}
	return nil
}
