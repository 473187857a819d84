package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/terms"
)

// functionalDepth is the fixed effort spent on showing that a predicate is a
// function, so that each is tried only once.
const functionalDepth = 3 * lemmaCost

// mergeResults finds two facts that differ in one argument only, proves that the
// others determine it, and goes on with the two equal. That never loses anything,
// so there is no going back.
func (s *search) mergeResults(g *goal, depth int) (p *proofTree, tried bool) {
	for i, a := range g.facts {
		for _, b := range g.facts[:i] {
			d, ok := functional(g, a, b)
			if !ok {
				continue
			}
			if f, ok := s.proveProperty(d); ok && g.find(f.Head) < 0 {
				return s.solve(g.with([]eval.Fold{f}), depth).after([]eval.Fold{f}), true
			}
		}
	}
	return nil, false
}

// proveProperty proves a draft about one predicate, with an effort of its own.
func (s *search) proveProperty(d draft) (eval.Fold, bool) {
	in := d.instance()
	if !s.plausible(d) || s.isOpen(in.conjecture) {
		return eval.Fold{}, false
	}
	defer func(shallow bool) { s.shallow = shallow }(s.shallow)
	return s.prove(in, functionalDepth)
}

// functional drafts p(X, A), p(X, B) => A = B, if a and b are an instance of its left side.
func functional(g *goal, a, b fact) (d draft, ok bool) {
	f := terms.Functor(a.atom)
	if a.spent || b.spent || f != terms.Functor(b.atom) || f.Arity < 2 {
		return d, false
	}
	d = draft{locals: g.span, fresh: g.span, stand: term.Args(a.atom)}
	first := identity(g.span + f.Arity)[g.span:]
	second, other := slices.Clone(first), term.Var(g.span+f.Arity)
	for at, arg := range term.Args(b.atom) {
		if !term.Equal(arg, d.stand[at]) {
			d.right = append(d.right, []term.Term{term.New("=", first[at], other)})
			d.stand, second[at] = append(d.stand, arg), other
		}
	}
	d.left = []fact{{atom: term.New(f.Name, first...)}, {atom: term.New(f.Name, second...)}}
	return d, len(d.right) == 1
}
