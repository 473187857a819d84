package transform

import (
	"math/big"

	"github.com/pleat/pleat/engine/term"
)

// A Summand is a part of a certificate. It is an equation times any polynomial, or
// a product of inequalities times a positive number and perhaps a square.
//
// The fact A =:= B stands for A-B = 0, A =< B for B-A ≥ 0, and \+ A =< B for A-B > 0.
// An inequality whose sides are integral is first tightened: P > 0 becomes P-1 ≥ 0, and
// then the coefficients are divided by their greatest common divisor, the constant
// being left out of that and rounded down.
type Summand struct {
	Facts  []int
	Times  term.Term
	Square term.Term // what is squared, or nil
}

// Sum ends a goal by a certificate whose sum is a negative constant, or is 0 and has
// a strict product in it. A product is strict if all its factors still are after
// tightening, and it has no square. tests names the facts by which variables are numbers.
func (g *Goal) Sum(certificate []Summand, tests []int) (err error) {
	defer step("sum", &err)
	g.begin()
	r, sum, strict := g.readWith(tests), polynomial{}, false
	for _, s := range certificate {
		checkPositions(g.Len(), s.Facts...)
		times := r.read(s.Times)
		if len(s.Facts) == 1 && s.Square == nil && functor(g.Fact(s.Facts[0])) == sameValue {
			sides := term.Args(g.Fact(s.Facts[0]))
			r.addProduct(sum, times, r.difference(sides[0], sides[1]))
			continue
		}
		if value := term.Exact(s.Times); value == nil || value.Sign() <= 0 {
			refuse("only an equation may be multiplied by what is not a positive number")
		}
		product, allStrict := polynomial{"": big.NewRat(1, 1)}, s.Square == nil
		if s.Square != nil {
			root := r.read(s.Square)
			product = r.addProduct(polynomial{}, root, root)
		}
		for _, at := range s.Facts {
			atom, negated := AtomOf(g.Fact(at))
			if functor(atom) != atMost {
				refuse("atom %d is no inequality", at+1)
			}
			factor, isStrict := r.inequality(term.Args(atom), negated)
			product, allStrict = r.addProduct(polynomial{}, product, factor), allStrict && isStrict
		}
		r.addProduct(sum, times, product)
		strict = strict || allStrict
	}
	r.check(g.kernel)
	if sign := sum.constant().Sign(); !sum.isConstant() {
		refuse("the variables do not cancel")
	} else if sign > 0 || sign == 0 && !strict {
		refuse("the sum is %.30s, which is no contradiction", sum.constant().RatString())
	}
	g.replaceBy()
	return nil
}

// inequality returns the P of P ≥ 0, or if it is strict of P > 0.
func (r *reading) inequality(sides []term.Term, negated bool) (p polynomial, strict bool) {
	greater, lesser := sides[1], sides[0]
	if negated {
		greater, lesser = lesser, greater
	}
	r.fractional = false
	p = r.difference(greater, lesser)
	if r.fractional {
		return p, negated
	}
	if negated {
		r.add(p, "", big.NewRat(-1, 1))
	}
	if p.isConstant() {
		return p, false
	}
	divisor := new(big.Int)
	for m, c := range p {
		if m != "" {
			divisor.GCD(nil, nil, divisor, c.Num())
		}
	}
	tight := polynomial{}
	for m, c := range p { // Div rounds down, since the divisor is positive
		r.add(tight, m, new(big.Rat).SetInt(new(big.Int).Div(c.Num(), divisor)))
	}
	return tight, false
}
