package runs

import (
	"context"
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/internal/search/system"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// Steps take about a nanosecond each.
const (
	// A list of states explains nothing, and makes a long trace. So the provers first get
	// some steps to do better, and more for each state.
	courtesy, courtesyPerState = 200e6, 200e3
	// maxProof is what the kernel may spend on the states.
	maxProof = 10e9
)

// prove proves the claim of a view, given all its reachable states, none of which is bad.
func (st *refuter) prove(ctx context.Context, alone strategy.Turn, v *system.View, states []term.Term) (o strategy.Outcome, err error) {
	meter := budget.NewMeter(ctx)
	if err := meter.Spend(courtesy + courtesyPerState*len(states)); err != nil {
		return o, err
	}
	err = alone(func() error {
		if err := v.Define(); err != nil {
			return err
		}
		c := census{Certifier: eval.NewCertifier(meter.Sub(maxProof), st.Recorder), view: v, recorder: st.Recorder}
		if st.listed[v.System.Reach] == nil {
			complete, err := c.list(states)
			if err != nil {
				return err
			}
			st.listed[v.System.Reach] = complete
		}
		safe, err := c.check(st.listed[v.System.Reach])
		if err == nil {
			o.Result, err = v.Proved(safe)
		}
		return err
	})
	o.Learned = []string{fmt.Sprintf("it is one of %d that were checked one by one", len(states))}
	return o, err
}

// A census is the proof of an invariant, state by state.
type census struct {
	*eval.Certifier
	view     *system.View
	recorder *proof.Recorder
}

// list defines a predicate with a fact for each state, and proves that it holds of all that are reachable.
func (c census) list(states []term.Term) (*transform.Rule, error) {
	listed, seen := c.recorder.Fresh("visited", 1).Name, map[string]bool{}
	var facts []transform.Clause
	for _, s := range states {
		if key := terms.Key(s); !seen[key] {
			seen[key], facts = true, append(facts, transform.Clause{Head: term.New(listed, s)})
		}
	}
	if err := c.recorder.Define(facts...); err != nil {
		return nil, err
	}
	claim := transform.Clause{Head: term.New(listed, term.Var(0)), Body: []term.Term{term.New(c.view.System.Reach.Name, term.Var(0))}}
	return c.Induction(claim, func(hypothesis *transform.Rule, g *proof.Goal) error {
		cases, err := g.Unfold(0, true)
		if err != nil {
			return err
		}
		start, step := cases[0], cases[1]
		if err := c.deny(start, 1); err != nil {
			return err
		}
		return c.each(step, hypothesis, 1, 2)
	})
}

// check proves the view's obligation from the lemma that the list is complete.
func (c census) check(complete *transform.Rule) (*transform.Rule, error) {
	return c.Prove(c.view.Obligations[0].Clause, func(g *proof.Goal) error {
		if c.view.System.If.Name == "" {
			return c.each(g, complete, 0)
		}
		return c.each(g, complete, 0, 1)
	})
}

// each closes g for every listed value of the state that one fact says is reachable, by evaluating some others.
func (c census) each(g *proof.Goal, complete *transform.Rule, reached int, facts ...int) error {
	listed, err := g.Fold(complete, []int{reached}, nil)
	if err != nil {
		return err
	}
	cases, err := g.Unfold(listed, false)
	for i := 0; err == nil && i < len(cases); i++ {
		err = c.deny(cases[i], facts...)
	}
	return err
}

// deny closes g by showing that no solution of some facts makes its head false.
func (c census) deny(g *proof.Goal, facts ...int) error {
	if g.Head() == transform.False {
		return c.Exhaust(g, facts...)
	}
	holds, err := g.Split(g.Head())
	if err == nil {
		err = holds.Close()
	}
	if err != nil {
		return err
	}
	return c.Exhaust(g, append(slices.Clip(facts), g.Len()-1)...)
}
