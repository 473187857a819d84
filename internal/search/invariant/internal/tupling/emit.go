package tupling

import (
	"cmp"
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/internal/flow"
	"github.com/pleat/pleat/internal/search/invariant/internal/automaton"
	"github.com/pleat/pleat/transform"
)

var errMismatch = errors.New("the kernel's goal is not the one that the search proved")

// An Emitter turns proofs into the kernel's steps. Each state becomes a defined
// predicate, and each goal a claim. A claim's head is false, its one disjunct,
// or a defined predicate with a clause for each disjunct.
type Emitter struct {
	meter   *budget.Meter
	rec     *proof.Recorder
	states  map[*automaton.State]term.Functor
	choices map[string]term.Atom
	claims  map[*Goal]*transform.Rule
}

// NewEmitter returns an emitter that writes to rec. It needs [Emitter.SetMeter] before it is used.
func NewEmitter(rec *proof.Recorder) *Emitter {
	return &Emitter{nil, rec, map[*automaton.State]term.Functor{}, map[string]term.Atom{}, map[*Goal]*transform.Rule{}}
}

// SetMeter says what the emitter spends from. It outlasts the work on one claim,
// since the next may use the same states.
func (e *Emitter) SetMeter(m *budget.Meter) { e.meter = m }

// Emit makes lemmas of the goals, and of all that they rest on.
func (e *Emitter) Emit(goals []*Goal) error {
	var needed []*Goal
	seen := map[*Goal]bool{}
	var visit func(a *argument)
	visit = func(a *argument) {
		if e.meter.Spend(1) != nil {
			return
		}
		for _, sub := range a.conjuncts {
			visit(sub)
		}
		for i := 0; a.onward != nil && i < len(a.goal.core); i++ {
			if next := a.onward[a.goal.core[i]]; next != nil {
				visit(next)
			}
		}
		for _, from := range a.sources {
			if from.lemma != nil {
				visit(&argument{goal: from.lemma})
			}
		}
		if g := a.goal; g != nil && !seen[g] {
			seen[g] = true
			needed = append(needed, g)
			for leaf := range g.proof.leaves() {
				visit(leaf.argument)
			}
		}
	}
	for _, g := range goals {
		visit(&argument{goal: g})
	}
	if err := e.meter.Err(); err != nil {
		return err
	}
	slices.SortStableFunc(needed, func(g, h *Goal) int { return cmp.Compare(g.block, h.block) })
	for len(needed) > 0 {
		n := 1
		for n < len(needed) && needed[n].block == needed[0].block {
			n++
		}
		if err := e.block(needed[:n]); err != nil {
			return err
		}
		needed = needed[n:]
	}
	return nil
}

// block proves goals together. The induction is on the program's atoms, whose
// driver is unfolded first; a goal without any counts its literals. Atoms never
// come back once they are gone, so a block does not mix the two kinds.
func (e *Emitter) block(goals []*Goal) error {
	starts := make([]*proof.Goal, len(goals))
	for i, g := range goals {
		if err := e.meter.Spend(flow.UnfoldCost); err != nil {
			return err
		}
		c, err := e.clause(g)
		if err != nil {
			return err
		}
		counted := make([]int, cmp.Or(len(g.atoms), len(g.given)))
		for j := range counted {
			counted[j] = j
		}
		if e.claims[g], starts[i], err = e.rec.Claim(c, counted...); err != nil {
			return err
		}
	}
	for i, g := range goals {
		if err := e.step(starts[i], g, g.proof); err != nil {
			return err
		}
	}
	return e.rec.Finish()
}

func (e *Emitter) clause(g *Goal) (c transform.Clause, err error) {
	disjuncts := g.Conclusion()
	for _, l := range slices.Concat(g.given, disjuncts) {
		if err := e.Define(l.State, l.State.Hint); err != nil {
			return c, err
		}
	}
	for _, a := range g.atoms {
		c.Body = append(c.Body, a.Term)
	}
	for _, l := range g.given {
		c.Body = append(c.Body, e.atom(l.test()))
	}
	switch len(disjuncts) {
	case 0:
		c.Head = transform.False
	case 1:
		c.Head = e.atom(disjuncts[0].test())
	default:
		c.Head, err = e.choice(disjuncts)
	}
	return c, err
}

