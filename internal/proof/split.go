package proof

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// Split returns a new goal that has a literal as its last fact. g goes on as the goal
// that has the negation there. A trace nests the new goal, so its proof should be the shorter.
func (g *Goal) Split(literal term.Term) (*Goal, error) {
	s := step{verb: "split", term: g.toNames(literal), side: &node{origin: g.Case()}}
	holds, fails, err := g.kernelGoal.Split(literal)
	if err != nil {
		return nil, err
	}
	if g.Len() >= manyFacts { // once, and not in both goals
		g.updateIndex()
	}
	g.names().owner = nil
	g.recorder.open.need(g.recorder.definition[terms.Callee(literal)])
	side := *g
	side.kernelGoal, side.node, g.kernelGoal = holds, s.side, fails
	g.record(s)
	return &side, nil
}

// Evaluate makes a literal that is true by [transform.Evaluate] the last fact, and returns its position.
func (g *Goal) Evaluate(literal term.Term) (int, error) {
	if truth, decided := transform.Evaluate(literal); !truth || !decided {
		return 0, refuse("evaluate", "%s is not a comparison or a type test that is plainly true", brief(formatTerm(g.toNames(literal))))
	}
	s := step{verb: "evaluate", term: g.toNames(literal)}
	fails, holds, err := g.kernelGoal.Split(transform.Negate(literal))
	if err != nil {
		return 0, err
	}
	g.kernelGoal = holds
	g.record(s)
	return g.Len() - 1, fails.Close(g.Len() - 1)
}

// Learn is for a lemma within a goal: that some literals are not all true. It returns
// a new goal that has them as its last facts, in order. g goes on with the negation of
// a new predicate as its last fact, of which the literals are the body of the clause c.
// To use the lemma, fold with c, and close.
func (g *Goal) Learn(literals ...term.Term) (side *Goal, c *transform.Rule, err error) {
	return g.learn("learned", literals)
}

func (g *Goal) learn(hint string, literals []term.Term) (side *Goal, c *transform.Rule, err error) {
	r, args := g.recorder, terms.Variables(literals...)
	p := r.Fresh(hint, len(args))
	atom := term.New(p.Name, args...)
	if err := r.Define(terms.Renumbered(transform.Clause{Head: atom, Body: literals})); err != nil {
		return nil, nil, err
	}
	if side, err = g.Split(atom); err != nil {
		return nil, nil, err
	}
	cases, err := side.Unfold(side.Len()-1, false)
	if err != nil {
		return nil, nil, err
	}
	return cases[0], cases[0].Case(), nil
}
