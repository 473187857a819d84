package tupling

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/invariant/internal/automaton"
)

// A counter's literal has a bound, N+k or k. The clauses of a counter look at the
// bound, so a wanted literal cannot be expanded until it is known whether N is 0.
// Splitting on N in every leaf would make k grow for ever. So a leaf first tries
// without, and splits only if its counterexample turns out to satisfy a wanted
// literal. Only then, too, does it keep N and the counted list in one part when no
// fact relates them.

// These keep the literals finite. A constant bound only shrinks as a list is taken
// apart, so it may be as large as the numerals in a table of facts.
const maxPlus, maxConstant = 4, 32

// A bound is plus more than a variable, or than zero if that is none.
type bound struct {
	base term.Var
	plus int32
}

const none term.Var = -1

// excess returns by how much b is too large for a literal.
func (b bound) excess() int32 {
	if b.base == none {
		return b.plus - maxConstant
	}
	return b.plus - maxPlus
}

// literal returns t, whose argument is a variable, as a literal if it can be one.
func literal(u *term.Unifier, t automaton.Test) (Literal, bool) {
	l := Literal{State: t.State, Var: t.Arg.(term.Var)}
	if t.Bound == nil {
		return l, true
	}
	for n := u.Walk(t.Bound); ; l.bound.plus++ {
		if v, free := n.(term.Var); free {
			l.bound.base = v
			return l, true
		}
		succ, ok := term.As(n, t.State.Counts.Succ, 1)
		if !ok {
			l.bound.base = none
			return l, term.Equal(n, t.State.Counts.Zero)
		}
		n = u.Walk(succ.Arg(0))
	}
}

// lower brings the bound of a given literal down to its limit, by the lemma that a
// larger bound implies a smaller. What a lemma gives is not counted, so a goal
// whose induction is on its literals must do without.
func (s *unfolding) lower(l Literal, fact int) (Literal, source, bool) {
	from := source{fact: fact, times: int(l.bound.excess())}
	if from.times <= 0 {
		return l, source{fact: fact}, true
	}
	if len(s.goal.atoms) > 0 {
		larger, smaller := Literal{l.State, 0, bound{1, 1}}, Literal{l.State, 0, bound{1, 0}}
		from.lemma, _ = s.prove(s.premise(nil, []Literal{larger}, 2), []Literal{smaller})
	}
	l.bound.plus -= l.bound.excess()
	return l, from, from.lemma != nil
}

// test is the inverse of literal.
func (l Literal) test() automaton.Test {
	t := automaton.Test{State: l.State, Arg: l.Var}
	if l.relates() {
		t.Bound = l.State.Counts.Plus(l.bound.base, int(l.bound.plus))
	} else if num := l.State.Counts; num != nil {
		t.Bound = num.Plus(num.Zero, int(l.bound.plus))
	}
	return t
}

// relates reports whether l has a second variable.
func (l Literal) relates() bool { return l.State.Counts != nil && l.bound.base != none }

// An obstacle is a variable of a leaf that, were it split, might let a wanted
// literal be derived in a further way.
type obstacle struct {
	wanted reason
	v      term.Var
	apart  term.Var // if not none, v would do as it is, but is in another part than this
}

// obstacles appends the variables of t that stand where head has a symbol.
func obstacles(found []term.Var, head, t term.Term) []term.Var {
	if _, free := head.(term.Var); free || head == nil {
		return found
	}
	if v, free := t.(term.Var); free {
		return append(found, v)
	}
	if c, ok := t.(*term.Compound); ok && automaton.SameSymbol(head, t) {
		for i, arg := range c.All() {
			found = obstacles(found, head.(*term.Compound).Arg(i), arg)
		}
	}
	return found
}

// reconsider is called when a leaf has failed. If the witness satisfies a wanted
// literal, it is no counterexample. The leaf is then tried again, with a variable
// split by its type or else with some variables kept in one part.
func (s *unfolding) reconsider(b branch, blocked []obstacle) *step {
	var links []term.Term
	for _, o := range blocked {
		i := slices.IndexFunc(b.tests, func(t test) bool { return t.Arg == o.v && t.State.Clauses == nil })
		switch {
		case i < 0 || !s.witness.satisfies(s.meter, s.goal.wanted[o.wanted]):
		case o.apart == none:
			return s.unfoldTest(b, i)
		default:
			links = append(links, o.v, o.apart)
		}
	}
	if links != nil && b.link == nil {
		b.link = term.List(links...)
		return s.conclude(b)
	}
	if slices.ContainsFunc(s.goal.wanted, func(l Literal) bool { return l.State.Clauses != nil && s.witness.satisfies(s.meter, l) }) && s.spend(0) {
		s.err = ErrDiverges
	}
	return nil
}
