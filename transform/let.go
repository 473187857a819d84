package transform

import "github.com/pleat/pleat/engine/term"

// Let names the value of an expression E by a new variable Z, which it returns. It adds
// the facts '$rational'(Z) and Z =:= E, and then integer(Z) if E is integral. tests
// names the facts by which variables are numbers.
func (g *Goal) Let(e term.Term, tests []int) (_ term.Var, err error) {
	defer step("let", &err)
	g.begin()
	z, integral := g.newNumber(tests, e)
	g.add(term.New(Rational, z), term.New(SameValue, z, e))
	if integral {
		g.add(term.New(Integer, z))
	}
	return z, nil
}

// Floor is like [Goal.Let] for the floor of A/B, where the fact at positive is \+ B =< 0.
// It adds integer(Z), Z*B =< A and \+ (Z+1)*B =< A.
func (g *Goal) Floor(a term.Term, positive int, tests []int) (_ term.Var, err error) {
	defer step("let", &err)
	g.begin(positive)
	atom, negated := AtomOf(g.Fact(positive))
	comparison, ok := term.As(atom, AtMost, 2)
	if !ok || !negated || comparison.Arg(1) != term.Int(0) {
		refuse(`atom %d is not \+ B =< 0, for the divisor B`, positive+1)
	}
	b := comparison.Arg(0)
	z, _ := g.newNumber(tests, term.New("+", a, b))
	g.add(term.New(Integer, z), term.New(AtMost, term.New("*", z, b), a),
		Negate(term.New(AtMost, term.New("*", term.New("+", z, term.Int(1)), b), a)))
	return z, nil
}

// newNumber requires e to be readable, and returns a variable that g does not have.
func (g *Goal) newNumber(tests []int, e term.Term) (z term.Var, integral bool) {
	r := g.readWith(tests)
	r.read(e)
	r.check(g.kernel)
	checkSize(term.Var(g.span))
	return term.Var(g.span), !r.fractional
}
