package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
)

// A conjecture that induction does not prove may follow from a lemma that is no
// generalisation of any of its goals. Such lemmas are guessed from the program's
// predicates and filtered by testing (accumulator.go, distribute.go,
// interpolate.go, result.go).

// maxGuessed bounds the lemmas of one kind that are tried for a conjecture.
const maxGuessed = 3

// A guess is a lemma, drafted over the variables of the conjecture that it is for.
type guess struct {
	draft
	replaces []term.Term // the premises of the conjecture that its conclusion stands in for
}

// A guesser is a way to guess lemmas.
type guesser struct {
	guess   func(*search, *conjecture) []guess
	nesting int // of claims, up to which it is used
	depth   int // from which it is used
}

// A guesser whose lemmas are often beside the point waits for a deep round.
const (
	likely   = stateCost
	unlikely = stateCost + 2*detourCost
)

func newGuessers() []*guesser {
	return []*guesser{
		{(*search).shapes, 1, likely},
		{(*search).witnesses, 1, likely},
		{(*search).correspondences, 2, likely},
		{(*search).interpolants, 4, likely},
		{func(s *search, k *conjecture) []guess { return s.accumulations(k, s.links) }, 2, likely},
		{func(s *search, k *conjecture) []guess { return s.accumulations(k, s.indirectLinks) }, 1, unlikely},
		{(*search).distributions, 1, unlikely},
		{(*search).extensions, 1, unlikely},
	}
}

// A guessing is the use of a guesser on the conjecture with a key.
type guessing struct {
	by  *guesser
	key string
}

func (s *search) guesses(by *guesser, k *conjecture) []guess {
	guesses, ok := s.guessed[guessing{by, k.key}]
	if ok {
		return guesses
	}
	guesses = by.guess(s, k)
	guesses = guesses[:min(len(guesses), maxGuessed)]
	if s.exhausted() {
		return nil
	}
	s.guessed[guessing{by, k.key}] = guesses
	return guesses
}

func (s *search) hasGuesses(k *conjecture) bool {
	return slices.ContainsFunc(s.guessers, func(by *guesser) bool { return len(s.guessed[guessing{by, k.key}]) > 0 })
}

// speculate proves k, with no induction of its own, from a lemma that is guessed.
// A bad guess must not starve the other ways to prove k. So guesses get only half
// of a slice, and deepen at their own pace.
func (s *search) speculate(k *conjecture, depth int) *claim {
	if k.size() > maxConjecture/4 || s.failed[k.key] == settled {
		return nil
	}
	defer func(outer *budget.Meter) { s.meter = outer }(s.meter)
	s.meter = s.meter.Sub(s.allowance / 2)
	for {
		next := min(depth, s.speculated[k.key]+lemmaCost)
		c := s.tryGuesses(k, next)
		if s.exhausted() {
			s.shallow = true
			return c
		}
		s.speculated[k.key] = max(next, s.speculated[k.key])
		if c != nil || next == depth {
			return c
		}
	}
}

func (s *search) tryGuesses(k *conjecture, depth int) *claim {
	for _, by := range s.guessers {
		if len(s.stack) > by.nesting || !s.affords(depth, by.depth) || s.exhausted() {
			continue
		}
		for rank, lemma := range s.guesses(by, k) {
			if !s.affords(depth, stateCost+rank) {
				break
			}
			c := s.claimFor(k, s.headFor(k), plan{driver: -1})
			if s.attemptBy(c, false, func(g *goal) *proofTree { return s.cut(g, lemma, depth-stateCost-rank) }) {
				return c
			}
		}
	}
	return nil
}

// cut proves a lemma and those of its premises that g lacks, and then g with its conclusion.
func (s *search) cut(g *goal, lemma guess, depth int) *proofTree {
	in := lemma.instance()
	if s.isOpen(in.conjecture) {
		return nil
	}
	// What is smaller than the conjecture is progress, and gets some depth even in a shallow round.
	enough := max(depth, 2*lemmaCost)
	in.guessed = in.conjecture.size() >= s.top().conjecture.size()
	if !in.guessed {
		depth = enough
	}
	use, ok := s.prove(in, depth)
	if !ok {
		return nil
	}
	var folds []eval.Fold
	for _, premise := range use.Premises {
		wanted := g.clone()
		wanted.head = premise
		if p := s.close(wanted); p != nil {
			folds = append(folds, p.folds...)
			continue
		}
		f, ok := s.proveLemma(newDraft(g, disjunction{{premise}}), enough)
		if !ok {
			return nil
		}
		folds = append(folds, f)
	}
	next := g.with([]eval.Fold{use})
	for i, f := range g.facts {
		next.facts[i].used = among(use.Premises, f.atom)
		next.facts[i].spent = among(lemma.replaces, f.atom)
	}
	return s.solve(next, enough).after(append(folds, use))
}

// draft returns k as a draft over its own variables, with room for spare more existential ones.
func (k *conjecture) draft(spare int) draft {
	d := draft{right: k.right, locals: k.universals, fresh: k.universals}
	for _, atom := range k.left {
		d.left = append(d.left, fact{atom: atom})
	}
	for _, atom := range slices.Concat(k.right...) {
		d.fresh = max(d.fresh, term.Span(atom))
	}
	d.fresh += spare
	return d
}
