package statement

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// This file finds the arithmetic goals that a stored float or expression could reach. Prolog
// would compute with it, where the logical reading has no number.
//
// It infers types by unification: two places are one if some clause could pass a term
// between them, in either direction. The library has places of its own for each call.

// evaluable has the names of Prolog's functions, and of those that only its constraints have, by arity.
var evaluable = [][]string{
	strings.Fields(`pi e inf infinite nan epsilon max_integer min_integer max_tagged_integer min_tagged_integer random random_float cputime realtime`),
	strings.Fields(`+ - \ abs sign succ trunc truncate integer float rational rationalize numerator denominator float_integer_part float_fractional_part
		ceiling floor round sqrt exp log log2 log10 sin cos tan cot asin acos atan acot sinh cosh tanh asinh acosh atanh msb lsb popcount random ? #
		erf erfc eval lgamma`),
	strings.Fields(`+ - * / // div mod rem min max ** ^ >> << /\ \/ xor getbit gcd lcm rdiv log atan atan2 copysign nexttoward pow exp`),
	{"powm"},
}

// computable reports whether t could have a value in Prolog's arithmetic, and has none in a proof.
func computable(t term.Term) bool {
	if cell, ok := term.As(t, term.Cons, 2); ok {
		return cell.Arg(1) == term.Nil
	}
	f, _ := term.FunctorOf(t)
	_, float := t.(term.Float)
	return float || f.Arity < len(evaluable) && slices.Contains(evaluable[f.Arity], string(f.Name))
}

// A place stands for the terms that may be found in some arguments and variables.
type place struct {
	same   *place // the place that it has been merged into
	parts  map[slot]*place
	stored term.Term // a float or an expression that is written here, or nil
}

func (p *place) root() *place {
	for ; p.same != nil; p = p.same {
		if p.same.same != nil {
			p.same = p.same.same
		}
	}
	return p
}

func (p *place) part(s slot) *place {
	p = p.root()
	if p.parts == nil {
		p.parts = map[slot]*place{}
	}
	if p.parts[s] == nil {
		p.parts[s] = &place{}
	}
	return p.parts[s]
}

// store keeps the least term, so that the order of merging does not show in a message.
// An inert term never hides one that a constraint would compute with.
func (p *place) store(t term.Term) {
	switch {
	case t == nil:
	case p.stored == nil:
		p.stored = t
	case inert(t) != inert(p.stored):
		if inert(p.stored) {
			p.stored = t
		}
	case term.Compare(t, p.stored) < 0:
		p.stored = t
	}
}

// inert reports whether a stored term is an atom such as inf, or a list of one element. Those
// have a value for is/2, but in a constraint they are an error, as any other atom or list is.
func inert(stored term.Term) bool {
	_, atom := stored.(term.Atom)
	_, list := term.As(stored, term.Cons, 2)
	return atom || list
}

func (p *place) merge(q *place) {
	if p, q = p.root(), q.root(); p == q {
		return
	}
	if len(p.parts) < len(q.parts) {
		p, q = q, p
	}
	q.same = p
	p.store(q.stored)
	for s, part := range q.parts {
		p.part(s).merge(part)
	}
}

// places has the place of each variable of a clause.
type places struct {
	of      map[term.Var]*place
	library bool // the clause is the library's, which stores nothing of its own
}

// put notes that t is found at p.
func (vars places) put(p *place, t term.Term) {
	if v, ok := t.(term.Var); ok {
		if vars.of[v] == nil {
			vars.of[v] = p
		}
		vars.of[v].merge(p)
		return
	}
	if !vars.library && computable(t) {
		p.root().store(t)
	}
	vars.putArgs(p, t)
}

func (vars places) putArgs(p *place, t term.Term) {
	f, _ := term.FunctorOf(t)
	for i, arg := range term.Args(t) {
		vars.put(p.part(slot{f, i}), arg)
	}
}

// A tracker follows terms through the clauses that some bodies lead to.
type tracker struct {
	*translator
	calls    *place // its parts are the arguments of the file's predicates
	entered  map[entrance]bool
	todo     []entrance
	operands map[*site]*place // by the note on each
}

// An entrance is a predicate, with the place whose parts are its arguments.
type entrance struct {
	predicate term.Functor
	calls     *place
}

// exposure returns a stored term for each note whose operand could be one. The entries
// have the same given, and the one named trans gives another such.
func (t *translator) exposure(entries []entry) map[*site]term.Term {
	s := tracker{translator: t, calls: &place{}, entered: map[entrance]bool{}, operands: map[*site]*place{}}
	given := &place{}
	for _, e := range entries {
		for _, b := range e.bodies {
			vars := places{of: map[term.Var]*place{}}
			vars.put(given, e.given)
			if e.name == "trans" {
				vars.put(given, next)
			}
			s.follow(vars, b, s.calls)
		}
	}
	for ; len(s.todo) > 0 && t.work(1) == nil; s.todo = s.todo[1:] {
		e := s.todo[0]
		for _, r := range t.definitions[e.predicate].runs {
			vars := places{map[term.Var]*place{}, e.calls != s.calls}
			vars.putArgs(e.calls, r.head)
			s.follow(vars, r.body, e.calls)
		}
	}
	exposed := map[*site]term.Term{}
	for at, operand := range s.operands {
		if stored := operand.root().stored; stored != nil {
			exposed[at] = stored
		}
	}
	return exposed
}

func (s *tracker) follow(vars places, b body, context *place) {
	s.work(len(b))
	for _, st := range b {
		atom, negated := transform.AtomOf(st.term)
		p, here := predicateOf(atom), &place{}
		switch {
		case st.role == reads || st.role == risks && (st.why == notAnInteger || st.why == notANumber):
			if vars.library {
				continue
			}
			vars.put(here, term.Args(atom)[0])
			if !negated { // the note is on the elements of a list
				here = here.part(slot{term.Functor{Name: term.Cons, Arity: 2}, 0})
			}
			if earlier := s.operands[st.at]; earlier != nil {
				here.merge(earlier)
			}
			s.operands[st.at] = here
		case !st.isLiteral() && st.role != probes:
		case indicator(p) == "=/2" && !negated:
			vars.put(here, term.Args(atom)[0])
			vars.put(here, term.Args(atom)[1])
		case s.definitions[p] != nil:
			if vars.library || !s.lent(p) {
				here = context
			}
			vars.putArgs(here, atom)
			if e := (entrance{p, here}); !s.entered[e] {
				s.entered[e], s.todo = true, append(s.todo, e)
			}
		}
	}
}

// lent reports whether p is one of the library's predicates that take no closure.
func (t *translator) lent(p term.Functor) bool {
	name, _ := strings.CutPrefix(string(p.Name), "$")
	return t.file.predicates[p] == nil && library()[term.Functor{Name: term.Atom(name), Arity: p.Arity}] != nil
}

// storedError refuses a goal that a stored term could reach.
func (t *translator) storedError(at site, stored term.Term) error {
	blank := term.Map(stored, func(term.Var) term.Term { return term.Atom("_") })
	return at.errorf("%s may reach %s with the stored term %.80s, which Prolog computes with and a proof takes for no number: "+
		"compute an exact value before it is stored, or store it under a name that is no function",
		at.owner, t.quote(at.goal, at), syntax.Style{Ops: t.file.Ops}.Format(blank))
}
