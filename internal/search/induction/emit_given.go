package induction

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/transform"
)

// name does the lets that g has not had yet, and returns vars with their variables.
func (e *emitter) name(lets []let, g *proof.Goal, vars term.Subst) (term.Subst, error) {
	for _, l := range lets {
		vars = slices.Concat(vars, make(term.Subst, max(0, int(l.variable)+1-len(vars))))
		var err error
		if l.divisor == nil {
			vars[l.variable], err = g.Let(vars.Apply(l.value))
		} else if err = e.have(g, vars.Apply(l.positive())); err == nil {
			vars[l.variable], err = g.Floor(vars.Apply(l.value), vars.Apply(l.divisor))
		}
		if err != nil {
			return nil, err
		}
	}
	return vars, nil
}

// fold does f on g, after getting from the solver the premises that are no facts.
func (e *emitter) fold(f eval.Fold, g *proof.Goal, vars term.Subst) error {
	if err := e.define(f.Head); err != nil {
		return err
	}
	f = f.Map(func(atom term.Term) term.Term { return vars.Apply(e.rename(atom)) })
	if g.Find(f.Head) >= 0 {
		return nil
	}
	for _, premise := range f.Premises {
		if isIdentity(premise) {
			continue
		}
		if err := e.have(g, premise); err != nil {
			return err
		}
	}
	_, err := f.Record(e.recorder.Kernel(), g)
	return err
}

// have makes a fact of a literal that follows from the facts of g by arithmetic and equality.
func (e *emitter) have(g *proof.Goal, literal term.Term) error {
	if g.Find(literal) >= 0 {
		return nil
	}
	if holds, decided := transform.Evaluate(literal); holds && decided {
		_, err := g.Evaluate(literal)
		return err
	}
	otherwise, err := g.Split(transform.Negate(literal))
	if err != nil {
		return err
	}
	return e.close(otherwise)
}

// close ends g at once if it can, and otherwise by the solver.
func (e *emitter) close(g *proof.Goal) error {
	if g.CloseAnyhow() == nil {
		return nil
	}
	closed, err := solver.Close(unpaced(e.ctx), g, solver.Options{Opaque: func(term.Functor) bool { return true }})
	if err == nil && !closed {
		return fmt.Errorf("%w: the solver does not close it", errOutOfStep)
	}
	return err
}

func (e *emitter) split(p *proofTree, g *proof.Goal, vars term.Subst) error {
	if err := e.define(p.atom); err != nil {
		return err
	}
	holds, err := g.Split(vars.Apply(e.rename(p.atom)))
	if err != nil {
		return err
	}
	if err := e.follow(p.cases[0].proof, holds, vars); err != nil {
		return err
	}
	return e.follow(p.cases[1].proof, g, vars)
}

// evaluationSteps bounds the evaluation of one ground claim, in nanoseconds.
const evaluationSteps = 4_000_000_000

// evaluate makes a lemma of a ground claim.
func (e *emitter) evaluate(c *claim) (err error) {
	literal := c.Head
	if literal == transform.False {
		literal = c.Body[0]
	}
	if err := e.define(literal); err != nil {
		return err
	}
	certifier := eval.NewCertifier(unpaced(e.ctx).Sub(evaluationSteps), e.recorder)
	if c.Head == transform.False {
		c.rule, err = certifier.Denial(e.rename(literal))
	} else {
		c.rule, err = certifier.Lemma(e.rename(literal))
	}
	return err
}
