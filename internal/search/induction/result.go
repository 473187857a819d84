package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
)

// The guesses here move what is said of a result from one side of a conjecture to the other.

// shapes guesses lemmas in which a compound argument of a premise of k is a variable,
// and the right side says what that variable is. A premise such as
// run(Code, S, [V|T]) keeps the hypothesis from applying to a result of unknown shape.
func (s *search) shapes(k *conjecture) (guesses []guess) {
	if len(k.right) != 1 {
		return nil
	}
	for i, atom := range k.left {
		pred := s.program.Of(atom)
		for at, shape := range term.Args(atom) {
			parts := terms.Variables(shape)
			if !isCompound(shape) || len(parts) == 0 || !pred.Recursive() || pred.DescendsOn(at) {
				continue
			}
			d, result := k.draft(len(parts)).standIn(shape)
			d.left[i].atom = withArgument(atom, at, result)
			d.right = disjunction{append([]term.Term{term.New("=", result, shape)}, k.right[0]...)}
			var witnesses []term.Term
			for j, v := range parts {
				if !d.assumes(v) {
					witnesses = append(witnesses, term.Var(d.fresh-1-j))
					d = d.substitute(v, witnesses[len(witnesses)-1])
				}
			}
			if len(witnesses) > 0 && s.plausible(d) {
				guesses = append(guesses, guess{draft: s.generalise(s.pinDown(d, witnesses))})
			}
		}
	}
	return smallestFirst(guesses)
}

// witnesses guesses that one atom of the conclusion of k has a solution, and that the
// others hold of any such solution. They can then be proved with that atom as a premise.
func (s *search) witnesses(k *conjecture) (guesses []guess) {
	if len(k.right) != 1 || len(k.right[0]) < 2 {
		return nil
	}
	for i, atom := range k.right[0] {
		if isEquation(atom) || term.Span(atom) <= k.universals {
			continue
		}
		lemma, rest := k.draft(0), k.draft(0)
		rest.left = append(rest.left, fact{atom: atom})
		rest.right = disjunction{without(k.right[0], i)}
		for _, v := range terms.Variables(atom) {
			if rest.isLocal(v.(term.Var)) {
				next, universal := rest.standIn(term.Nil) // it is only tested
				rest = next.substitute(v, universal)
			}
		}
		lemma.right = disjunction{{atom}}
		if s.plausible(rest) {
			guesses = append(guesses, guess{draft: s.generalise(s.weaken(lemma, func(fact) bool { return false }))})
		}
	}
	return guesses
}

// pinDown puts variables of the premises of d for existential ones, where tests allow it.
func (s *search) pinDown(d draft, witnesses []term.Term) draft {
	var premises []term.Term
	for _, f := range d.left {
		premises = append(premises, f.atom)
	}
	for _, witness := range witnesses {
		for _, v := range terms.Variables(premises...) {
			next := d.substitute(witness, v)
			if s.plausible(next) {
				d = next
				break
			}
		}
	}
	return d
}

// assumes reports whether t occurs in a premise of d.
func (d draft) assumes(t term.Term) bool {
	return slices.ContainsFunc(d.left, func(f fact) bool { return terms.Contains(f.atom, t) })
}

// substitute puts value for the variable v throughout d.
func (d draft) substitute(v, value term.Term) draft {
	return d.rewrite(func(t term.Term) term.Term {
		if t == v {
			return value
		}
		return nil
	})
}
