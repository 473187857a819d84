package tupling

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/internal/flow"
)

// A part is a connected piece of a leaf's left side. No two share a variable,
// so any solutions of the parts together solve the whole.
type part struct {
	*premise
	sources []source // for each atom and then each given literal

	wanted  []Literal // what it is asked to imply
	reasons []reason  // and why, for each
	witness witness
}

// A home is a part and a variable of its premise.
type home struct {
	part *part
	v    term.Var
}

// homes are indexed by the variables of a leaf.
type homes []home

// local returns l over the variables of its part.
func (h homes) local(l Literal) Literal {
	l.Var = h[l.Var].v
	if l.relates() {
		l.bound.base = h[l.bound.base].v
	}
	return l
}

// split divides a branch on which nothing is ready. It returns the parts, those
// without atoms first since they are cheap, and the home of each variable.
func (s *unfolding) split(b branch) ([]*part, homes) {
	var atoms []flow.Atom
	var facts []int
	for _, c := range b.calls {
		c.Term = s.u.Apply(c.Term)
		if !s.affords(c.Term) {
			return nil, nil
		}
		if !slices.ContainsFunc(atoms, func(a flow.Atom) bool { return term.Equal(a.Term, c.Term) }) {
			atoms, facts = append(atoms, c.Atom), append(facts, c.fact)
		}
	}
	for i := range atoms {
		atoms[i].Term = s.generalise(atoms[i], &b)
	}

	type given struct {
		Literal
		from source
	}
	givens := make([]given, 0, len(b.tests))
	for _, t := range b.tests {
		l, ok := literal(&s.u, t.Test)
		if !ok {
			continue
		}
		l, from, ok := s.lower(l, t.fact)
		if !ok {
			continue // dropping a fact makes the goal harder, but keeps the goals finite
		}
		givens = append(givens, given{l, from})
		if l.relates() {
			atoms = append(atoms, flow.Atom{Term: term.List(l.Var, l.bound.base)}) // only to link them
		}
	}

	if b.link != nil {
		atoms = append(atoms, flow.Atom{Term: b.link})
	}

	where := make(homes, b.span)
	var linked []*part
	for _, component := range flow.Components(atoms, b.span) {
		p := &part{premise: new(premise)}
		rename := func(v term.Var) term.Term {
			if where[v].part == nil {
				where[v] = home{p, term.Var(p.span)}
				p.span++
			}
			return where[v].v
		}
		for k, i := range component {
			if len(component) > len(s.goal.atoms) && s.pilesUp(atoms, i, component[k+1:]) {
				continue
			}
			t := term.Map(atoms[i].Term, rename)
			if i < len(facts) {
				p.atoms = append(p.atoms, flow.Atom{Pred: atoms[i].Pred, Term: t})
				p.sources = append(p.sources, source{fact: facts[i]})
			}
		}
		linked = append(linked, p)
	}

	parts := make([]*part, 0, len(givens)+len(linked))
	for _, g := range givens {
		if where[g.Var].part == nil {
			where[g.Var].part = new(part)
			parts = append(parts, where[g.Var].part)
		}
	}
	parts = append(parts, linked...)
	slices.SortStableFunc(givens, func(x, y given) int {
		return compareLiterals(where.local(x.Literal), where.local(y.Literal))
	})
	var own []Literal
	for _, p := range parts {
		own = own[:0]
		for _, g := range givens {
			if where[g.Var].part == p && !slices.Contains(own, where.local(g.Literal)) {
				own, p.sources = append(own, where.local(g.Literal)), append(p.sources, g.from)
			}
		}
		if p.premise == nil {
			p.premise = s.premise(nil, own, 1)
		} else {
			p.premise = s.premise(p.atoms, own, p.span)
		}
	}
	return parts, where
}

// A source is the fact that a goal's atom or literal comes from. If the literal
// has a lower bound than the fact, lemma is applied that many times.
type source struct {
	fact, times int
	lemma       *Goal
}
