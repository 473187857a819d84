package system

import (
	"context"
	"errors"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// refuteTime bounds the nanoseconds for one link of a run.
const refuteTime = 5_000_000_000

// Refuted has the kernel check a run of the view to a bad state, as a counterexample to
// the claim as it is written. The actions are nil unless Trans has them. The error is
// [eval.ErrUnbounded] if the run cannot be checked, as when a goal goes wrong on the way.
func (v *View) Refuted(ctx context.Context, states, actions []term.Term) (proof.Result, error) {
	m := budget.NewMeter(ctx)
	if len(v.refutable) > 0 { // it is an invariant of the same states, with more conditions
		views, _ := v.Views(&statement.Problem{Statement: transform.Statement{Name: v.Name, Obligations: v.refutable}})
		if len(views) == 0 {
			return proof.Result{}, errors.New("what a refutation must show is not about a run")
		}
		v = views[0]
	}
	run := []term.Term{term.New(v.System.Init.Name, states[0])}
	for i, next := range states[1:] {
		args := []term.Term{states[i], next}
		if v.System.Trans.Arity == 3 {
			args = []term.Term{states[i], actions[i], next}
		}
		run = append(run, term.New(v.System.Trans.Name, args...))
	}
	instances, err := v.instances(run, v.explainer(m))
	if err != nil {
		return proof.Result{}, err
	}
	c := eval.NewCertifier(m.Sub(len(instances)*refuteTime), v.recorder)
	var before *transform.Rule
	for _, link := range instances[:len(instances)-1] {
		if before, err = link.follow(c, before); err != nil {
			return proof.Result{}, err
		}
	}
	lemmas, err := instances[len(instances)-1].falsify(c, before)
	if err != nil {
		return proof.Result{}, err
	}
	return v.recorder.Refuted(v.Name, lemmas...)
}

// explainer evaluates the relations of the view, which the kernel need not have.
func (v *View) explainer(m *budget.Meter) explainer {
	known := program.FromKernel(v.kernel)
	p := program.New(func(f term.Functor) []transform.Clause {
		for _, r := range v.relations() {
			if r.Functor == f && r.clauses != nil {
				return r.clauses
			}
		}
		if eval.Disproof(v.recorder, terms.MostGeneral(f)) != nil { // its search may not end
			return nil
		}
		return known(f)
	})
	return func(atom term.Term) (clause int, body []term.Term, err error) {
		folds, err := eval.Derive(m.Sub(refuteTime), p, atom)
		if err != nil {
			return 0, nil, err
		}
		last := folds[len(folds)-1]
		return last.Clause.Number, last.Premises, nil
	}
}

// follow proves the head of a link, given the lemma for the one before it, if there is one.
func (link instance) follow(c *eval.Certifier, before *transform.Rule) (*transform.Rule, error) {
	return c.Prove(transform.Clause{Head: terms.Ground(link.Head)}, func(g *proof.Goal) (err error) {
		on := make([]int, len(link.Body))
		for i, literal := range link.Body {
			if i == link.call {
				on[i], err = g.Fold(before, nil, nil)
			} else {
				on[i], err = c.Establish(g, terms.Ground(literal))
			}
			if err != nil {
				return err
			}
		}
		if _, err := g.Fold(link.rule, on, g.Head()); err != nil {
			return err
		}
		return g.Close()
	})
}

// falsify returns the lemmas by which the kernel sees that an obligation fails, given that for its call.
func (obligation instance) falsify(c *eval.Certifier, call *transform.Rule) (lemmas []*transform.Rule, err error) {
	for i, literal := range obligation.Body {
		holds := call
		if i != obligation.call {
			holds, err = c.Lemma(terms.Ground(literal))
		}
		if err != nil {
			return nil, err
		}
		lemmas = append(lemmas, holds)
	}
	if obligation.Head == transform.False {
		return lemmas, nil
	}
	fails, err := c.Denial(terms.Ground(obligation.Head))
	return append(lemmas, fails), err
}
