package numeric

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/numeric/internal/step"
)

// prune makes the proof do without each of its lemmas in turn, the longest first, until
// the meter ends. Cores are not minimal, and a shorter invariant is quicker to read and to check.
func (s *search) prune(m *budget.Meter) {
	certified := func(l *step.Lemma) bool { return s.proofs[l].rule != nil }
	used := s.proof().Basis(certified)
	candidates := slices.DeleteFunc(slices.Clone(used[1:]), certified)
	slices.Reverse(candidates)
	slices.SortStableFunc(candidates, func(a, b *step.Lemma) int { return cmp.Compare(length(b), length(a)) })
	for _, l := range candidates {
		if m.Err() == nil && slices.Contains(used, l) && doWithout(m, l, used, certified) {
			used = s.proof().Basis(certified)
		}
	}
}

func length(l *step.Lemma) (n int) {
	for _, k := range l.Cube {
		n += 1 + len(k.Terms)
	}
	return n
}

// doWithout looks for other supports among the lemmas in use, wherever one is a support. Each
// that it finds is good, whether or not it finds them all.
func doWithout(m *budget.Meter, unwanted *step.Lemma, used []*step.Lemma, fixed func(*step.Lemma) bool) bool {
	among := map[*step.Lemma]bool{}
	for _, l := range used {
		among[l] = l != unwanted
	}
	for _, l := range used {
		for i, support := range l.Supports {
			if l == unwanted || fixed(l) || !slices.Contains(support, unwanted) {
				continue
			}
			a, err := l.Pred.Steps[i].Ask(m, step.Question{Cube: l.Cube, Level: step.Proved, Inductive: true, Among: among})
			if a.Possible || err != nil {
				return false
			}
			l.Supports[i] = a.Support
		}
	}
	return true
}
