package listview

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A helper is an earlier claim or an assumption about the reachable states.
type helper struct {
	broken term.Functor // of the states that it rules out
	rule   *draft.Rule  // false :- reach(S), broken(S)
}

// learn notes those of some lemmas that are about one reachable state, and are new.
func (m *model) learn(lemmas []*transform.Rule) {
	for _, lemma := range lemmas {
		c := lemma.Clause()
		at := slices.IndexFunc(c.Body, func(literal term.Term) bool { return terms.Functor(literal) == m.reach })
		proviso := slices.ContainsFunc(c.Body, func(literal term.Term) bool { return strings.HasPrefix(string(terms.Functor(literal).Name), "$wrong") })
		if at < 0 || proviso || slices.Contains(m.learned, lemma) {
			continue
		}
		whole, body := draft.Beyond(terms.Atoms(c)...).New(), slices.Delete(slices.Clone(c.Body), at, at+1)
		if c.Head != transform.False {
			body = append(body, transform.Negate(c.Head))
		}
		broken := m.Name("broken", []term.Term{whole}, append(body, term.New("=", whole, term.Args(c.Body[at])[0])))
		known := draft.Promise(c)
		known.Keep(lemma)
		claim := draft.Lemma{Premises: []term.Term{m.reached(whole), broken}, Cases: draft.One(transform.False)}
		rule := m.Prove(claim, func(g *draft.Goal, _ *draft.Rule) bool {
			return draft.All(g.Unfold(1), func(g *draft.Goal) bool {
				on := slices.Insert(span(2, len(c.Body)-1), at, 0)
				return g.Use(known, on...) == nil || g.Clash(0)
			})
		})
		m.learned = append(m.learned, lemma)
		if rule != nil {
			m.known = append(m.known, helper{terms.Functor(broken), rule})
		}
	}
}

// apply adds the fact that the state before a step does not break a helper.
func (h helper) apply(s start) {
	if s.reached >= 0 {
		side := s.Split(term.New(h.broken.Name, s.Arg(s.reached, 0)))
		side.Use(h.rule, s.reached, side.Last())
	}
}
