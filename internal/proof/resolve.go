package proof

import (
	"container/list"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// predicate returns the predicate that w names, ignoring any clause number.
func (r *replay) predicate(verb string, w word) (term.Functor, error) {
	p := term.Functor{Name: w.predicate, Arity: w.arity}
	if w.arity < 0 {
		arities := r.arities[p.Name]
		if len(arities) != 1 {
			return p, refuse(verb, "%d predicates with clauses are named %s: give the arity", len(arities), formatName(w.name))
		}
		p.Arity = arities[0]
	}
	switch {
	case r.undefined[p] != nil:
		return p, r.undefined[p]
	case r.source.Refused[p] != nil:
		return p, refuse(verb, "%s cannot be used in a proof: %v", formatTerm(p.Indicator()), r.source.Refused[p])
	case !r.kernel.Known(p):
		return p, refuse(verb, "the predicate %s is unknown", formatTerm(p.Indicator()))
	}
	return p, nil
}

// rule returns the program clause, claim, lemma or assumption that w names.
func (r *replay) rule(verb string, w word) (*transform.Rule, error) {
	if w.text == "=" {
		w.number = 1
	}
	if w.number > 0 && w.part == 0 {
		p, err := r.predicate(verb, w)
		if err != nil {
			return nil, err
		}
		if c := r.clauses[transform.ClauseID{Predicate: p, Number: w.number}]; c != nil {
			return c, nil
		}
		return nil, refuse(verb, "there is no clause %s", w.text)
	}
	if named, ok := r.lemmas[w.name]; ok && w.bare() {
		if named.spoiled != nil {
			return nil, named.spoiled
		}
		return named.rule, nil
	}
	switch parts := r.assumed[w.name]; {
	case w.arity >= 0 || w.number > 0 || len(parts) < max(w.part, 1):
		return nil, refuse(verb, "there is no lemma or assumption %s; a clause is written name/arity.number", w.text)
	case w.part == 0 && len(parts) > 1:
		return nil, refuse(verb, "the assumption has %d parts: write %s#1 for the first", len(parts), w.text)
	default:
		return parts[max(w.part, 1)-1], nil
	}
}

func (r *replay) rules(verb string, words []word) ([]*transform.Rule, error) {
	rules := make([]*transform.Rule, len(words))
	for i, w := range words {
		var err error
		if rules[i], err = r.rule(verb, w); err != nil {
			return nil, err
		}
	}
	return rules, nil
}

// findAtoms returns the positions, among n atoms, that the words name: each is a
// number from 1, or a predicate, which stands for its last atom.
func findAtoms(verb string, words []word, n int, atom func(int) term.Term) ([]int, error) {
	var found []int
	last := map[term.Functor]int{} // from 1, and also under the arity of a word that has none
	if slices.ContainsFunc(words, func(w word) bool { return w.position() == 0 }) {
		for i := range n {
			p := terms.Functor(atom(i))
			last[p], last[term.Functor{Name: p.Name, Arity: -1}] = i+1, i+1
		}
	}
	for _, w := range words {
		at := w.position() - 1
		if at < 0 {
			at = last[term.Functor{Name: w.predicate, Arity: w.arity}] - 1
		}
		if at < 0 || at >= n || w.number > 0 || w.part > 0 {
			return nil, refuse(verb, "there is no atom %s among the %d there", w.text, n)
		}
		found = append(found, at)
	}
	return found, nil
}

func findInBody(verb string, words []word, body []term.Term) ([]int, error) {
	return findAtoms(verb, words, len(body), func(i int) term.Term { return body[i] })
}

// goal returns the open goal that a label names: the first if there is no label,
// the nth for a number, or else the first that comes from that clause or claim.
func (r *replay) goal(verb string, label word) (*list.Element, error) {
	n := 1
	var origin *transform.Rule
	if label.position() > 0 {
		n = label.position()
	} else if label.text != "" {
		var err error
		if origin, err = r.rule(verb, label); err != nil {
			return nil, err
		}
	}
	for e := r.block.goals.Front(); e != nil; e = e.Next() {
		if origin == nil || e.Value.(openGoal).Case() == origin {
			n--
			if n == 0 {
				return e, nil
			}
		}
	}
	if label.text == "" {
		return nil, refuse(verb, "no goal is open")
	}
	return nil, refuse(verb, "no open goal is labelled %s", label.text)
}

// checkDefined returns the rejection of a definition that the clauses rely on.
func (r *replay) checkDefined(clauses ...transform.Clause) error {
	for _, c := range clauses {
		for _, atom := range terms.Atoms(c) {
			if why := r.undefined[terms.Callee(atom)]; why != nil {
				return why
			}
		}
	}
	return nil
}
