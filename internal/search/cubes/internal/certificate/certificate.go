// Package certificate turns what the searches find about an array system into the kernel's theorems.
//
// An invariant becomes a predicate on states with a clause for each cube (cube.go). Package
// tableau proves that no initial state is in a cube, that each transition leads into a cube
// only from one, and that each bad state is in one. Induction on the reachable states does the
// rest. A run becomes the terms that the clauses build, which the kernel evaluates (run.go).
package certificate

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/cubes/internal/cube"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
	"github.com/pleat/pleat/internal/search/cubes/internal/tableau"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// A Claim is a problem with the array system that [model.Lift] finds in it.
type Claim struct {
	Recorder *proof.Recorder
	Problem  *statement.Problem
	System   *model.System
	Layout   *model.Layout
}

// A certifier proves one claim. After its first error it does nothing.
type certifier struct {
	Claim
	meter      *budget.Meter
	prover     *tableau.Prover
	cubes      term.Functor
	sets       map[valueSet]term.Atom
	exceptions map[exception]term.Atom
	err        error
}

// Prove has the kernel check that an invariant excludes the bad states. It spends nanoseconds from m.
func (claim Claim) Prove(m *budget.Meter, inv *cube.Invariant) (proof.Result, error) {
	c := &certifier{Claim: claim, meter: m, prover: tableau.New(claim.Recorder, claim.Layout)}
	c.sets, c.exceptions = map[valueSet]term.Atom{}, map[exception]term.Atom{}
	c.define(inv)
	starts := c.lemmas(c.Layout.Initial, func(_ int, args []term.Term) tableau.Task {
		return c.task(transform.False, args[0], func(int) []int { return nil })
	})
	steps := c.lemmas(c.Layout.Step, func(transition int, args []term.Term) tableau.Task {
		return c.task(c.inCube(args[0]), args[2], func(i int) []int {
			if i < 0 || i >= len(inv.Lemmas) {
				return nil
			}
			return leaves([]int{i}, inv.Lemmas[i].Steps, transition)
		})
	})
	ends := c.lemmas(c.Layout.Bad, func(block int, args []term.Term) tableau.Task {
		return c.task(c.inCube(args[0]), nil, func(int) []int { return leaves(nil, inv.Bad[block], 0) })
	})
	safe := c.conclude(c.induction(starts, steps), ends)
	if c.err != nil {
		c.Recorder.Abandon()
		return proof.Result{}, c.err
	}
	return c.Recorder.Proved(c.Problem.Name, safe)
}

// leaves adds to found the cubes that cover the cases of one transition.
func leaves(found []int, cases []cube.Case, transition int) []int {
	for i := range cases {
		for _, lemma := range cases[i].Cover {
			if cases[i].Transition == transition && !slices.Contains(found, lemma) {
				found = append(found, lemma)
			}
		}
	}
	return found
}

func (c *certifier) inCube(state term.Term) term.Term { return term.New(c.cubes.Name, state) }

// task returns the claim that the head holds, if a state is in a cube or is nil.
func (c *certifier) task(head, state term.Term, covers func(int) []int) tableau.Task {
	t := tableau.Task{Clause: transform.Clause{Head: head}, Cubes: c.cubes, Covers: covers}
	if state != nil {
		t.Body = append(t.Body, c.inCube(state))
	}
	return t
}

// lemmas proves a task for each clause of a predicate on states, given the arguments of its
// head. The task's body is put after that of the clause. A clause that says false needs none.
func (c *certifier) lemmas(p term.Functor, task func(i int, args []term.Term) tableau.Task) map[*transform.Rule]*transform.Rule {
	lemmas := map[*transform.Rule]*transform.Rule{}
	for i, rule := range c.Recorder.Kernel().Clauses(p) {
		head, body := rule.Head(), rule.Body()
		if c.err != nil || slices.Contains(body, term.Term(transform.False)) {
			continue
		}
		if c.Layout.Procs != nil {
			fixed := make(term.Subst, rule.Span())
			fixed.Match(term.Args(term.Args(head)[0])[0], term.List(c.Layout.Procs...))
			head, body = fixed.Apply(head), term.Args(fixed.Apply(term.New("body", body...)))
		}
		args := term.Args(head)
		t := task(i, args)
		t.Body = slices.Concat([]term.Term{term.New(c.Layout.State.Name, args[0])}, body, t.Body)
		lemmas[rule], c.err = c.prover.Prove(c.meter, t)
	}
	return lemmas
}

// induction proves that no reachable state is in a cube.
func (c *certifier) induction(starts, steps map[*transform.Rule]*transform.Rule) *transform.Rule {
	const state, inCube = term.Var(0), 1
	claim := transform.Clause{Head: transform.False, Body: []term.Term{term.New(c.Problem.System.Reach.Name, state), c.inCube(state)}}
	return c.block(claim, []int{0}, func(hypothesis *transform.Rule, g *proof.Goal) {
		for _, g := range c.unfold(g, 0, true) {
			if len(g.Case().Body()) == 1 {
				c.apply(g, starts, []int{inCube}, func(*proof.Goal) {})
			} else {
				c.apply(g, steps, []int{inCube}, func(g *proof.Goal) { c.fold(g, hypothesis, 2, g.Len()-1) })
			}
		}
	})
}

// conclude proves the obligation of the claim.
func (c *certifier) conclude(invariant *transform.Rule, ends map[*transform.Rule]*transform.Rule) *transform.Rule {
	return c.block(c.Problem.Obligations[0].Clause, nil, func(_ *transform.Rule, g *proof.Goal) {
		c.apply(g, ends, nil, func(g *proof.Goal) { c.fold(g, invariant, 0, g.Len()-1) })
	})
}

// apply unfolds the last fact of g into the test of a state and an atom, and that atom in turn.
// In each case it folds the clause's lemma, whose last atoms are some facts of g, and then finishes.
func (c *certifier) apply(g *proof.Goal, lemmas map[*transform.Rule]*transform.Rule, facts []int, finish func(*proof.Goal)) {
	typed, atom := g.Len(), g.Len()+1
	goals := c.unfold(g, g.Len()-1, false)
	if c.err == nil && c.Layout.Procs != nil { // which gives the list of processes
		goals = c.unfold(goals[0], typed, false)
	}
	for _, g := range goals {
		for _, next := range c.unfold(g, atom, false) {
			if lemma := lemmas[next.Case()]; lemma != nil {
				on := []int{typed}
				for at := g.Len(); at < next.Len(); at++ {
					on = append(on, at)
				}
				c.fold(next, lemma, append(on, facts...)...)
				finish(next)
			}
			if c.err == nil {
				c.err = next.Close()
			}
		}
	}
}

func (c *certifier) block(claim transform.Clause, counted []int, closeGoal func(*transform.Rule, *proof.Goal)) (lemma *transform.Rule) {
	var g *proof.Goal
	if c.err == nil {
		lemma, g, c.err = c.Recorder.Claim(claim, counted...)
	}
	if c.err == nil {
		closeGoal(lemma, g)
	}
	if c.err == nil {
		c.err = c.Recorder.Finish()
	}
	return lemma
}

func (c *certifier) unfold(g *proof.Goal, fact int, counted bool) (cases []*proof.Goal) {
	if c.err == nil {
		cases, c.err = g.Unfold(fact, counted)
	}
	return cases
}

func (c *certifier) fold(g *proof.Goal, rule *transform.Rule, on ...int) {
	if c.err == nil {
		_, c.err = g.Fold(rule, on, nil)
	}
}
