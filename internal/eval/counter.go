package eval

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// undercounts reports whether a call asks for less than its [program.Counter] can be.
func (s *Solver) undercounts(a program.Atom) bool {
	counter := a.Pred.Counter
	if counter == nil {
		return false
	}
	n, known := s.Walk(a.Term.(*term.Compound).Arg(counter.Argument)).(term.Int)
	return known && n < counter.Least
}

// denyCount closes a branch whose arithmetic makes a subgoal undercount.
func (d *denial) denyCount(b branch, fact int) error {
	pred := d.program.Of(b.Fact(fact))
	if lemma := d.counted[pred]; lemma != nil {
		return d.applyCount(b, lemma, fact)
	}
	return &lemmaWanted{func() error { return d.proveCount(pred) }}
}

// countLiterals returns the literals that say that the counter of an atom is an integer, and too small.
func (c *Certifier) countLiterals(atom term.Term) (integer, below term.Term) {
	counter := c.program.Of(atom).Counter
	n := atom.(*term.Compound).Arg(counter.Argument)
	return term.New(transform.Integer, n), transform.Negate(term.New(transform.AtMost, counter.Least, n))
}

func (c *Certifier) applyCount(b branch, lemma *transform.Rule, fact int) error {
	integer, below := c.countLiterals(b.Fact(fact))
	typed, err := c.Establish(b.Goal, integer)
	if err != nil {
		return err
	}
	side, err := b.Split(transform.Negate(below))
	if err != nil {
		return err
	}
	if err := c.closeByArithmetic(side, branch{side, nil, b.givens}.with(side.Len()-1, nil).givens); err != nil {
		return err
	}
	return closeBy(b.Goal, lemma, fact, typed, b.Len()-1)
}

// proveCount proves by induction that no true atom of pred undercounts.
func (c *Certifier) proveCount(pred *program.Predicate) error {
	atom := terms.MostGeneral(pred.Functor)
	integer, below := c.countLiterals(atom)
	claim := transform.Clause{Head: transform.False, Body: []term.Term{atom, integer, below}}
	var lemma *transform.Rule
	err := c.block(func() (err error) {
		var g *proof.Goal
		if lemma, g, err = c.recorder.Claim(claim, 0); err != nil {
			return err
		}
		cases, err := g.Unfold(0, true)
		for i := 0; err == nil && i < len(cases); i++ {
			err = c.countCase(branch{Goal: cases[i]}.with(1, nil), pred, lemma)
		}
		return err
	})
	if err == nil {
		c.counted[pred] = lemma
	}
	return err
}

func (c *Certifier) countCase(b branch, pred *program.Predicate, hypothesis *transform.Rule) error {
	for _, sub := range b.pending {
		if c.program.Of(b.Fact(sub.fact)) == pred {
			return c.applyCount(b, hypothesis, sub.fact)
		}
	}
	return b.CloseAnyhow()
}
