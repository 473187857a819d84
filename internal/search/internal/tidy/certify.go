package tidy

import (
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// Share takes the lemma for one of [View.Queries], and restates it for the original predicates.
// All views of a problem then know that it is settled.
func (v *View) Share(query int, lemma *transform.Rule) error {
	if err := v.simulate(); err != nil {
		return err
	}
	l := v.cases[query]
	_, g, err := v.recorder.Claim(l.source())
	if err != nil {
		return err
	}
	on := make([]int, len(l.facts))
	for i, at := range l.facts {
		on[i] = slices.Index(l.left, at)
	}
	if on, err = v.copyFacts(g, l, on); err != nil {
		return err
	}
	if err := closeBy(g, lemma, on); err != nil {
		return err
	}
	return v.recorder.Finish()
}

// Settled reports whether some view has shared a lemma for one of [View.Queries].
func (v *View) Settled(query int) bool { return v.lemmaFor(v.cases[query]) != nil }

func (v *View) lemmaFor(l *leaf) *transform.Rule {
	for _, lemma := range v.recorder.Kernel().LemmasAfter(v.read) {
		v.read++
		if lemma.Head() == transform.False {
			v.denials[keyOf(lemma.Clause())] = lemma
		}
	}
	return v.denials[keyOf(l.source())]
}

func keyOf(denial transform.Clause) string { return terms.Key(terms.Renumbered(denial).Body...) }

// source returns the query of a leaf with its guards, and with the original predicates.
func (l *leaf) source() transform.Clause {
	c := transform.Clause{Head: transform.False}
	for _, at := range l.left {
		c.Body = append(c.Body, l.atoms[at])
	}
	return terms.Renumbered(c)
}

// Conclude proves a claim whose obligations are the original queries. It gives no verdict unless all is settled.
func (v *View) Conclude(claim string) (proof.Result, error) {
	if slices.ContainsFunc(v.cases, func(l *leaf) bool { return v.lemmaFor(l) == nil }) {
		return proof.Result{}, nil
	}
	var lemmas []*transform.Rule
	for _, q := range v.queries {
		if q.top.leaf != nil {
			lemmas = append(lemmas, v.lemmaFor(q.top.leaf))
			continue
		}
		lemma, g, err := v.recorder.Claim(q.root)
		if err == nil {
			err = follow(g, q.top, false, func(g *proof.Goal, l *leaf) error { return closeBy(g, v.lemmaFor(l), l.left) })
		}
		if err == nil {
			err = v.recorder.Finish()
		}
		if err != nil {
			return proof.Result{}, err
		}
		lemmas = append(lemmas, lemma)
	}
	return v.recorder.Proved(claim, lemmas...)
}

// simulate proves, once and in one block, that every predicate implies its copy.
func (v *View) simulate() (err error) {
	if v.simulated {
		return nil
	}
	goals := map[*copied]*proof.Goal{}
	for _, p := range v.preds {
		if p.changed && err == nil {
			p.implied, goals[p], err = v.recorder.Claim(transform.Clause{Head: v.rename(p.root.Head), Body: p.root.Body}, 0)
		}
	}
	for _, p := range v.preds {
		if p.changed && err == nil {
			err = follow(goals[p], p.top, true, func(g *proof.Goal, l *leaf) error {
				on, err := v.copyFacts(g, l, slices.Clone(l.facts))
				if err != nil {
					return err
				}
				if p.closed != nil {
					return v.solve(g)
				}
				return closeBy(g, v.recorder.Kernel().Clause(terms.Functor(g.Head()), l.number), on)
			})
		}
	}
	if err == nil && len(goals) > 0 {
		err = v.recorder.Finish()
	}
	v.simulated = err == nil
	return err
}

// follow repeats the unfoldings of a tree in the kernel, and has the goal of each leaf closed.
func follow(g *proof.Goal, n *node, counted bool, end func(*proof.Goal, *leaf) error) error {
	if n.leaf != nil {
		return end(g, n.leaf)
	}
	atom, negated := transform.AtomOf(g.Fact(n.fact))
	if negated && isEquation(atom) {
		same, err := g.Fold(g.Recorder().Kernel().Clause(terms.Equals, 0), nil, atom)
		if err != nil {
			return err
		}
		return g.Close(same, n.fact)
	}
	if transform.Given(atom) {
		return g.Close(n.fact)
	}
	cases, err := g.Unfold(n.fact, counted && !isEquation(atom))
	for i := 0; err == nil && i < len(cases); i++ {
		err = follow(cases[i], n.cases[i], counted, end)
	}
	return err
}

func isEquation(literal term.Term) bool { return terms.Functor(literal) == terms.Equals }

// copyFacts takes the positions of the facts for the body of a leaf, and returns those of their copies.
func (v *View) copyFacts(g *proof.Goal, l *leaf, on []int) (_ []int, err error) {
	for i, literal := range l.Body {
		if p := v.copyOf(literal); p != nil {
			if on[i], err = g.Fold(p.implied, []int{on[i]}, nil); err != nil {
				return nil, err
			}
		}
	}
	return on, nil
}

func (v *View) solve(g *proof.Goal) error {
	closed, err := solver.Close(v.meter, g, solver.Options{})
	if !closed && err == nil {
		return errors.New("the closed form of a recursion could not be certified")
	}
	return err
}

func closeBy(g *proof.Goal, rule *transform.Rule, on []int) error {
	if _, err := g.Fold(rule, on, g.Head()); err != nil {
		return err
	}
	return g.Close()
}
