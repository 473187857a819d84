package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// In an open universe a lemma may need a fact, such as height(T, N), only for the
// type that it gives a variable. The fact is one more premise for the hypothesis to
// meet, and the type is easier to supply.

// maxTypedIn bounds the nesting of claims at which types are guessed.
const maxTypedIn = 3

// supplyType proves the type of a variable, if that lets a lemma do without a fact.
func (s *search) supplyType(g *goal, depth int) *proofTree {
	if g.guesses >= maxGuesses || s.top().driver < 0 || len(s.stack) > maxTypedIn || !s.affords(depth, lemmaCost+detourCost) {
		return nil
	}
	d := newDraft(g, s.residual(g, []term.Term{g.head}, false))
	if len(d.right) == 0 || d.size() > maxConjecture {
		return nil
	}
	d = s.weaken(s.narrow(g, d), func(f fact) bool { return f.used })
	for i, f := range d.left {
		fewer := d
		fewer.left = without(d.left, i)
		for _, typed := range s.typesFor(f.atom, fewer) {
			given := d
			given.right = disjunction{{typed}}
			lemma := fewer
			lemma.left = append(slices.Clip(fewer.left), fact{atom: typed})
			if g.find(typed) >= 0 || !s.plausible(lemma) || !s.plausible(given) {
				continue
			}
			use, ok := s.proveProperty(s.generalise(s.weaken(given, func(other fact) bool { return !term.Equal(other.atom, f.atom) })))
			if !ok {
				continue
			}
			next := g.with([]eval.Fold{use})
			next.guesses++
			replaced := &next.facts[g.find(f.atom)]
			replaced.used, replaced.spent = true, true
			return s.solve(next, depth-stateCost).after([]eval.Fold{use})
		}
	}
	return nil
}

// typesFor lists types for the one variable that atom shares with rest, if some
// atom of rest recurs on it: the program's own types, or else that atom's skeleton.
func (s *search) typesFor(atom term.Term, rest draft) (types []term.Term) {
	others := slices.Concat(rest.right...)
	for _, f := range rest.left {
		if terms.Functor(f.atom).Arity > 1 {
			others = append(others, f.atom)
		}
	}
	if slices.ContainsFunc(others, func(other term.Term) bool { return terms.Functor(other) == terms.Functor(atom) }) {
		return nil
	}
	var shared []term.Term
	for v := range term.Vars(atom) {
		if !among(shared, v) && slices.ContainsFunc(others, func(other term.Term) bool { return terms.Contains(other, v) }) {
			shared = append(shared, v)
		}
	}
	if len(shared) != 1 || terms.Functor(atom).Arity < 2 {
		return nil
	}
	for _, other := range others {
		pred := s.program.Of(other)
		for at, arg := range term.Args(other) {
			if arg == shared[0] && pred.DescendsOn(at) {
				if t := term.New(s.skeletonOf(pred, at).Name, arg); !among(types, t) {
					types = append(types, t)
				}
			}
		}
	}
	if len(types) == 0 {
		return nil
	}
	var own []term.Term
	for _, pred := range s.scope().recursive {
		if pred.Arity == 1 && pred.Definite() {
			own = append(own, term.New(pred.Name, shared[0]))
		}
	}
	return append(own, types...)
}

// skeletonOf invents the predicate of the terms that argument at of pred takes apart.
func (s *search) skeletonOf(pred *program.Predicate, at int) *program.Predicate {
	var shapes []term.Term // each is a list of a pattern and its recursive parts
	for _, c := range pred.Clauses {
		pattern := argument(c.Head, at)
		if _, free := pattern.(term.Var); free {
			continue
		}
		shape := []term.Term{pattern}
		for _, call := range c.Calls {
			if call.Pred == pred && term.Size(argument(call.Term, at)) < term.Size(pattern) && terms.Contains(pattern, argument(call.Term, at)) {
				shape = append(shape, argument(call.Term, at))
			}
		}
		if renamed, _ := term.Renumber(term.List(shape...)); !among(shapes, renamed[0]) {
			shapes = append(shapes, renamed[0])
		}
	}
	// A pattern at which pred may stop early still has to be taken apart.
	all := slices.Clone(shapes)
	shapes = slices.DeleteFunc(shapes, func(shape term.Term) bool {
		return slices.ContainsFunc(all, func(other term.Term) bool {
			return term.Equal(argument(shape, 0), argument(other, 0)) && term.Size(other) > term.Size(shape)
		})
	})
	slices.SortFunc(shapes, term.Compare)
	return s.invent("type"+terms.Key(shapes...), 1, func(name term.Atom) (clauses []transform.Clause) {
		for _, shape := range shapes {
			parts, _ := term.Items(shape)
			atoms := mapTerms(parts, func(part term.Term) term.Term { return term.New(name, part) })
			clauses = append(clauses, transform.Clause{Head: atoms[0], Body: atoms[1:]})
		}
		return clauses
	})
}
