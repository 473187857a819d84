package numeric

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/numeric/internal/horn"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// symbolTime is about how many nanoseconds it takes to instantiate and look up a symbol of a ground clause.
const symbolTime = 40

// A refutation has the kernel check a derivation. The search gave values only to the variables of
// the rules, so the derivations of the literals that it left to the solver are found here.
type refutation struct {
	*Prover
	meter     *budget.Meter
	evaluator *eval.Certifier
	// folds has the last step for each ground atom that is known to be true, and nil for a false one.
	folds map[string]*eval.Fold
}

// confirm takes a turn to refute a claim by one of its obligations. If there is no verdict,
// the derivation rests on something that the search could not see.
func (p *Prover) confirm(m *budget.Meter, r *proof.Recorder, alone strategy.Turn, claim string, obligation transform.Clause, derivation []horn.Instance) (o strategy.Outcome) {
	_ = alone(func() error {
		lemmas, err := p.refute(m.Sub(patience), r, obligation, derivation)
		if err == nil {
			o.Result, err = r.Refuted(claim, lemmas...)
		}
		return err
	})
	return o
}

// refute returns the lemmas with which the kernel refutes a claim, given a derivation of its query.
// It fails if evaluation does not confirm that.
func (p *Prover) refute(m *budget.Meter, r *proof.Recorder, claim transform.Clause, derivation []horn.Instance) ([]*transform.Rule, error) {
	x := refutation{p, m, eval.NewCertifier(m, r), map[string]*eval.Fold{}}
	for _, in := range derivation {
		for _, f := range slices.Backward(in.Rule.Folds) {
			f = f.Map(in.Values.Apply)
			if key := terms.Key(f.Head); x.folds[key] == nil { // a later one could rest on itself
				x.folds[key] = &f
			}
		}
	}
	query := derivation[len(derivation)-1]
	instance := func(literal term.Term) term.Term { return query.Values.Apply(query.Rule.Bindings.Apply(literal)) }
	var lemmas []*transform.Rule
	for _, literal := range claim.Body {
		lemma, err := x.evaluator.Prove(transform.Clause{Head: instance(literal)}, func(g *proof.Goal) error {
			if err := x.establish(g, g.Head()); err != nil {
				return err
			}
			return g.Close()
		})
		if err != nil {
			return nil, err
		}
		lemmas = append(lemmas, lemma)
	}
	if claim.Head == transform.False {
		return lemmas, nil
	}
	denial, err := x.evaluator.Denial(instance(claim.Head))
	return append(lemmas, denial), err
}

// establish makes a true ground literal a fact of g.
func (x *refutation) establish(g *proof.Goal, literal term.Term) error {
	if g.Find(literal) >= 0 {
		return nil
	}
	atom, negated := transform.AtomOf(literal)
	if negated && x.isHelper(atom) {
		return x.deny(g, atom)
	}
	f, err := x.fold(literal)
	if err != nil {
		return err
	}
	if f == nil {
		_, err := x.evaluator.Establish(g, literal)
		return err
	}
	for _, premise := range f.Premises {
		if err := x.establish(g, premise); err != nil {
			return err
		}
	}
	_, err = x.evaluator.Record(g, *f)
	return err
}

// isHelper reports whether an atom has clauses, and no recursion beneath them.
func (x *refutation) isHelper(atom term.Term) bool {
	p := x.system.Program.Of(atom)
	return p.Given == program.Ordinary && p.Functor != terms.Equals && !x.system.Recurses(p)
}

// deny makes the negation of a false atom a fact of g.
func (x *refutation) deny(g *proof.Goal, atom term.Term) error {
	side, err := g.Split(atom)
	if err != nil {
		return err
	}
	closed, err := solver.Close(x.meter, side, solver.Options{Program: x.system.Program, Facts: []int{side.Len() - 1}})
	if !closed && err == nil {
		return x.evaluator.Exhaust(side, side.Len()-1)
	}
	return err
}

// fold returns the last step in a derivation of a ground atom. It is nil if that is false, or is for the evaluator.
func (x *refutation) fold(atom term.Term) (*eval.Fold, error) {
	key := terms.Key(atom)
	if f, known := x.folds[key]; known || !x.isHelper(atom) {
		return f, nil
	}
	for _, c := range x.system.Program.Of(atom).Clauses {
		if err := x.meter.Spend(symbolTime * c.Size); err != nil {
			return nil, err
		}
		values := make(term.Subst, c.Span)
		if !values.Match(c.Head, atom) {
			continue
		}
		f := eval.Fold{Clause: c, Head: c.Head, Premises: c.Body}.Map(values.Apply)
		holds, err := x.solve(&f)
		if err != nil {
			return nil, err
		}
		if holds {
			x.folds[key] = &f
			return &f, nil
		}
	}
	x.folds[key] = nil
	return nil, nil
}

// solve reports whether the premises of f can be true, and gives their variables such values.
func (x *refutation) solve(f *eval.Fold) (bool, error) {
	plain := !slices.ContainsFunc(f.Premises, func(premise term.Term) bool { return !term.Ground(premise) })
	for i := 0; plain && i < len(f.Premises); i++ {
		atom, negated := transform.AtomOf(f.Premises[i])
		truth, decided := transform.Evaluate(atom)
		if sides, ok := term.As(atom, "=", 2); ok {
			truth, decided = term.Equal(sides.Arg(0), sides.Arg(1)), true
		} else if x.isHelper(atom) {
			last, err := x.fold(atom)
			if err != nil {
				return false, err
			}
			truth, decided = last != nil, true
		}
		if decided && truth == negated {
			return false, nil
		}
		plain = decided
	}
	if plain {
		return true, nil
	}
	s := solver.New(x.meter, solver.Options{Program: x.system.Program})
	s.Assert(f.Premises...)
	result, err := s.Check()
	if result == solver.Unsat || err != nil {
		return false, err
	}
	*f = f.Map(s.Value)
	return true, nil
}
