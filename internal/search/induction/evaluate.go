package induction

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A ground literal is proved, or denied, by evaluation.

// certifySteps bounds one evaluation, or one call of the solver, for the kernel. They are nanoseconds.
const certifySteps = 4_000_000_000

// evaluate makes a lemma of a ground claim.
func (e *emitter) evaluate(c *claim) (err error) {
	literal := c.Head
	if literal == transform.False {
		literal = c.Body[0]
	}
	if err := e.define(literal); err != nil {
		return err
	}
	certifier := eval.NewCertifier(unpaced(e.ctx).Sub(certifySteps), e.recorder)
	if c.Head == transform.False {
		c.rule, err = certifier.Denial(e.rename(literal))
		return err
	}
	c.rule, err = certifier.Prove(e.renameClause(c.Clause), func(g *proof.Goal) error {
		if err := e.pass(c.milestones, certifier, g); err != nil {
			return err
		}
		if _, err := certifier.Establish(g, g.Head()); err != nil {
			return err
		}
		return g.Close()
	})
	return err
}

// recentMilestones is how many earlier ones a milestone is derived from.
const recentMilestones = 4

// pass makes facts of the milestones of an evaluation, so that no search has to find its way again.
func (e *emitter) pass(milestones []term.Term, certifier *eval.Certifier, g *proof.Goal) error {
	for i, atom := range milestones {
		v := &eval.Solver{Meter: unpaced(e.ctx), Facts: map[*program.Predicate][]term.Term{}}
		for _, earlier := range milestones[max(0, i-recentMilestones):i] {
			v.Facts[e.program.Of(earlier)] = append(v.Facts[e.program.Of(earlier)], earlier)
		}
		v.Reset(0, closingSteps)
		if v.Decide(e.program.Atoms(atom)) != eval.True {
			return nil
		}
		for _, f := range derivation(v, whatever) {
			if _, err := certifier.Record(g, f); err != nil {
				return err
			}
		}
	}
	return nil
}

// evaluated returns a claim that the kernel is to get by evaluation: a ground literal,
// or that one implies false.
func (s *search) evaluated(source transform.Clause) *claim {
	c := s.newClaim(source, -1)
	c.proof, c.evaluated = new(proofTree), true
	return c
}

// compute closes the goal if something that it wants is ground, and evaluation shows it to be true.
func (d *deriver) compute(w fact) *proofTree {
	l, key := d.knowledge(), terms.Key(w.atom)
	if !term.Ground(w.atom) || transform.Given(w.atom) || l.computed[key] >= d.patience {
		return nil
	}
	d.tabulate()
	if d.decideAny(disjunction{{w.atom}}, nil, d.patience) != eval.True {
		l.computed[key] = d.patience
		return nil
	}
	c := d.evaluated(transform.Clause{Head: w.atom})
	c.milestones = l.prober.Milestones()
	return &proofTree{folds: []eval.Fold{{Clause: c.clause, Head: w.atom}}, support: supportOf(w.id)}
}
