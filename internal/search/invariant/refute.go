package invariant

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/invariant/internal/explore"
	"github.com/pleat/pleat/internal/search/invariant/internal/program"
	"github.com/pleat/pleat/transform"
)

// maxFailureSteps bounds the facts of all the goals that show a state not to satisfy a predicate.
const maxFailureSteps = 100_000 * program.UnfoldCost

// refute has the kernel check the bad run: a lemma reach(S) for each state, and
// then that the last one breaks the property.
func (s *search) refute() (Outcome, error) {
	run, err := s.bugs.Run()
	if err != nil {
		return Outcome{}, err
	}
	var o Outcome
	var reached *transform.Rule
	var last term.Term
	for _, m := range run {
		if reached, err = s.reaches(reached, last, m); err != nil {
			return Outcome{}, err
		}
		if last != nil {
			o.Clauses = append(o.Clauses, m.Clause)
		}
		last = m.State
		o.States = append(o.States, last)
		if m.Action != nil {
			o.Actions = append(o.Actions, m.Action)
		}
	}
	lemmas := []*transform.Rule{reached}
	if p := s.problem.System.If; p.Name != "" {
		atom := term.New(p.Name, last)
		holds, err := s.lemma(transform.Clause{Head: atom}, func(g *proof.Goal) error {
			if _, err := s.establish(g, atom); err != nil {
				return err
			}
			return g.Close()
		})
		if err != nil {
			return Outcome{}, err
		}
		lemmas = append(lemmas, holds)
	}
	if p := s.problem.System.Then; p.Name != "" {
		claim := transform.Clause{Head: transform.False, Body: []term.Term{term.New(p.Name, last)}}
		fails, err := s.lemma(claim, func(g *proof.Goal) error { return exhaust(s.upkeep.Sub(maxFailureSteps), g, []int{0}) })
		if err != nil {
			return Outcome{}, err
		}
		lemmas = append(lemmas, fails)
	}
	o.Result, err = s.rec.Refuted(s.problem.Name, lemmas...)
	return o, err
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

// reaches proves that m's state is reachable: it is initial if there is no
// lemma about a state before it.
func (s *search) reaches(before *transform.Rule, from term.Term, m explore.Move) (*transform.Rule, error) {
	clauses := s.rec.Kernel().Clauses(s.problem.System.Reach)
	return s.lemma(transform.Clause{Head: s.reach(m.State)}, func(g *proof.Goal) error {
		var on []int
		clause, atom := clauses[0], term.New(s.problem.System.Init.Name, m.State)
		if before != nil {
			fact, err := g.Fold(before, nil, nil)
			if err != nil {
				return err
			}
			on, clause, atom = []int{fact}, clauses[1], s.system.Trans(from, m)
		}
		fact, err := s.establish(g, atom)
		if err != nil {
			return err
		}
		return closeBy(g, clause, append(on, fact)...)
	})
}

// establish makes a true ground atom a fact of g, by folds alone.
func (s *search) establish(g *proof.Goal, atom term.Term) (int, error) {
	d, err := s.system.Derive(atom)
	if err != nil {
		return 0, err
	}
	return s.foldUp(g, d)
}

func (s *search) foldUp(g *proof.Goal, d *explore.Derivation) (fact int, err error) {
	if err := s.upkeep.Spend(program.UnfoldCost); err != nil {
		return 0, err
	}
	if fact = g.Find(d.Atom); fact >= 0 {
		return fact, nil
	}
	on := make([]int, len(d.Body))
	for i, sub := range d.Body {
		if on[i], err = s.foldUp(g, sub); err != nil {
			return 0, err
		}
	}
	if err := s.upkeep.Spend(program.UnfoldCost); err != nil {
		return 0, err
	}
	p, _ := term.FunctorOf(d.Atom)
	return g.Fold(s.rec.Kernel().Clause(p, d.Clause), on, d.Atom)
}

// exhaust unfolds the pending facts, leftmost first, until no case is left.
func exhaust(m *budget.Meter, g *proof.Goal, pending []int) error {
	if m.Spend(g.Len()*program.UnfoldCost) != nil || len(pending) == 0 {
		return explore.ErrUnbounded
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
