package proof

import (
	"iter"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// maxTries bounds the work of one matcher: matching a body is NP-complete, and a
// step can always say which atoms it means.
// maxWork bounds the symbols that it handles, for tries on long clauses.
const (
	maxTries = 200_000
	maxWork  = 1 << 25
)

// A matcher works out which atoms a clause's body can stand for.
type matcher struct {
	distinct bool // no atom may be used twice
	tries    int
	work     int64
}

func (m *matcher) exhausted() bool { return m.tries > maxTries || m.work > maxWork }

// instances yields the ways to make the body of c a part of atoms, and its head
// equal to head unless that is nil: where each body atom goes, and the
// substitution. Earlier atoms are tried first.
func (m *matcher) instances(c transform.Clause, head term.Term, atoms []term.Term) iter.Seq2[[]int, term.Subst] {
	return func(yield func([]int, term.Subst) bool) {
		size := int64(term.Size(term.New("atoms", atoms...)))
		used := make([]bool, len(atoms))
		var extend func(on []int, s term.Subst) bool
		extend = func(on []int, s term.Subst) bool {
			if len(on) == len(c.Body) {
				if !yield(slices.Clone(on), s) {
					return false
				}
				m.work += size + int64(len(on)) // for what the caller did with it
				return true
			}
			pattern := c.Body[len(on)]
			for i, atom := range atoms {
				m.work++
				if terms.Functor(atom) != terms.Functor(pattern) || used[i] {
					continue
				}
				m.work += int64(len(s) + term.Size(pattern))
				m.tries++
				if m.exhausted() {
					return false
				}
				used[i] = m.distinct
				if next := slices.Clone(s); next.Match(pattern, atom) && !extend(append(on, i), next) {
					return false
				}
				used[i] = false
			}
			return !m.exhausted()
		}
		s := make(term.Subst, terms.Span(terms.Atoms(c)))
		if head == nil || s.Match(c.Head, head) {
			extend(nil, s)
		}
	}
}

// first returns one of the instances.
func (m *matcher) first(c transform.Clause, head term.Term, atoms []term.Term) ([]int, bool) {
	// A long clause is mostly matched with a variant of itself, which takes no search.
	s := make(term.Subst, terms.Span(terms.Atoms(c)))
	if (head == nil || s.Match(c.Head, head)) && s.Match(term.List(c.Body...), term.List(atoms...)) {
		on := make([]int, len(atoms))
		for i := range on {
			on[i] = i
		}
		return on, true
	}
	for on := range m.instances(c, head, atoms) {
		return on, true
	}
	return nil, false
}

// subsumer finds a lemma of which an instance implies c.
func subsumer(lemmas []*transform.Rule, c transform.Clause) (transform.Instance, bool) {
	for _, lemma := range lemmas {
		head := c.Head
		if lemma.Head() == transform.False {
			head = nil
		}
		if on, ok := new(matcher).first(lemma.Clause(), head, c.Body); ok {
			return transform.Instance{Lemma: lemma, On: on}, true
		}
	}
	return transform.Instance{}, false
}

// meet returns an instance of a lemma for each obligation, and the lemmas that those
// use. It looks first for the obligation itself, as there may be thousands of each.
func meet(s transform.Statement, lemmas []*transform.Rule) (instances []transform.Instance, used []*transform.Rule, err error) {
	same := map[string][]*transform.Rule{}
	for _, lemma := range lemmas {
		key := variantKey(lemma.Clause())
		same[key] = append(same[key], lemma)
	}
	listed := map[*transform.Rule]bool{}
	for _, o := range s.Obligations {
		instance, ok := subsumer(same[variantKey(o.Clause)], o.Clause)
		if !ok {
			instance, ok = subsumer(lemmas, o.Clause)
		}
		if !ok {
			return nil, nil, refuse("proved", "no lemma that is named implies the obligation %s", briefClause(o.Clause))
		}
		instances = append(instances, instance)
		if !listed[instance.Lemma] {
			used, listed[instance.Lemma] = append(used, instance.Lemma), true
		}
	}
	return instances, used, nil
}

// variantKey is the same for clauses that differ only in the names of variables.
func variantKey(c transform.Clause) string {
	atoms, _ := term.Renumber(terms.Atoms(c)...)
	return terms.Key(atoms...)
}
