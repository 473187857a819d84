package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// The steps here add facts to a goal, and keep track of what its proof rests on. A step
// that gave nothing of that is left out. So the other cases of a needless split are never
// looked at, and a lemma is proved only if it was of use.

// A support is what a proof rests on.
type support struct {
	facts []int    // their ids, in order
	loose []*claim // the standard lemmas that it applies to atoms that are not counted
}

func supportOf(facts ...int) support { return support{}.and(support{facts: facts}) }

func (a support) and(b support) support {
	facts := slices.Concat(a.facts, b.facts)
	slices.Sort(facts)
	both := support{slices.Compact(facts), slices.Clip(a.loose)}
	for _, c := range b.loose {
		if !slices.Contains(both.loose, c) {
			both.loose = append(both.loose, c)
		}
	}
	return both
}

// upTo returns a without the facts after the one with an id, and whether it had any.
func (a support) upTo(id int) (rest support, had bool) {
	end, _ := slices.BinarySearch(a.facts, id+1)
	return support{a.facts[:end], a.loose}, end < len(a.facts)
}

// origins returns the facts by which the variables of some terms came into g.
func (g *goal) origins(ts ...term.Term) support {
	var ids []int
	for _, v := range terms.Variables(ts...) {
		if at := slices.IndexFunc(g.facts, func(f fact) bool { return terms.Contains(f.atom, v) }); at >= 0 {
			ids = append(ids, g.facts[at].id)
		}
	}
	return supportOf(ids...)
}

// A let names the value of an expression, or the floor of a quotient.
type let struct {
	variable       term.Var
	value, divisor term.Term // the divisor may be nil
	integral       bool
	support        support // for the variables being numbers, and the divisor positive
}

func (l let) positive() term.Term { return below(term.Int(0), l.divisor) }

// facts returns what the kernel says of the variable. The first tells it from any other.
func (l let) facts() []term.Term {
	z := l.variable
	switch {
	case l.divisor != nil:
		next := term.New("*", term.New("+", z, term.Int(1)), l.divisor)
		return []term.Term{atMost(term.New("*", z, l.divisor), l.value), below(l.value, next), integer(z)}
	case l.integral:
		return []term.Term{term.New(transform.SameValue, z, l.value), integer(z)}
	}
	return []term.Term{term.New(transform.SameValue, z, l.value), term.New(transform.Rational, z)}
}

// An inference derives one fact, by folds that may mention new variables.
type inference struct {
	lets    []let
	folds   []eval.Fold // the last gives the fact; there may be none
	support support
	anchor  int // the id of the fact that a hypothesis was applied to, or 0
}

// mentioned returns the terms of which the variables must exist for the folds.
func (in inference) mentioned() (ts []term.Term) {
	for _, f := range in.folds {
		ts = append(append(ts, f.Head), f.Premises...)
	}
	return ts
}

// naming proves g by rest, after some lets, each of which follows those that it mentions.
func (s *search) naming(g *goal, lets []let, rest func(*goal) *proofTree) *proofTree {
	if len(lets) == 0 {
		return rest(g)
	}
	l, next := lets[0], g.clone()
	if g.find(l.facts()[0]) >= 0 {
		return s.naming(g, lets[1:], rest)
	}
	next.span = max(g.span, int(l.variable)+1)
	for _, atom := range l.facts() {
		next.add(fact{atom: atom})
	}
	p := s.naming(next, lets[1:], rest)
	if p == nil {
		return nil
	}
	earlier, needed := p.support.upTo(g.serial)
	if !needed {
		return p
	}
	longer := *p
	longer.lets = slices.Concat(lets[:1], p.lets)
	longer.support = earlier.and(l.support).and(g.definitions(l.facts()...))
	return &longer
}

// definitions returns the origins of the variables in some terms, and their guards.
func (g *goal) definitions(ts ...term.Term) support {
	var ids []int
	variables := terms.Variables(ts...)
	for _, f := range g.facts {
		if v := guarded(f.atom); v != nil && among(variables, v) {
			ids = append(ids, f.id)
		}
	}
	return g.origins(ts...).and(support{facts: ids})
}

// infer proves g by rest, after some inferences that do not depend on one another.
func (s *search) infer(g *goal, inferences []inference, rest func(*goal) *proofTree) *proofTree {
	var lets []let
	for _, in := range inferences {
		lets = append(lets, in.lets...)
	}
	return s.naming(g, lets, func(g *goal) *proofTree {
		next, ids := g.clone(), make([]int, len(inferences))
		for i, in := range inferences {
			ids[i] = next.receive(in)
		}
		p := rest(next)
		if p == nil {
			return nil
		}
		var folds []eval.Fold
		all, _ := p.support.upTo(g.serial)
		for i, in := range inferences {
			if slices.Contains(p.support.facts, ids[i]) {
				folds, all = append(folds, in.folds...), all.and(in.support).and(g.origins(in.mentioned()...))
			}
		}
		if len(folds) == 0 {
			return p
		}
		if len(p.lets) > 0 { // they may need what the folds give
			return &proofTree{folds: folds, cases: []branch{{proof: p}}, support: all}
		}
		p = p.after(folds)
		p.support = all
		return p
	})
}

// receive adds the conclusion of an inference to g, and returns its id, or 0 if g had it.
func (g *goal) receive(in inference) int {
	last := in.folds[len(in.folds)-1]
	if g.find(last.Head) >= 0 {
		return 0
	}
	c, _ := last.Clause.Claim.(*claim)
	g.add(fact{atom: last.Head, derived: true, guessed: c != nil && c.standard != nil && in.anchor == 0})
	for i := range g.facts {
		f := &g.facts[i]
		if f.id == in.anchor {
			f.anchors++
		}
		if in.anchor > 0 && !transform.Given(f.atom) && among(last.Premises, f.atom) {
			f.used, f.derived = true, false
		}
	}
	return g.serial
}

// conclude closes g by an inference that gives its head, or the atom that a fact denies.
func (s *search) conclude(g *goal, in inference, wanted term.Term) *proofTree {
	return s.naming(g, in.lets, func(g *goal) *proofTree {
		return &proofTree{folds: in.folds, support: in.support.and(g.origins(append(in.mentioned(), wanted)...))}
	})
}

// branchOn proves g by rest, in the case that a condition fails and in the case that it holds.
func (s *search) branchOn(g *goal, condition term.Term, rest func(*goal) *proofTree) *proofTree {
	p := &proofTree{atom: condition, split: true, cases: make([]branch, 2), support: g.origins(condition)}
	for i, f := range []fact{{atom: transform.Negate(condition), denied: true}, {atom: condition}} {
		next := g.clone()
		next.conditions++
		next.add(f)
		proof := rest(next)
		if proof == nil {
			return nil
		}
		earlier, needed := proof.support.upTo(g.serial)
		if !needed {
			return proof
		}
		p.cases[1-i].proof, p.support = proof, p.support.and(earlier)
	}
	return p
}

// expand is [search.unfold] with an eye to the support.
func (s *search) expand(g *goal, i int, counted bool, rest func(*goal) *proofTree) *proofTree {
	p, children := s.unfolding(g, i, counted)
	if p == nil {
		return nil
	}
	p.support = supportOf(g.facts[i].id)
	for j, child := range children {
		if !s.program.Of(p.atom).Recursive() {
			child.fuel = g.fuel
		}
		proof := rest(child)
		if proof == nil {
			return nil
		}
		earlier, needed := proof.support.upTo(g.serial)
		if !needed && !child.bound && !counted {
			return proof
		}
		p.cases[j].proof, p.support = proof, p.support.and(earlier)
	}
	return p
}
