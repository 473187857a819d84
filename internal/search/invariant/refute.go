package invariant

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/internal/flow"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/internal/search/system"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// maxFailureSteps bounds the facts of all the goals that show a state not to satisfy a predicate.
const maxFailureSteps = 100_000 * flow.UnfoldCost

// refute has the kernel check the bad run, as a counterexample to the claim as it is written.
func (s *search) refute() (_ strategy.Outcome, err error) {
	run := s.shortcut
	if s.bugs.Found() {
		if run, err = s.bugs.Run(); err != nil {
			return strategy.Outcome{}, err
		}
	}
	o := strategy.Outcome{States: []term.Term{run[0].State}}
	atoms := []term.Term{term.New(s.problem.System.Init.Name, run[0].State)}
	for i, m := range run[1:] {
		atoms = append(atoms, s.system.Trans(run[i].State, m))
		o.States, o.Clauses = append(o.States, m.State), append(o.Clauses, m.Clause)
		if m.Action != nil {
			o.Actions = append(o.Actions, m.Action)
		}
	}
	instances, err := s.problem.Instances(atoms, s.clauseFor)
	if err != nil {
		return strategy.Outcome{}, err
	}
	err = s.alone(func() (err error) {
		o.Result, err = s.falsify(instances)
		return err
	})
	return o, err
}

// clauseFor is a [system.Explainer].
func (s *search) clauseFor(atom term.Term) (clause int, body []term.Term, err error) {
	folds, err := s.system.Derive(atom)
	if err != nil {
		return 0, nil, err
	}
	last := folds[len(folds)-1]
	return last.Clause.Number, last.Premises, nil
}

// falsify proves a lemma for each link of a chain, and then that the obligation at its end fails.
func (s *search) falsify(instances []system.Instance) (_ proof.Result, err error) {
	var before *transform.Rule
	for _, link := range instances[:len(instances)-1] {
		if before, err = s.follow(link, before); err != nil {
			return proof.Result{}, err
		}
	}
	obligation := instances[len(instances)-1]
	var lemmas []*transform.Rule
	for i, atom := range obligation.Body {
		holds := before
		if i != obligation.Call {
			holds, err = s.lemma(transform.Clause{Head: terms.Ground(atom)}, func(g *proof.Goal) error {
				if _, err := s.establish(g, g.Head()); err != nil {
					return err
				}
				return g.Close()
			})
		}
		if err != nil {
			return proof.Result{}, err
		}
		lemmas = append(lemmas, holds)
	}
	if obligation.Head != transform.False {
		claim := transform.Clause{Head: transform.False, Body: []term.Term{terms.Ground(obligation.Head)}}
		fails, err := s.lemma(claim, func(g *proof.Goal) error { return exhaust(s.upkeep.Sub(maxFailureSteps), g, []int{0}) })
		if err != nil {
			return proof.Result{}, err
		}
		lemmas = append(lemmas, fails)
	}
	return s.rec.Refuted(s.problem.Name, lemmas...)
}

// lemma proves a claim that needs no induction.
func (s *search) lemma(claim transform.Clause, prove func(*proof.Goal) error) (*transform.Rule, error) {
	rule, g, err := s.rec.Claim(claim)
	if err != nil {
		return nil, err
	}
	if err := prove(g); err != nil {
		return nil, err
	}
	return rule, s.rec.Finish()
}

// follow proves the head of a link, given the lemma for the one before it, if there is one.
func (s *search) follow(link system.Instance, before *transform.Rule) (*transform.Rule, error) {
	return s.lemma(transform.Clause{Head: terms.Ground(link.Head)}, func(g *proof.Goal) (err error) {
		on := make([]int, len(link.Body))
		for i, atom := range link.Body {
			if i == link.Call {
				on[i], err = g.Fold(before, nil, nil)
			} else {
				on[i], err = s.establish(g, terms.Ground(atom))
			}
			if err != nil {
				return err
			}
		}
		if _, err := g.Fold(link.Rule, on, g.Head()); err != nil {
			return err
		}
		return g.Close()
	})
}

// establish makes a true ground atom a fact of g, by folds alone.
func (s *search) establish(g *proof.Goal, atom term.Term) (fact int, err error) {
	folds, err := s.system.Derive(atom)
	for i := 0; err == nil && i < len(folds); i++ {
		if err = s.upkeep.Spend(2 * flow.UnfoldCost); err == nil {
			fact, err = folds[i].Record(s.rec.Kernel(), g)
		}
	}
	return fact, err
}

// exhaust unfolds the pending facts, leftmost first, until no case is left.
func exhaust(m *budget.Meter, g *proof.Goal, pending []int) error {
	if m.Spend(g.Len()*flow.UnfoldCost) != nil || len(pending) == 0 {
		return eval.ErrUnbounded
	}
	first := g.Len()
	cases, err := g.Unfold(pending[0], false)
	for i := 0; err == nil && i < len(cases); i++ {
		var body []int
		for fact := first; fact < cases[i].Len(); fact++ {
			body = append(body, fact)
		}
		err = exhaust(m, cases[i], slices.Concat(body, pending[1:]))
	}
	return err
}
