package solver

import (
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear/certify"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/internal/solver/internal/axiom"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// An origin is the reason for a clause that the search is given.
type origin interface {
	// refute closes a goal in which the clause's literals are all false.
	refute(p *prover, g *proof.Goal, clause []Lit) error
	// conclude makes the only open literal a fact, if that takes no split. It returns the goal that goes on.
	conclude(p *prover, g *proof.Goal, open Lit) (*proof.Goal, error)
	// isImmediate reports whether its proof is no longer than the use of a lemma.
	isImmediate() bool
}

// byTheory is the number of the origin of every theoryLemma. The caller's clauses have it
// too, but in a proof those are facts.
const byTheory = 0

// note returns the number of an origin, which it keeps if a proof is wanted.
func note[O origin](s *Solver, o O) int {
	if s.origins == nil {
		return byTheory
	}
	s.origins = append(s.origins, o)
	return len(s.origins) - 1
}

// A theoryLemma is false at a glance, or by arithmetic, once its equations are solved.
type theoryLemma struct{}

func (theoryLemma) isImmediate() bool { return false }

func (theoryLemma) conclude(p *prover, g *proof.Goal, open Lit) (*proof.Goal, error) {
	if p.atoms[open.Var()].kind != plain {
		return g, nil
	}
	if truth, decided := transform.Evaluate(p.termOf(open)); !truth || !decided {
		return g, nil
	}
	at, err := g.Evaluate(p.termOf(open))
	p.know(open, at)
	return g, err
}

func (theoryLemma) refute(p *prover, g *proof.Goal, clause []Lit) error {
	facts := p.denials(clause)
	g, err := p.solveEquations(g, facts)
	if g == nil || err != nil {
		return err
	}
	for i, at := range facts {
		if closed, err := p.closeAtAGlance(g, at, facts[:i]); closed || err != nil {
			return err
		}
	}
	closed, err := certify.Close(p.meter, g, facts)
	if !closed && err == nil {
		return errGap
	}
	return err
}

// solveEquations unfolds the equations among some facts. It returns nil if they have no solution.
// That substitutes in the whole goal, so afterwards only the positions of the facts are known.
func (p *prover) solveEquations(g *proof.Goal, facts []int) (*proof.Goal, error) {
	for _, at := range facts {
		if e, ok := term.As(g.Fact(at), "=", 2); !ok || term.Equal(e.Arg(0), e.Arg(1)) {
			continue
		}
		p.work += 30 * g.Len()
		cases, err := g.Unfold(at, false)
		if len(cases) == 0 {
			return nil, err
		}
		g = cases[0]
	}
	return g, p.spend()
}

// closeAtAGlance closes g if a fact is false by itself, or denies one of some others.
func (p *prover) closeAtAGlance(g *proof.Goal, at int, others []int) (closed bool, err error) {
	fact := g.Fact(at)
	if truth, decided := transform.Evaluate(fact); decided && !truth {
		return true, g.Close(at)
	}
	denial := transform.Negate(fact)
	if i := slices.IndexFunc(others, func(other int) bool { return term.Equal(g.Fact(other), denial) }); i >= 0 {
		return true, g.Close(others[i], at)
	}
	if e, ok := term.As(denial, "=", 2); ok && term.Equal(e.Arg(0), e.Arg(1)) {
		return true, foldAndClose(g, p.reflexivity(), nil, at)
	}
	if e, ok := term.As(fact, transform.Before, 2); ok && term.Equal(e.Arg(0), e.Arg(1)) {
		return true, foldAndClose(g, p.recorder.Law(transform.Irreflexivity), []int{at}, noFact)
	}
	return false, nil
}

func (p *prover) reflexivity() *transform.Rule { return p.recorder.Kernel().Clauses(terms.Equals)[0] }

const noFact = -1

// foldAndClose closes g by a rule whose head a fact denies, or is false if that is noFact.
func foldAndClose(g *proof.Goal, rule *transform.Rule, on []int, denial int) error {
	if denial == noFact {
		if _, err := g.Fold(rule, on, nil); err != nil {
			return err
		}
		return g.Close()
	}
	at, err := g.Fold(rule, on, transform.Negate(g.Fact(denial)))
	if err != nil {
		return err
	}
	return g.Close(at, denial)
}

// An instance is one of a clause, or else of a law, once some equations are solved.
type instance struct {
	clause     *clause
	law        transform.Law
	equations  []Lit
	head       Lit        // False if it is false
	body       []Lit      // True for each identity
	identities []dag.Node // T = T
}

func (in instance) isImmediate() bool { return len(in.equations)+len(in.identities) == 0 }

func (in instance) rule(p *prover) (*transform.Rule, error) {
	switch {
	case in.clause == nil:
		return p.recorder.Law(in.law), nil
	case in.clause.lemma != nil:
		return in.clause.lemma, nil
	case in.clause.isAxiom:
		if in.clause.lemma = axiom.Find(p.recorder.Kernel(), in.clause.Clause); in.clause.lemma == nil {
			return nil, errors.New("the lemmas about arrays have not been proved")
		}
		return in.clause.lemma, nil
	}
	if clauses := p.clausesInKernel(in.clause.Head); in.clause.number < len(clauses) {
		return clauses[in.clause.number], nil
	}
	return nil, errors.New("the solver's program has a clause that the kernel lacks")
}

// premises returns the rule and the positions of its body's literals, after adding the identities.
func (in instance) premises(p *prover, g *proof.Goal) (_ *transform.Rule, on []int, err error) {
	identities := in.identities
	for _, l := range in.body {
		at := p.at(l)
		if l == True {
			if at, err = g.Fold(p.reflexivity(), nil, p.name(identities[0], p.names)); err != nil {
				return nil, nil, err
			}
			identities = identities[1:]
		}
		on = append(on, at)
	}
	rule, err := in.rule(p)
	return rule, on, err
}

func (in instance) conclude(p *prover, g *proof.Goal, open Lit) (*proof.Goal, error) {
	if open != in.head || len(in.equations) > 0 || slices.Contains(in.body, open.Not()) {
		return g, nil
	}
	rule, on, err := in.premises(p, g)
	if err != nil {
		return nil, err
	}
	at, err := g.Fold(rule, on, p.termOf(open))
	p.know(open, at)
	return g, err
}

func (in instance) refute(p *prover, g *proof.Goal, _ []Lit) error {
	rule, on, err := in.premises(p, g)
	if err != nil {
		return err
	}
	if g, err = p.solveEquations(g, p.denials(negations(in.equations))); g == nil || err != nil {
		return err
	}
	return foldAndClose(g, rule, on, p.at(in.head.Not()))
}

// A conjunct is the clause by which a conjunction implies one of its members.
type conjunct struct {
	gate   Lit
	member int
	size   int // of the gate
}

// isImmediate is false for a long conjunction, since to unfold it makes all its members facts.
func (c conjunct) isImmediate() bool { return c.size <= 4 }

func (c conjunct) conclude(p *prover, g *proof.Goal, open Lit) (*proof.Goal, error) {
	if open == c.gate.Not() {
		return g, nil
	}
	cases, err := g.Unfold(p.at(c.gate), false)
	if err != nil {
		return nil, err
	}
	for i, member := range p.conjunctions[c.gate].members {
		p.know(p.gates[p.atoms[c.gate.Var()].index][member], g.Len()+i)
	}
	return cases[0], nil
}

func (c conjunct) refute(p *prover, g *proof.Goal, clause []Lit) error {
	g, err := c.conclude(p, g, clause[1])
	if err != nil {
		return err
	}
	return g.Close(p.at(clause[1]), p.at(clause[1].Not()))
}
