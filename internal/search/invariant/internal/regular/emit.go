package regular

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/internal/flow"
	"github.com/pleat/pleat/internal/search/invariant/internal/tupling"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// An inclusion is the block of claims that each state implies its conjunction.
// The head of a claim is the conjunction itself if that is one atom with no
// other variable, and otherwise a predicate defined by it.
type inclusion struct {
	meter       *budget.Meter
	rec         *proof.Recorder
	claims      map[*conjunction]*transform.Rule
	definitions map[*conjunction]*transform.Rule
}

// Emit proves, of a language that is not empty, the lemma that its state implies
// the atom that it was compiled from.
func (l *Language) Emit(m *budget.Meter, rec *proof.Recorder, states *tupling.Emitter) (*transform.Rule, error) {
	in := inclusion{m, rec, map[*conjunction]*transform.Rule{}, map[*conjunction]*transform.Rule{}}
	used := slices.Clone(l.conjunctions[:1])
	var goals []*proof.Goal
	for i := 0; i < len(used); i++ {
		c := used[i]
		for _, r := range c.recipes {
			if err := m.Spend(flow.UnfoldCost); err != nil {
				return nil, err
			}
			for _, p := range r.parts {
				if !slices.Contains(used, p.conjunction) {
					used = append(used, p.conjunction)
				}
			}
		}
		g, err := in.claim(c, states)
		if err != nil {
			return nil, err
		}
		goals = append(goals, g)
	}
	for i, c := range used {
		first := goals[i].Len()
		cases, err := goals[i].Unfold(0, true)
		for j := 0; err == nil && j < len(cases); j++ {
			err = in.follow(cases[j], first, c, &c.recipes[j])
		}
		if err != nil {
			return nil, err
		}
	}
	return in.claims[used[0]], rec.Finish()
}

func (in *inclusion) claim(c *conjunction, states *tupling.Emitter) (g *proof.Goal, err error) {
	if err := states.Define(c.state, c.state.Hint); err != nil {
		return nil, err
	}
	head := c.atoms[0].Term
	if len(c.atoms) > 1 || c.span > 1 {
		p := in.rec.Fresh("holds", 1)
		head = term.New(p.Name, term.Var(0))
		definition := transform.Clause{Head: head}
		for _, a := range c.atoms {
			definition.Body = append(definition.Body, a.Term)
		}
		if err := in.rec.Define(definition); err != nil {
			return nil, err
		}
		in.definitions[c] = in.rec.Kernel().Clauses(p)[0]
	}
	in.claims[c], g, err = in.rec.Claim(transform.Clause{Head: head, Body: []term.Term{states.Atom(c.state, term.Var(0))}}, 0)
	return g, err
}

// follow closes the case of c's claim that has r's rule, whose body begins at
// the fact first: it obtains the parts, and folds r's unfoldings back.
func (in *inclusion) follow(g *proof.Goal, first int, c *conjunction, r *recipe) error {
	facts := make([]int, len(r.facts))
	g, err := in.parts(g, first, r, r.form, facts)
	if err != nil {
		return err
	}
	span := term.Span(r.form)
	for _, t := range r.facts {
		span = max(span, term.Span(t))
	}
	values := make(term.Subst, span)
	values.Match(r.form, term.Args(g.Fact(0))[0])
	for _, p := range r.parts {
		for _, fact := range p.facts {
			values.Match(r.facts[fact], g.Fact(facts[fact]))
		}
	}
	for v, value := range values {
		if value == nil {
			values[v] = terms.Opaque
		}
	}
	for _, s := range slices.Backward(r.steps) {
		if err := in.meter.Spend(flow.UnfoldCost); err != nil {
			return err
		}
		fold := eval.Fold{Clause: s.clause, Head: r.facts[s.fact], Premises: r.facts[s.first:][:len(s.clause.Body)]}
		if facts[s.fact], err = fold.Map(values.Apply).Record(in.rec.Kernel(), g); err != nil {
			return err
		}
	}
	if definition := in.definitions[c]; definition != nil {
		if _, err := g.Fold(definition, facts[:len(c.atoms)], nil); err != nil {
			return err
		}
	}
	return g.Close()
}

// parts walks form, a subterm of r's. The facts from next on say which states accept
// its arguments. At each variable it uses a hypothesis, and notes in facts what that gives.
func (in *inclusion) parts(g *proof.Goal, next int, r *recipe, form term.Term, facts []int) (*proof.Goal, error) {
	for _, arg := range term.Args(form) {
		v, hole := arg.(term.Var)
		if hole && r.part(v) == nil {
			continue
		}
		err := in.meter.Spend(flow.UnfoldCost)
		if err != nil {
			return nil, err
		}
		if hole {
			g, err = in.hypothesis(g, next, r.part(v), facts)
		} else {
			first := g.Len()
			if g, err = unfoldOnly(g, next, true); err == nil {
				g, err = in.parts(g, first, r, arg, facts)
			}
		}
		if err != nil {
			return nil, err
		}
		next++
	}
	return g, nil
}

func (in *inclusion) hypothesis(g *proof.Goal, state int, p *part, facts []int) (*proof.Goal, error) {
	first, err := g.Fold(in.claims[p.conjunction], []int{state}, nil)
	if err == nil && in.definitions[p.conjunction] != nil {
		g, err = unfoldOnly(g, first, false)
		first++
	}
	for i, fact := range p.facts {
		facts[fact] = first + i
	}
	return g, err
}

// unfoldOnly unfolds a fact whose predicate has one clause, which matches it.
func unfoldOnly(g *proof.Goal, fact int, counted bool) (*proof.Goal, error) {
	cases, err := g.Unfold(fact, counted)
	if err != nil {
		return nil, err
	}
	return cases[0], nil
}