func (e *Emitter) step(at *proof.Goal, g *Goal, s *step) error {
	if err := e.meter.Spend(flow.UnfoldCost); err != nil {
		return err
	}
	if s.argument != nil {
		return e.argue(at, s.argument, func(at *proof.Goal, r reason) error { return e.close(at, g, r) })
	}
	cases, err := at.Unfold(s.fact, at.IsCounted(s.fact))
	if err != nil {
		return err
	}
	if len(cases) != len(s.cases) {
		return errMismatch
	}
	for i, next := range cases {
		if err := e.step(next, g, s.cases[i]); err != nil {
			return err
		}
	}
	return nil
}

// argue carries out a, and hands each goal that it leaves to then, with the
// reason that has been established there.
func (e *Emitter) argue(at *proof.Goal, a *argument, then func(*proof.Goal, reason) error) error {
	if a.goal != nil {
		facts, err := e.facts(at, a.sources)
		if err != nil {
			return err
		}
		return e.fold(at, a.goal, facts, func(at *proof.Goal, disjunct, _ int) error {
			if next := a.onward[a.goal.core[disjunct]]; next != nil {
				return e.argue(at, next, then)
			}
			return then(at, a.reasons[a.goal.core[disjunct]])
		})
	}
	var from func(at *proof.Goal, i int) error
	from = func(at *proof.Goal, i int) error {
		if i == len(a.conjuncts) {
			return then(at, a.wanted)
		}
		return e.argue(at, a.conjuncts[i], func(at *proof.Goal, r reason) error {
			if r == a.label {
				return from(at, i+1)
			}
			return then(at, r)
		})
	}
	return from(at, 0)
}

func (e *Emitter) facts(at *proof.Goal, sources []source) (facts []int, err error) {
	for _, from := range sources {
		for range from.times {
			if from.fact, err = at.Fold(e.claims[from.lemma], []int{from.fact}, nil); err != nil {
				return nil, err
			}
		}
		facts = append(facts, from.fact)
	}
	return facts, nil
}

// A Case goes on from a goal in which a disjunct, by its index in the
// conclusion, has become a fact.
type Case func(at *proof.Goal, disjunct, fact int) error

// Use applies an emitted goal that [Prover.Prove] returned. Its atom must be the
// given fact of at, and its literals must be among the facts.
func (e *Emitter) Use(at *proof.Goal, g *Goal, fact int, then Case) error {
	return e.fold(at, g, append([]int{fact}, slices.Repeat([]int{derived}, len(g.given))...), then)
}

func (e *Emitter) fold(at *proof.Goal, g *Goal, facts []int, then Case) (err error) {
	if err := e.meter.Spend(flow.UnfoldCost); err != nil {
		return err
	}
	if slices.Contains(facts, derived) {
		values := make(term.Subst, g.span)
		for i, a := range g.atoms {
			values.Match(a.Term, at.Fact(facts[i]))
		}
		for i, l := range g.given {
			if fact := &facts[len(g.atoms)+i]; *fact == derived {
				if *fact, err = e.derive(at, l.test().Map(values.Apply)); err != nil {
					return err
				}
			}
		}
	}
	fact, err := at.Fold(e.claims[g], facts, nil)
	switch {
	case err != nil:
		return err
	case len(g.core) == 0:
		return at.Close()
	case len(g.core) == 1:
		return then(at, 0, fact)
	}
	cases, err := at.Unfold(fact, false)
	for i := 0; err == nil && i < len(cases); i++ {
		err = then(cases[i], i, cases[i].Len()-1)
	}
	return err
}

// close obtains g's head from the wanted literal r, which follows from the facts.
func (e *Emitter) close(at *proof.Goal, g *Goal, r reason) error {
	values := make(term.Subst, g.span)
	values.Match(e.claims[g].Head(), at.Head())
	fact, err := e.derive(at, g.wanted[r].test().Map(values.Apply))
	if err == nil && len(g.core) > 1 {
		choice, _ := term.FunctorOf(at.Head())
		_, err = at.Fold(e.rec.Kernel().Clause(choice, slices.Index(g.core, int(r))), []int{fact}, at.Head())
	}
	if err != nil {
		return err
	}
	return at.Close()
}
