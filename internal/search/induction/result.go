package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
)

// A premise that fixes the shape of a result, as run(Code, S, [V|T]) does, keeps the
// hypothesis from applying to a result of unknown shape. The shape is better concluded.

// shapes guesses lemmas in which a compound argument of a premise of k is a variable,
// and the right side says what that variable is.
func (s *search) shapes(k *conjecture) (guesses []guess) {
	if len(k.right) != 1 {
		return nil
	}
	for i, atom := range k.left {
		pred := s.program.Of(atom)
		for at, shape := range term.Args(atom) {
			parts := variablesOf(shape)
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

// pinDown puts variables of the premises of d for existential ones, where tests allow it.
func (s *search) pinDown(d draft, witnesses []term.Term) draft {
	var premises []term.Term
	for _, f := range d.left {
		premises = append(premises, f.atom)
	}
	for _, witness := range witnesses {
		for _, v := range variablesOf(premises...) {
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
