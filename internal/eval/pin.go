package eval

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/linear/certify"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// The kernel does not bind a variable that an equation determines, and most cases end by
// a sum without that. Pinning a variable to its value takes a dozen steps, so it is left
// until a product, a negated atom or a recursion needs it.

// arithmetic reports whether a given literal is a comparison of numbers, or a type test that is not negated.
func arithmetic(literal term.Term) bool {
	atom, negated := transform.AtomOf(literal)
	tests := madeUp.Get()
	switch terms.Functor(atom) {
	case tests.comparisons[linear.NonNegative].Functor, tests.comparisons[linear.Zero].Functor:
		return true
	case tests.integer.Functor, tests.rational.Functor:
		return !negated
	}
	return false
}

// calculate gives the guide the arithmetic of a branch, and reports whether that may
// be satisfiable. It also returns the first factor of a product to get a value, or nil.
func (d *denial) calculate(b branch) (possible bool, factor term.Term) {
	var factors []term.Term
	var literals []program.Atom
	for _, fact := range b.givens {
		if literal := b.Fact(fact); arithmetic(literal) {
			factors, literals = appendFactors(factors, literal), append(literals, program.Atom{Pred: d.program.Of(literal), Term: literal})
		}
	}
	d.guide.determined = func(v term.Term) {
		if i := slices.IndexFunc(factors, func(f term.Term) bool { return d.guide.Walk(f) == v }); i >= 0 && factor == nil {
			factor = factors[i]
		}
	}
	possible = !slices.ContainsFunc(literals, func(a program.Atom) bool { return !d.guide.assume(given{Atom: a}) })
	d.guide.determined = nil
	return possible, factor
}

// appendFactors appends the variables of each product in t that has some on both sides.
func appendFactors(factors []term.Term, t term.Term) []term.Term {
	if product, ok := term.As(t, "*", 2); ok && !term.Ground(product.Arg(0)) && !term.Ground(product.Arg(1)) {
		for v := range term.Vars(t) {
			factors = append(factors, v)
		}
	} else if c, ok := t.(*term.Compound); ok && !term.Ground(c) {
		for _, arg := range c.All() {
			factors = appendFactors(factors, arg)
		}
	}
	return factors
}

func (c *Certifier) closeByArithmetic(g *proof.Goal, givens []int) error {
	facts := slices.DeleteFunc(slices.Clone(givens), func(fact int) bool {
		return !arithmetic(g.Fact(fact)) || terms.Callee(g.Fact(fact)).Arity == 1
	})
	if len(facts) == 0 {
		return ErrUnbounded
	}
	closed, err := certify.Close(c.meter, g, facts)
	if !closed {
		return cmp.Or(err, ErrUnbounded)
	}
	return err
}

// pinAndExhaust closes a branch after it has replaced v by the value that the guide has for it.
func (d *denial) pinAndExhaust(b branch, v term.Term) (err error) {
	if b.Goal, err = d.pin(b, v, d.guide.Walk(v)); err != nil {
		return err
	}
	return d.exhaust(b)
}

// pin returns the goal in which v is replaced by a number or a variable that the arithmetic of b makes it equal to.
func (d *denial) pin(b branch, v, value term.Term) (*proof.Goal, error) {
	same := term.New(transform.SameValue, v, value)
	equal := b.Find(same)
	if equal < 0 {
		side, err := b.Split(transform.Negate(same))
		if err != nil {
			return nil, err
		}
		equal = b.Len() - 1
		if err := d.closeByArithmetic(side, append(slices.Clip(b.givens), equal)); err != nil {
			return nil, err
		}
	}
	left, err := d.rational(b.Goal, v)
	if err != nil {
		return nil, err
	}
	right, err := d.rational(b.Goal, value)
	if err != nil {
		return nil, err
	}
	fact, err := b.Fold(d.recorder.Law(transform.EqualNumbers), []int{left, right, equal}, nil)
	if err != nil {
		return nil, err
	}
	cases, err := b.Unfold(fact, false)
	if err != nil {
		return nil, err
	}
	return cases[0], nil
}

// rational returns the fact that a number, or a variable that is typed, is rational.
func (d *denial) rational(g *proof.Goal, t term.Term) (int, error) {
	test := term.New(transform.Rational, t)
	if fact := g.Find(test); fact >= 0 {
		return fact, nil
	}
	if !terms.IsVar(t) {
		return g.Evaluate(test)
	}
	return g.Fold(d.recorder.Law(transform.IntegerIsRational), []int{g.Find(term.New(transform.Integer, t))}, nil)
}

// enumerate closes a branch that has only given literals: by their arithmetic, or else
// by taking the least value of a bounded integer, and then the rest.
func (d *denial) enumerate(b branch) error {
	v, r := d.bounded(b)
	if v == nil {
		return d.closeByArithmetic(b.Goal, b.givens)
	}
	side, err := b.Split(term.New(transform.AtMost, v, r.Lo.Value.Term()))
	if err != nil {
		return err
	}
	least := branch{side, nil, b.givens}.with(side.Len()-1, nil)
	if least.Goal, err = d.pin(least, v, r.Lo.Value.Term()); err != nil {
		return err
	}
	if err := d.exhaust(least); err != nil {
		return err
	}
	return d.exhaust(b.with(b.Len()-1, nil))
}

// bounded returns a variable of b with finitely many values, or nil. It is nil too if the linear part of b has no solution.
func (d *denial) bounded(b branch) (term.Term, Range) {
	if !d.guide.consistent() {
		return nil, Range{}
	}
	if v, bounds := d.guide.narrowest(); v != nil {
		return v, bounds.Range
	}
	for _, fact := range b.givens {
		for v := range term.Vars(d.guide.Apply(b.Fact(fact))) {
			if r, _, ok := d.guide.rangeOf(v); ok && (r.finite() || r.single()) {
				return v, r
			}
		}
	}
	return nil, Range{}
}
