package induction

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

var errOutOfStep = errors.New("the search's goal differs from the kernel's")

// An emitter takes finished proofs through the kernel. Claims that use one another
// form a block, and it finds the blocks, lemmas first, by Tarjan's algorithm.
type emitter struct {
	ctx      context.Context
	alone    strategy.Turn
	recorder *proof.Recorder
	program  *program.Program
	hint     string
	names    map[*program.Predicate]term.Atom // the kernel's, for invented predicates
	open     []*claim
}

// emit makes c a lemma, and before it all that it uses. It returns the lowest
// position in open that c depends on.
func (e *emitter) emit(c *claim) (low int, err error) {
	if c.rule != nil {
		return settled, nil
	}
	if c.evaluated {
		return settled, e.evaluate(c)
	}
	if at := slices.Index(e.open, c); at >= 0 {
		return at, nil
	}
	at := len(e.open)
	e.open, low = append(e.open, c), at
	c.proof.eachClaim(func(d *claim) {
		if err == nil {
			var reached int
			reached, err = e.emit(d)
			low = min(low, reached)
		}
	})
	if err != nil || low < at {
		return low, err
	}
	block := e.open[at:]
	e.open = e.open[:at]
	return settled, e.block(block)
}

func (e *emitter) block(claims []*claim) error {
	defer e.recorder.Abandon()
	for _, c := range claims {
		for _, atom := range terms.Atoms(c.Clause) {
			if err := e.define(atom); err != nil {
				return err
			}
		}
	}
	goals := make([]*proof.Goal, len(claims))
	for i, c := range claims {
		var counted []int
		if c.driver >= 0 {
			counted = []int{c.driver}
		}
		var err error
		if c.rule, goals[i], err = e.recorder.Claim(e.renameClause(c.Clause), counted...); err != nil {
			return err
		}
	}
	for i, c := range claims {
		if err := e.follow(c.proof, goals[i], identity(goals[i].Span())); err != nil {
			return err
		}
	}
	return e.recorder.Finish()
}

// define gives the kernel the predicate of atom, if it is invented and new.
func (e *emitter) define(atom term.Term) error {
	pred := e.program.Of(atom).Mentioned()
	if _, done := e.names[pred]; done || pred.Defined == nil {
		return nil
	}
	e.names[pred] = e.recorder.Fresh(e.hint, pred.Arity).Name
	for _, c := range pred.Defined {
		for _, called := range c.Body {
			if err := e.define(called); err != nil {
				return err
			}
		}
	}
	var clauses []transform.Clause
	for _, c := range pred.Defined {
		clauses = append(clauses, e.renameClause(c))
	}
	return e.recorder.Define(clauses...)
}

func (e *emitter) rename(atom term.Term) term.Term {
	if denied, negated := transform.AtomOf(atom); negated {
		return transform.Negate(e.rename(denied))
	}
	if name, ok := e.names[e.program.Of(atom)]; ok {
		return term.New(name, term.Args(atom)...)
	}
	return atom
}

func (e *emitter) renameClause(c transform.Clause) transform.Clause {
	return transform.Clause{Head: e.rename(c.Head), Body: mapTerms(c.Body, e.rename)}
}

// follow does the steps of p on g. vars gives the kernel's variable for each of p's.
func (e *emitter) follow(p *proofTree, g *proof.Goal, vars term.Subst) error {
	if err := e.ctx.Err(); err != nil {
		return err
	}
	vars, err := e.name(p.lets, g, vars)
	if err != nil {
		return err
	}
	for _, f := range p.folds {
		if err := cmp.Or(e.fold(f, g, vars), e.ctx.Err()); err != nil {
			return err
		}
		if g.Find(g.Head()) >= 0 || g.Find(transform.False) >= 0 {
			return g.Close()
		}
	}
	if p.bySolver {
		return e.solve(g)
	}
	if p.atom == nil && p.cases != nil {
		return e.follow(p.cases[0].proof, g, vars)
	}
	if p.atom == nil {
		return e.close(g)
	}
	if p.split {
		return e.split(p, g, vars)
	}
	at, first := g.Find(vars.Apply(e.rename(p.atom))), g.Len()
	children, err := g.Unfold(at, p.counted)
	if err != nil {
		return err
	}
	cases := p.cases
	for _, child := range children {
		child, vars, err := solveEquations(child, first, vars)
		if err != nil {
			return err
		}
		if child == nil {
			continue
		}
		facts := []term.Term{child.Fact(at)}
		for i := first; i < child.Len(); i++ {
			if !isEquation(child.Fact(i)) {
				facts = append(facts, child.Fact(i))
			}
		}
		if len(cases) == 0 {
			return errOutOfStep
		}
		atoms := mapTerms(cases[0].atoms, e.rename)
		vars = append(vars, make(term.Subst, max(0, terms.Span(atoms)-len(vars)))...)
		if !vars.Match(term.List(atoms...), term.List(facts...)) {
			return errOutOfStep
		}
		if err := e.follow(cases[0].proof, child, vars); err != nil {
			return err
		}
		cases = cases[1:]
	}
	return nil
}

// solveEquations unfolds the equations among the facts from first on, which the
// search solved when it loaded the clause, and carries vars over from the parent
// of g. The goal is nil if they have no solution.
func solveEquations(g *proof.Goal, first int, vars term.Subst) (*proof.Goal, term.Subst, error) {
	carry := func(t term.Term) term.Term {
		if _, ok := t.(term.Var); !ok { // unused, or bound and so never met again
			return nil
		}
		return g.Carry(t)
	}
	vars = mapTerms(vars, carry)
	for i := first; i < g.Len(); i++ {
		if !isEquation(g.Fact(i)) || isIdentity(g.Fact(i)) {
			continue
		}
		solved, err := g.Unfold(i, false)
		if err != nil || len(solved) == 0 {
			return nil, nil, err
		}
		g = solved[0]
		vars = mapTerms(vars, carry)
	}
	return g, vars, nil
}

// conclude takes claims through the kernel, and asks it for the verdict. There is
// none if the context ends first, or if an evaluation or the solver gives up.
func (e *emitter) conclude(judge func(string, ...*transform.Rule) (proof.Result, error), name string, claims []*claim) (strategy.Outcome, error) {
	var o strategy.Outcome
	err := e.alone(func() (err error) {
		var lemmas []*transform.Rule
		for _, c := range claims {
			if _, err := e.emit(c); err != nil {
				return fmt.Errorf("recording the proof of %s: %w", name, err)
			}
			lemmas = append(lemmas, c.rule)
		}
		o.Result, err = judge(name, lemmas...)
		return err
	})
	if err != nil && (e.ctx.Err() != nil || errors.Is(err, eval.ErrUnbounded) || errors.Is(err, budget.ErrSteps) || errors.Is(err, errUncertified)) {
		e.open = nil
		return strategy.Outcome{}, nil
	}
	return o, err
}
