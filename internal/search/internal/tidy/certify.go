package tidy

import (
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A certificate repeats the unfoldings of a view in the kernel.
type certificate struct {
	*View
	recorder *proof.Recorder
	// implies has the claim Copy :- Original of each predicate that has changed.
	implies map[*copied]*transform.Rule
}

// Conclude takes a lemma for each of [View.Queries], and returns one for each original query.
func (v *View) Conclude(r *proof.Recorder, lemmas []*transform.Rule) (concluded []*transform.Rule, err error) {
	c := certificate{v, r, map[*copied]*transform.Rule{}}
	if err := c.simulate(); err != nil {
		return nil, err
	}
	for _, q := range v.queries {
		own := lemmas[:len(q.leaves)]
		lemmas = lemmas[len(own):]
		if !v.differs(q) {
			concluded = append(concluded, own[0])
			continue
		}
		lemma, g, err := r.Claim(q.root)
		if err == nil {
			err = c.follow(g, q.top, own, false)
		}
		if err == nil {
			err = r.Finish()
		}
		if err != nil {
			return nil, err
		}
		concluded = append(concluded, lemma)
	}
	return concluded, nil
}

// simulate proves in one block that every predicate implies its copy.
func (c certificate) simulate() (err error) {
	goals := map[*copied]*proof.Goal{}
	for _, p := range c.preds {
		if p.changed && err == nil {
			c.implies[p], goals[p], err = c.recorder.Claim(transform.Clause{Head: c.rename(p.root.Head), Body: p.root.Body}, 0)
		}
	}
	for _, p := range c.preds {
		if p.changed && err == nil {
			err = c.follow(goals[p], p.top, c.recorder.Kernel().Clauses(terms.Functor(goals[p].Head())), true)
		}
	}
	if err != nil || len(goals) == 0 {
		return err
	}
	return c.recorder.Finish()
}

// follow closes g, with a rule for each leaf.
func (c certificate) follow(g *proof.Goal, n *node, rules []*transform.Rule, counted bool) error {
	if n.leaf != nil {
		return c.close(g, n.leaf, rules[n.leaf.number])
	}
	cases, err := g.Unfold(n.fact, counted && terms.Functor(g.Fact(n.fact)) != terms.Equals)
	for i := 0; err == nil && i < len(cases); i++ {
		err = c.follow(cases[i], n.cases[i], rules, counted)
	}
	return err
}

func (c certificate) close(g *proof.Goal, l *leaf, rule *transform.Rule) (err error) {
	on := make([]int, len(l.facts))
	for i, at := range l.facts {
		on[i] = at
		if p := c.copyOf(l.Body[i]); p != nil && err == nil {
			on[i], err = g.Fold(c.implies[p], []int{at}, nil)
		}
	}
	if err == nil {
		_, err = g.Fold(rule, on, g.Head())
	}
	if err != nil {
		return err
	}
	return g.Close()
}
