package statement

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// A body is a conjunction, in the order in which Prolog runs it.
type body []step

// A step is a literal for the kernel, or a note on what Prolog does at that point.
type step struct {
	role  role
	term  term.Term
	given term.Term // see grounds and risks
	why   string    // for needs, how to mend the goal; for risks, what happens
	at    *site     // of the goal, for needs, risks and negations
}

// A role says what a step does with its term. Only the first two give literals.
type role int

const (
	holds   role = iota // the literal is true
	calls               // it is true, and Prolog finds that out by the clauses of its predicate
	probes              // Prolog runs the clauses for this atom
	needs               // the term must be ground by now
	grounds             // the term is ground as soon as given is
	risks               // the goal goes wrong if given is ground and this literal is true
	reads               // a constraint has an operand, of which this literal says that it is no number
)

// always is the given of a step that has no condition.
const always = term.Nil

func literal(name term.Atom, args ...term.Term) step {
	return step{role: holds, term: term.New(name, args...)}
}

func negated(name term.Atom, args ...term.Term) step {
	return step{role: holds, term: transform.Negate(term.New(name, args...))}
}

func flow(from, to term.Term) step { return step{role: grounds, term: to, given: from} }

func (at site) need(why string, terms ...term.Term) step {
	return step{role: needs, term: term.List(terms...), why: why, at: &at}
}

func (at site) risk(why string, wrong step, given term.Term) step {
	return step{role: risks, term: wrong.term, given: given, why: why, at: &at}
}

func (s step) isLiteral() bool { return s.role == holds || s.role == calls }

// literals returns what the kernel sees of b. It leaves out a guard that an earlier one implies.
func (b body) literals() (literals []term.Term) {
	guarded := map[term.Term]quality{}
	for _, s := range b {
		if !s.isLiteral() {
			continue
		}
		if tested, q := guardOf(s.term); q != 0 && isVar(tested) {
			if guarded[tested]&q == q {
				continue
			}
			guarded[tested] |= q
		}
		literals = append(literals, s.term)
	}
	return literals
}

// guardOf returns the term that a type test is about, and what it says, or else no quality.
func guardOf(literal term.Term) (term.Term, quality) {
	if test, ok := term.As(literal, transform.Integer, 1); ok {
		return test.Arg(0), isInteger | isRational
	}
	if test, ok := term.As(literal, transform.Rational, 1); ok {
		return test.Arg(0), isRational
	}
	return nil, 0
}

// only returns the literal of the bodies, if they are one body with one literal.
func only(bodies []body) (literal term.Term, ok bool) {
	if len(bodies) != 1 {
		return nil, false
	}
	for _, s := range bodies[0] {
		if s.isLiteral() && literal != nil {
			return nil, false
		} else if s.isLiteral() {
			literal = s.term
		}
	}
	return literal, literal != nil
}
