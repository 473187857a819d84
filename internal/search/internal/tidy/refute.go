package tidy

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/internal/sorts"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A Counterexample is an instance of an original query, unfolded as the view has it.
type Counterexample struct {
	// Query is the original one.
	Query transform.Clause
	// Literals are ground, and of the original predicates. If they are true, so is the query's body.
	Literals []term.Term

	leaf   *leaf
	values term.Subst
}

// Counterexample takes a ground instance of the body of one of [View.Queries]. That may have terms of
// no sort where a guard was left out, and those give way to small ones of their sorts.
func (v *View) Counterexample(query int, instance []term.Term) *Counterexample {
	l := v.cases[query]
	owner := slices.IndexFunc(v.queries, func(t *tree) bool { return slices.Contains(t.leaves, l) })
	c := &Counterexample{Query: v.queries[owner].root, leaf: l, values: make(term.Subst, terms.Span(l.atoms))}
	for i, at := range l.facts {
		c.values.Match(term.List(term.Args(l.atoms[at])...), term.List(term.Args(instance[i])...))
	}
	var mender sorts.Mender
	v.signature.EachVariable(slices.DeleteFunc(slices.Clone(l.atoms), isEquation), func(x term.Var, s *sorts.Sort) {
		c.values[x] = mender.Mend(c.values[x], s)
	})
	for x, value := range c.values {
		if value == nil {
			c.values[x] = term.Int(0)
		}
	}
	for _, at := range l.left {
		c.Literals = append(c.Literals, c.values.Apply(l.atoms[at]))
	}
	return c
}

// Conclude takes a lemma for each of the literals, and returns one for each in the query's body.
func (c *Counterexample) Conclude(r *proof.Recorder, lemmas []*transform.Rule) ([]*transform.Rule, error) {
	proved := make([]*transform.Rule, len(c.leaf.atoms))
	for i, at := range c.leaf.left {
		proved[at] = lemmas[i]
	}
	for _, s := range slices.Backward(c.leaf.steps) {
		atom := c.values.Apply(c.leaf.atoms[s.fact])
		lemma, g, err := r.Claim(transform.Clause{Head: atom})
		on := make([]int, len(s.clause.Body))
		for i := 0; err == nil && i < len(on); i++ {
			on[i], err = g.Fold(proved[s.first+i], nil, nil)
		}
		if err == nil {
			err = closeBy(g, r.Kernel().Clause(terms.Functor(atom), s.clause.Number), on)
		}
		if err == nil {
			err = r.Finish()
		}
		if err != nil {
			return nil, err
		}
		proved[s.fact] = lemma
	}
	return proved[:len(c.Query.Body)], nil
}
