package tupling

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/internal/flow"
	"github.com/pleat/pleat/internal/terms"
)

// An argument closes a leaf in one of two ways. If it has a goal, it folds with that
// goal, and each disjunct of the goal's conclusion is then enough for some reason.
// Otherwise it proves the conjuncts of one alternative in turn, which together give
// the literal wanted. The argument for a conjunct gives label as its reason
// wherever it has obtained that conjunct.
type argument struct {
	goal    *Goal
	sources []source // of the goal's premise
	reasons []reason // by the goal's wanted literals; only its core is filled in
	// onward has, in place of a reason, the argument that goes on from a disjunct (cut.go).
	onward map[int]*argument

	wanted    reason
	label     reason
	conjuncts []*argument
}

// A reason says why deriving some literal is enough: it gives the wanted literal
// of this index, or, if negative, it is the conjunct being established under
// this label.
type reason int32

// An alternative is a conjunction that implies a wanted literal.
type alternative struct {
	wanted    reason
	conjuncts []Literal
}

// A leaf is a branch on which nothing is ready. Its right side is a disjunction
// of alternatives. Multiplying that out would be exponential, so only the
// alternatives that hold of some candidate counterexample are ever taken apart.
type leaf struct {
	*unfolding
	homes        homes
	alternatives []alternative // of several conjuncts
}

// maxConjuncts bounds the literals in all the alternatives of one leaf.
const maxConjuncts = 1 << 19

// conclude closes a branch on which nothing is ready.
func (s *unfolding) conclude(b branch) *step {
	all, store := make([]alternative, 0, 2*len(s.goal.wanted)), make([]Literal, 0, 4*len(s.goal.wanted))
	e := expansion{meter: s.meter, u: &s.u, known: b.tests}
	e.yield = func(missing []Literal) bool {
		store = append(store, missing...)
		all = append(all, alternative{e.wanted, store[len(store)-len(missing):]})
		if len(store) > maxConjuncts {
			s.err = ErrDiverges
		}
		return len(missing) > 0 && s.err == nil
	}
	for i, w := range s.goal.wanted {
		e.wanted = reason(i)
		follows := !e.expand(w.test())
		if !s.spend(0) {
			return nil
		}
		if follows {
			return &step{argument: &argument{wanted: e.wanted}}
		}
	}
	parts, homes := s.split(b)
	if !s.spend(0) {
		return nil
	}
	l := leaf{unfolding: s, homes: homes, alternatives: all[:0]}
	// Nothing follows about a variable that the left side does not mention, or
	// about two that it does not relate.
	hopeless := func(c Literal) bool {
		if c.relates() && homes[c.Var].part != homes[c.bound.base].part {
			e.obstacles = append(e.obstacles, obstacle{e.wanted, c.bound.base, c.Var})
			return true
		}
		return homes[c.Var].part == nil
	}
	for _, a := range all {
		e.wanted = a.wanted
		if slices.ContainsFunc(a.conjuncts, hopeless) {
			continue
		}
		if len(a.conjuncts) > 1 {
			l.alternatives = append(l.alternatives, a)
		} else if p, c := l.local(a.conjuncts[0]); !slices.Contains(p.wanted, c) {
			p.wanted, p.reasons = append(p.wanted, c), append(p.reasons, a.wanted)
		}
	}
	if a := l.argue(parts, -1); a != nil {
		return &step{argument: a}
	}
	if !s.spend(0) || !l.combineWitnesses() {
		return nil
	}
	return s.reconsider(b, e.obstacles)
}

// local returns the part that c concerns, and c over that part's variables.
func (l *leaf) local(c Literal) (*part, Literal) { return l.homes[c.Var].part, l.homes.local(c) }

// argue tries to prove some wanted literal from one of the parts alone. If all fail,
// their witnesses together refute the leaf, unless they satisfy an alternative. In
// that case it tries once for each conjunct of it, with that conjunct wanted as well.
func (l *leaf) argue(parts []*part, label reason) *argument {
	for _, p := range parts {
		a, w := l.alone(p)
		if a != nil {
			return a
		}
		if l.err != nil {
			return nil
		}
		p.witness = w
	}
	alt, ok := l.holding()
	if !l.spend(len(l.alternatives)) || !ok {
		return nil
	}
	a := &argument{wanted: alt.wanted, label: label}
	for _, conjunct := range alt.conjuncts {
		p, c := l.local(conjunct)
		before := *p
		p.wanted, p.reasons = append(p.wanted, c), append(p.reasons, label)
		sub := l.argue([]*part{p}, label-1)
		if sub == nil {
			return nil
		}
		*p = before
		if !sub.uses(label) {
			return sub
		}
		a.conjuncts = append(a.conjuncts, sub)
	}
	return a
}

// alone returns an argument from one part, or else its witness.
func (l *leaf) alone(p *part) (*argument, witness) {
	if stages := flow.Stages(p.atoms, p.span); stages != nil {
		return l.byStages(p, stages)
	}
	g, w := l.prove(p.premise, p.wanted)
	if g == nil {
		return nil, w
	}
	return l.fold(p, g), nil
}

// holding returns a shortest alternative that the witnesses satisfy.
func (l *leaf) holding() (best alternative, found bool) {
	fails := func(conjunct Literal) bool {
		p, c := l.local(conjunct)
		return !p.witness.satisfies(l.meter, c)
	}
	for _, a := range l.alternatives {
		if (!found || len(a.conjuncts) < len(best.conjuncts)) && !slices.ContainsFunc(a.conjuncts, fails) {
			best, found = a, true
		}
	}
	return best, found
}

func (l *leaf) fold(p *part, g *Goal) *argument {
	if g.block == 0 {
		l.goal.low = min(l.goal.low, g.low)
	}
	a := &argument{goal: g, sources: p.sources, reasons: make([]reason, len(g.wanted))}
	for _, i := range g.core {
		a.reasons[i] = p.reasons[slices.Index(p.wanted, g.wanted[i])]
	}
	return a
}

// combineWitnesses makes the goal's witness of those of the parts, unless it is too large.
func (l *leaf) combineWitnesses() bool {
	l.witness = make(witness, l.goal.span)
	for i := range l.witness {
		form := l.u.Apply(term.Var(i))
		if !l.affords(form) {
			return false
		}
		l.witness[i].term = term.Map(form, func(v term.Var) term.Term {
			if h := l.homes[v]; h.part != nil {
				return h.part.witness[h.v].term
			}
			return terms.Opaque
		})
		if !l.affords(l.witness[i].term) {
			return false
		}
	}
	return true
}
