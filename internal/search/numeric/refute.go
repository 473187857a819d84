package numeric

import (
	"slices"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/transform"
)

// lemmas returns those with which the kernel refutes a claim. It fails if evaluation does not confirm the counterexample.
func (u *Unsafe) lemmas(m *budget.Meter, r *proof.Recorder, claim transform.Clause) ([]*transform.Rule, error) {
	c, query := eval.NewCertifier(m, r), u.steps[len(u.steps)-1]
	var lemmas []*transform.Rule
	for _, literal := range claim.Body {
		literal = query.Values.Apply(query.Rule.Instance.Apply(literal))
		lemma, err := c.Prove(transform.Clause{Head: literal}, func(g *proof.Goal) error { return u.derive(c, g) })
		if err != nil {
			return nil, err
		}
		lemmas = append(lemmas, lemma)
	}
	if claim.Head == transform.False {
		return lemmas, nil
	}
	denial, err := c.Denial(query.Values.Apply(query.Rule.Instance.Apply(claim.Head)))
	return append(lemmas, denial), err
}

// derive closes a goal whose head is a true literal. It folds the clauses of each
// rule with the solver's values, which leaves only ground tests to be evaluated.
func (u *Unsafe) derive(c *eval.Certifier, g *proof.Goal) error {
	for _, d := range u.steps {
		if d.Rule == nil || transform.Given(g.Head()) || g.Find(g.Head()) >= 0 {
			continue
		}
		for _, f := range slices.Backward(d.Rule.Folds) {
			f = f.Map(d.Values.Apply)
			for _, premise := range f.Premises {
				if _, err := c.Establish(g, premise); err != nil {
					return err
				}
			}
			if _, err := c.Record(g, f); err != nil {
				return err
			}
		}
	}
	if _, err := c.Establish(g, g.Head()); err != nil {
		return err
	}
	return g.Close()
}
