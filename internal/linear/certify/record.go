package certify

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/transform"
)

// record carries out a plan on a goal.
func (p *prover) record(g *proof.Goal, pl *plan) error {
	switch {
	case pl.cases == nil:
		return g.Sum(p.certificate(pl.sum)...)
	case pl.denial != nil:
		return p.recordDenial(g, pl)
	}
	// A trace nests the first goal of a split, so that should be the shorter.
	first, second := pl.cases[0], pl.cases[1]
	literal := p.premises[first.adds].Literal(p.name)
	if first.size > second.size {
		first, second, literal = second, first, transform.Negate(literal)
	}
	if err := p.recordCase(g, literal, first); err != nil {
		return err
	}
	return p.recordBranch(g, second)
}

// recordCase splits on a literal, and closes the goal that has it.
func (p *prover) recordCase(g *proof.Goal, literal term.Term, b branch) error {
	side, err := g.Split(literal)
	if err != nil {
		return err
	}
	return p.recordBranch(side, b)
}

func (p *prover) recordBranch(g *proof.Goal, b branch) error {
	p.premises[b.adds].fact = g.Len() - 1
	return p.record(g, b.plan)
}

func (p *prover) certificate(sum []part) []transform.Summand {
	summands := make([]transform.Summand, len(sum))
	for i, q := range sum {
		s := &summands[i]
		s.Times = q.times.Term(p.name)
		if !q.square.IsConstant() {
			s.Square = q.square.Term(p.name)
		}
		for _, id := range q.factors {
			s.Facts = append(s.Facts, p.premises[id].fact)
		}
	}
	return summands
}

// recordDenial refutes A > B and B > A, so that A =:= B follows and contradicts its negation.
func (p *prover) recordDenial(g *proof.Goal, pl *plan) error {
	denial := p.premises[*pl.denial].fact
	atom, _ := transform.AtomOf(g.Fact(denial))
	sides := term.Args(atom)
	for i, b := range pl.cases {
		if err := p.recordCase(g, transform.Negate(term.New(transform.AtMost, sides[i], sides[1-i])), b); err != nil {
			return err
		}
	}
	equation, err := g.Fold(g.Recorder().Law(transform.Antisymmetry), []int{g.Len() - 2, g.Len() - 1}, nil)
	if err == nil && !term.Equal(g.Fact(equation), atom) {
		equation, err = identify(g, sides, equation)
	}
	if err != nil {
		return err
	}
	return g.Close(equation, denial)
}

// identify derives A = B, for two variables or numbers, from the fact A =:= B.
func identify(g *proof.Goal, sides []term.Term, equation int) (int, error) {
	var on []int
	for _, side := range sides {
		at, err := isRational(g, side)
		if err != nil {
			return 0, err
		}
		on = append(on, at)
	}
	return g.Fold(g.Recorder().Law(transform.EqualNumbers), append(on, equation), nil)
}

// isRational finds or derives the fact that a number or a numeric variable is rational.
func isRational(g *proof.Goal, t term.Term) (int, error) {
	test := term.New(transform.Rational, t)
	if at := g.Find(test); at >= 0 {
		return at, nil
	}
	if term.Ground(t) {
		return g.Evaluate(test)
	}
	return g.Fold(g.Recorder().Law(transform.IntegerIsRational), []int{g.Find(term.New(transform.Integer, t))}, nil)
}
