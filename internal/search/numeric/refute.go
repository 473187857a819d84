package numeric

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// lemmas returns those with which the kernel refutes a claim. It fails if evaluation does not confirm the counterexample.
func (u *Unsafe) lemmas(m *budget.Meter, r *proof.Recorder, claim transform.Clause) ([]*transform.Rule, error) {
	c, p := eval.NewCertifier(m, r), program.New(program.FromKernel(r.Kernel()))
	var lemmas []*transform.Rule
	for _, literal := range claim.Body {
		literal = u.Instance.Apply(literal)
		lemma, err := c.Prove(transform.Clause{Head: literal}, func(g *proof.Goal) error { return u.derive(m, c, p, g) })
		if err != nil {
			return nil, err
		}
		lemmas = append(lemmas, lemma)
	}
	if claim.Head == transform.False {
		return lemmas, nil
	}
	denial, err := c.Denial(u.Instance.Apply(claim.Head))
	return append(lemmas, denial), err
}

// derive closes a goal whose head is a true literal. With the atoms of the derivation as
// facts, each is only one rule from those before it, however deep the whole is.
func (u *Unsafe) derive(m *budget.Meter, c *eval.Certifier, p *program.Program, g *proof.Goal) error {
	if transform.Given(g.Head()) {
		if _, err := c.Establish(g, g.Head()); err != nil {
			return err
		}
		return g.Close()
	}
	var facts []term.Term // the newest first
	callees := program.Reachable(p.Of(g.Head()))
	for _, atom := range append(slices.Clone(u.Derivation), g.Head()) {
		atom = terms.Ground(atom)
		if !slices.Contains(callees, p.Of(atom)) && !term.Equal(atom, g.Head()) || g.Find(g.Head()) >= 0 {
			continue
		}
		folds, err := eval.Derive(m, p, atom, facts...)
		for i := 0; err == nil && i < len(folds); i++ {
			_, err = c.Record(g, folds[i])
		}
		if err != nil {
			return err
		}
		facts = slices.Insert(facts, 0, atom)
	}
	return g.Close()
}
