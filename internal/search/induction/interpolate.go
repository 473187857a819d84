package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
)

// An interpolant is an atom that follows from some premises of a conjecture, and
// can take their place. It splits the conjecture into two smaller ones.

// maxShared bounds the variables from which the arguments of an interpolant are picked.
const maxShared = 4

// interpolants guesses lemmas that conclude an interpolant of k: an equation
// between two of its variables, or else an atom that sums up two of its premises.
func (s *search) interpolants(k *conjecture) (guesses []guess) {
	if len(k.left) < 3 {
		return nil
	}
	d, solutions := k.draft(0), s.sampleOf(k)
	vars := terms.Variables(k.left...)
	for i, x := range vars {
		for _, y := range vars[:i] {
			equal := term.New("=", y, x)
			lemma := d
			lemma.right = disjunction{{equal}}
			if !s.holdsIn(solutions, equal) || !s.plausible(lemma) {
				continue
			}
			lemma = s.weaken(lemma, func(fact) bool { return false })
			if len(lemma.left) < len(d.left) {
				guesses = append(guesses, guess{draft: s.generalise(lemma)})
			}
		}
	}
	if len(guesses) > 0 {
		return smallestFirst(guesses)
	}
	for i, a := range k.left {
		for _, b := range k.left[:i] {
			guesses = append(guesses, s.summaries(d, solutions, b, a)...)
		}
	}
	return smallestFirst(guesses)
}

// summaries guesses the atoms that follow from the premises a and b of d, and say
// all that d needs of them.
func (s *search) summaries(d draft, solutions sample, a, b term.Term) (guesses []guess) {
	pair := []term.Term{a, b}
	vars := terms.Variables(a, b)
	if !sharesVariable(a, b) || len(term.Args(a)) < 2 || len(term.Args(b)) < 2 {
		return nil
	}
	others := slices.DeleteFunc(slices.Clone(d.left), func(f fact) bool { return among(pair, f.atom) })
	elsewhere := slices.Concat(d.right...)
	premises := []fact{{atom: a}, {atom: b}}
	for _, f := range others {
		elsewhere = append(elsewhere, f.atom)
		if len(term.Args(f.atom)) == 1 { // a type, most likely
			premises = append(premises, f)
		}
	}
	outer := terms.Variables(elsewhere...)
	shared := slices.DeleteFunc(vars, func(v term.Term) bool { return !among(outer, v) })
	if len(shared) > maxShared {
		return nil
	}
	for _, pred := range slices.Concat(s.vocabulary(2), s.vocabulary(3)) {
		for _, atom := range atomsOver(pred, shared) {
			if among(pair, atom) || among(elsewhere, atom) || !s.holdsIn(solutions, atom) {
				continue
			}
			lemma, rest := d, d
			lemma.left, lemma.right = premises, disjunction{{atom}}
			rest.left = append(slices.Clip(others), fact{atom: atom})
			if s.plausible(rest) && s.plausible(lemma) {
				lemma = s.weaken(lemma, func(f fact) bool { return !among(pair, f.atom) })
				guesses = append(guesses, guess{s.generalise(lemma), pair})
			}
		}
	}
	return guesses
}

// smallestFirst sorts guesses, and drops those that repeat an earlier one.
func smallestFirst(guesses []guess) []guess {
	slices.SortStableFunc(guesses, func(a, b guess) int { return a.weight() - b.weight() })
	seen := map[string]bool{}
	return slices.DeleteFunc(guesses, func(g guess) bool {
		key := g.instance().conjecture.key
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

// weight is the size of a guess, and more for what is hard to prove: a conclusion
// about a variable that no premise mentions.
func (d draft) weight() int {
	k := d.instance().conjecture
	return k.size() + 4*(k.universals-len(terms.Variables(k.left...)))
}
