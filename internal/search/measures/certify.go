package measures

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/internal/sorts"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// simulate proves in one block that every true atom has images, of which its shadow is true.
func (a *abstraction) simulate(m *budget.Meter) (err error) {
	if err := a.proveLaws(m); err != nil {
		return err
	}
	goals := make([]*proof.Goal, len(a.measured))
	for i, pred := range a.measured {
		s := a.shadows[pred.Functor]
		claim := transform.Clause{Head: s.casts.Head, Body: []term.Term{terms.MostGeneral(pred.Functor)}}
		if a.counts() {
			claim.Body = append(claim.Body, integer(term.Var(pred.Arity)))
		}
		if s.lemma, goals[i], err = a.recorder.Claim(claim, 0); err != nil {
			return err
		}
	}
	for i, pred := range a.measured {
		s, first := a.shadows[pred.Functor], goals[i].Len()
		cases, err := goals[i].Unfold(0, true)
		for j := 0; err == nil && j < len(cases); j++ {
			c := a.newCase(m, cases[j], s.clauses[j])
			c.match(c.values, c.source.Head, c.Fact(0))
			if a.counts() {
				c.match(c.values, integer(c.key), c.Fact(1))
			}
			shadowed := c.derive(first)
			c.apply(s.casts, c.instance(s.casts.Clause, s.casts.Head, c.Goal.Head(), s.casts.Body[len(s.casts.Body)-1], c.fact(shadowed)))
			err = c.close()
		}
		if err != nil {
			return err
		}
	}
	return a.recorder.Finish()
}

// conclude proves a query, whose translation has become a lemma.
func (a *abstraction) conclude(m *budget.Meter, t *translation) (*transform.Rule, error) {
	lemma, g, err := a.recorder.Claim(t.source)
	if err != nil {
		return nil, err
	}
	c := a.newCase(m, g, t)
	c.derive(0)
	if err := c.close(); err != nil {
		return nil, err
	}
	return lemma, a.recorder.Finish()
}

// A clauseCase is a goal that has the body of a clause, and is to get the head of its translation.
type clauseCase struct {
	script
	a      *abstraction
	t      *translation
	source transform.Clause
	key    term.Term
	gauged map[place]int // the position of the fact that gives the image
}

func (a *abstraction) newCase(m *budget.Meter, g *proof.Goal, t *translation) *clauseCase {
	return &clauseCase{script{Goal: g, meter: m, values: make(term.Subst, t.next)}, a, t, t.source, t.key, map[place]int{}}
}

// derive takes the position of the first fact of the body, and returns that of the translation's head.
func (c *clauseCase) derive(first int) int {
	for i, literal := range c.source.Body {
		c.match(c.values, literal, c.fact(first+i))
	}
	for i, call := range c.source.Body {
		s := c.a.shadows[terms.Functor(call)]
		if s == nil {
			continue
		}
		on := []int{first + i}
		if c.a.counts() {
			on = append(on, c.find(integer(c.values.Apply(c.key))))
		}
		c.takeAll(c.open(c.fold(s.lemma, nil, on...)), term.Args(call), c.a.signature.Of(terms.Functor(call)))
	}
	c.buildAll(term.Args(c.source.Head), c.a.signature.Of(terms.Functor(c.source.Head)))
	for _, at := range c.t.places {
		if args := term.Args(c.fact(c.gauged[at])); c.err == nil {
			c.match(c.values, c.t.images[at], args[len(args)-1])
		}
	}
	return c.apply(c.t.definition, c.values)
}

// takeAll notes the facts, from a position on, that give the images of some terms. It opens
// them down to the variables, and where a term has two images it makes them one.
func (c *clauseCase) takeAll(fact int, values []term.Term, of []*sorts.Sort) {
	for i, value := range values {
		g, at := c.a.gauges[of[i]], place{of[i], terms.Key(value)}
		if g == nil {
			continue
		}
		if earlier, ok := c.gauged[at]; ok {
			c.open(c.fold(g.function, nil, earlier, fact))
		} else if c.gauged[at] = fact; g.builder(value) != nil {
			c.takeAll(c.open(fact), term.Args(value), g.builder(value).Args)
		}
		fact++
	}
}

// buildAll returns the positions of the facts that give the images of those terms that have one.
func (c *clauseCase) buildAll(values []term.Term, of []*sorts.Sort) (facts []int) {
	for i, value := range values {
		g, at := c.a.gauges[of[i]], place{of[i], terms.Key(value)}
		if g == nil {
			continue
		}
		if _, ok := c.gauged[at]; !ok {
			c.gauged[at] = c.build(value, g.builder(value))
		}
		facts = append(facts, c.gauged[at])
	}
	return facts
}

func (c *clauseCase) build(value term.Term, b *builder) int {
	if b == nil {
		c.err = errUncertified
		return 0
	}
	facts := c.buildAll(term.Args(value), b.Args)
	// Unfolding renames the goal's variables, so an instance does not outlast it.
	instance := func() term.Subst {
		values := c.instance(b.gauging.Clause, term.Shift(terms.MostGeneral(b.Functor), 1), c.values.Apply(value))
		if c.a.counts() {
			c.match(values, term.Var(0), c.values.Apply(c.key))
		}
		for i, at := range facts {
			c.match(values, b.gauging.Body[i], c.fact(at))
		}
		return values
	}
	if b.step != nil {
		facts = append(facts, c.open(c.apply(b.exists, instance())))
	}
	return c.apply(b.gauging, instance())
}
