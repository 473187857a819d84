package proof

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// tests returns the facts that make the variables of some terms numbers: for each
// integer(V) if g has that, and otherwise '$rational'(V).
func (g *Goal) tests(ts ...term.Term) (facts []int) {
	_, variables := term.Renumber(ts...)
	for _, v := range variables {
		at := g.Find(term.New(transform.Integer, v))
		if at < 0 {
			at = g.Find(term.New(transform.Rational, v))
		}
		if at >= 0 {
			facts = append(facts, at)
		}
	}
	return facts
}

// Sum ends a goal by a certificate: see [transform.Goal.Sum]. A variable is integral
// whenever integer(V) is a fact.
func (g *Goal) Sum(certificate ...transform.Summand) error {
	if len(certificate) == 0 {
		return refuse("sum", "the certificate is empty")
	}
	var read, written []term.Term
	for _, s := range certificate {
		read, written = append(read, s.Times), append(written, summandTerm(s))
		if s.Square != nil {
			read = append(read, s.Square)
		}
		for _, at := range s.Facts {
			if 0 <= at && at < g.Len() {
				read = append(read, g.Fact(at))
			}
		}
	}
	if err := g.kernelGoal.Sum(certificate, g.tests(read...)); err != nil {
		return err
	}
	last := len(written) - 1
	g.record(step{verb: "sum", term: g.toNames(term.Chain(",", written[:last], written[last]))})
	return nil
}

// summandTerm returns Times*square(Square)*[Fact, ...], without the factors that are 1.
func summandTerm(s transform.Summand) term.Term {
	var factors, facts []term.Term
	if s.Times != term.Int(1) {
		factors = append(factors, s.Times)
	}
	if s.Square != nil {
		factors = append(factors, term.New("square", s.Square))
	}
	for _, at := range s.Facts {
		facts = append(facts, term.Int(at+1))
	}
	factors = append(factors, term.List(facts...))
	product := factors[0]
	for _, factor := range factors[1:] {
		product = term.New("*", product, factor)
	}
	return product
}

// readSummand is the converse of summandTerm.
func readSummand(t term.Term) (s transform.Summand, ok bool) {
	lastFactor := func() (last term.Term) {
		if product, ok := term.As(s.Times, "*", 2); ok {
			s.Times, last = product.Arg(0), product.Arg(1)
		} else {
			s.Times, last = term.Int(1), s.Times
		}
		return last
	}
	s.Times = t
	facts, tail := term.Items(lastFactor())
	times := s.Times
	if square, ok := term.As(lastFactor(), "square", 1); ok {
		s.Square = square.Arg(0)
	} else {
		s.Times = times
	}
	for _, fact := range facts {
		n, _ := fact.(term.Int)
		s.Facts = append(s.Facts, int(n)-1)
	}
	return s, tail == term.Nil && !slices.ContainsFunc(s.Facts, func(at int) bool { return at < 0 })
}

// Let names the value of an expression by a new variable: see [transform.Goal.Let].
func (g *Goal) Let(e term.Term) (term.Var, error) {
	s := step{verb: "let", term: g.toNames(e)}
	z, err := g.kernelGoal.Let(e, g.tests(e))
	if err == nil {
		g.record(s)
	}
	return z, err
}

// Floor names the floor of a/b by a new variable: see [transform.Goal.Floor].
// \+ b =< 0 must be a fact, unless b is a number.
func (g *Goal) Floor(a, b term.Term) (term.Var, error) {
	positive := transform.Negate(term.New(transform.AtMost, b, term.Int(0)))
	at := g.Find(positive)
	if at < 0 && !term.Ground(b) {
		return 0, refuse("let", "%s is not a fact", brief(formatTerm(g.toNames(positive))))
	}
	if at < 0 {
		var err error
		if at, err = g.Evaluate(positive); err != nil {
			return 0, err
		}
	}
	s := step{verb: "let", term: g.toNames(term.New("floor", term.New("/", a, b)))}
	z, err := g.kernelGoal.Floor(a, at, g.tests(a, b))
	if err == nil {
		g.record(s)
	}
	return z, err
}
