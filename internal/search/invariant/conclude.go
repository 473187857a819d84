package invariant

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/invariant/internal/tupling"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/transform"
)

// A conclusion hands a proof to the kernel: first the obligations as lemmas,
// then two inductions on reach/1, and last the property.
type conclusion struct {
	*search
	*inductive
	fresh []*forbidden // the patterns that no earlier property has settled
}

func (s *search) conclude(p *inductive) (strategy.Outcome, error) {
	learned, err := s.describe(p)
	if err != nil {
		return strategy.Outcome{}, err
	}
	doubts := s.doubts(p.typing, len(p.patterns) == 0)
	c := conclusion{search: s, inductive: p}
	c.fresh = slices.DeleteFunc(slices.Clone(p.patterns), func(k *forbidden) bool { return k.settled })
	var result proof.Result
	err = s.write(func() (err error) {
		for _, step := range []func() error{c.lemmas, c.reachableIsTyped, c.reachableIsAllowed} {
			if err := step(); err != nil {
				return err
			}
		}
		result, err = c.property()
		return err
	})
	if err != nil {
		return strategy.Outcome{}, err
	}
	for _, k := range c.fresh {
		k.settled = true
	}
	s.proved++
	s.shape, s.settled = p.typing, append(s.settled, c.fresh...)
	return strategy.Outcome{Result: result, Learned: learned, Doubts: doubts}, nil
}

func (c *conclusion) lemmas() error {
	if err := c.emitter.Define(c.state, "shape"); err != nil {
		return err
	}
	goals := []*tupling.Goal{c.covered}
	if c.typed == nil {
		goals = append(goals, c.initial, c.carried)
	}
	for _, k := range c.fresh {
		if err := c.emitter.Define(k.state, "worse"); err != nil {
			return err
		}
		goals = append(goals, k.initial, k.carried)
	}
	return c.emitter.Emit(goals)
}

func (s *search) reach(state term.Term) term.Term {
	return term.New(s.problem.System.Reach.Name, state)
}

func (c *conclusion) reachableIsTyped() error {
	if c.typed != nil {
		return nil
	}
	claim := transform.Clause{Head: c.emitter.Atom(c.state, current), Body: []term.Term{c.reach(current)}}
	rule, g, err := c.rec.Claim(claim, 0)
	if err != nil {
		return err
	}
	c.typed = rule
	if err := c.induct(g, c.initial, c.carried, closed); err != nil {
		return err
	}
	return c.rec.Finish()
}

func (c *conclusion) reachableIsAllowed() error {
	if len(c.fresh) == 0 {
		return nil
	}
	var goals []*proof.Goal
	for _, k := range c.fresh {
		body := []term.Term{c.reach(current), c.emitter.Atom(k.state, current)}
		rule, g, err := c.rec.Claim(transform.Clause{Head: transform.False, Body: body}, 0)
		if err != nil {
			return err
		}
		k.never, goals = rule, append(goals, g)
	}
	for i, k := range c.fresh {
		if err := c.induct(goals[i], k.initial, k.carried, c.contradict(k.carried, goals[i].Len())); err != nil {
			return err
		}
	}
	return c.rec.Finish()
}

// induct unfolds g's first fact, reach(S), and uses an obligation on each case.
func (c *conclusion) induct(g *proof.Goal, initial, carried *tupling.Goal, then tupling.Case) error {
	first := g.Len()
	cases, err := g.Unfold(0, true)
	if err != nil {
		return err
	}
	base, step := cases[0], cases[1]
	if err := c.emitter.Use(base, initial, first, then); err != nil {
		return err
	}
	if _, err := step.Fold(c.typed, []int{first}, nil); err != nil {
		return err
	}
	return c.emitter.Use(step, carried, first+1, then)
}

// contradict closes the cases of g, in each of which a pattern holds of the state
// that the given fact says is reachable.
func (c *conclusion) contradict(g *tupling.Goal, reachable int) tupling.Case {
	disjuncts := g.Conclusion()
	return func(at *proof.Goal, disjunct, fact int) error {
		i := slices.IndexFunc(c.patterns, func(k *forbidden) bool { return k.state == disjuncts[disjunct].State })
		return closeBy(at, c.patterns[i].never, reachable, fact)
	}
}

// closed ends a case whose disjunct is the head of its goal.
func closed(at *proof.Goal, _, _ int) error { return at.Close() }

// closeBy ends g with a rule that takes some facts to its head, or to false.
func closeBy(g *proof.Goal, rule *transform.Rule, facts ...int) error {
	if _, err := g.Fold(rule, facts, nil); err != nil {
		return err
	}
	return g.Close()
}

func (c *conclusion) property() (proof.Result, error) {
	var good *transform.Rule
	isGood := func(l tupling.Literal) bool { return c.good != nil && l.State == c.good.State }
	disjuncts := c.covered.Conclusion()
	if slices.ContainsFunc(disjuncts, isGood) {
		var err error
		if good, err = c.good.Emit(c.upkeep, c.rec, c.emitter); err != nil {
			return proof.Result{}, err
		}
	}
	const reachable, condition = 0, 1 // the facts of the obligation
	contradict := c.contradict(c.covered, reachable)
	rule, err := c.lemma(c.problem.Obligations[0].Clause, func(g *proof.Goal) error {
		if c.problem.System.If.Name == "" {
			if _, err := g.Fold(c.rec.Kernel().Clauses(term.Functor{Name: "=", Arity: 2})[0], nil, c.ifAtom()); err != nil {
				return err
			}
		}
		if _, err := g.Fold(c.typed, []int{reachable}, nil); err != nil {
			return err
		}
		return c.emitter.Use(g, c.covered, condition, func(at *proof.Goal, disjunct, fact int) error {
			if !isGood(disjuncts[disjunct]) {
				return contradict(at, disjunct, fact)
			}
			return closeBy(at, good, fact)
		})
	})
	if err != nil {
		return proof.Result{}, err
	}
	return c.problem.Proved(rule)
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
