package lint

import (
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/internal/written"
)

// The effort that mayHold spends on one goal: clauses tried, and calls within calls.
const possibleTries, possibleDepth = 500, 4

// mayHold returns false only if a goal has no answer. It resolves a few calls
// deep, and takes whatever it does not follow to succeed.
func (t *Text) mayHold(goal term.Term) bool {
	s := possibility{Text: t, span: term.Span(goal), tries: possibleTries}
	return s.solve(goal, 0, func() bool { return true })
}

type possibility struct {
	*Text
	term.Unifier
	span, tries int
}

const maxFollowed = 1000 // symbols of a clause or a goal

// solve reports whether goal may succeed in a way that lets rest succeed.
func (s *possibility) solve(goal term.Term, depth int, rest func() bool) bool {
	goal = s.Walk(goal)
	p, args := functor(goal), term.Args(goal)
	if s.tries--; s.tries < 0 {
		return true
	}
	switch {
	case s.defines(p):
		return s.call(goal, depth, rest)
	case p.Arity == 0:
		return p.Name != "fail" && p.Name != "false" && rest()
	case p.Arity != 2:
		return rest()
	}
	switch p.Name {
	case ",", "->", "*->":
		return s.solve(args[0], depth, func() bool { return s.solve(args[1], depth, rest) })
	case ";":
		return s.solve(args[0], depth, rest) || s.solve(args[1], depth, rest)
	case "=":
		return s.unify(args[0], args[1], rest)
	case "is":
		return !s.symbolic(args[1]) && rest()
	case "<", ">", "=<", ">=", "=:=", `=\=`:
		return !s.symbolic(args[0]) && !s.symbolic(args[1]) && rest()
	}
	return rest()
}

func (s *possibility) call(goal term.Term, depth int, rest func() bool) bool {
	p := functor(goal)
	if s.open[p] || depth == possibleDepth || len(s.clauses[p]) > s.tries {
		return rest()
	}
	return slices.ContainsFunc(s.clauses[p], func(c *syntax.Clause) bool {
		if s.tries--; s.tries < 0 || term.Size(c.Term) > maxFollowed {
			return true
		}
		head, body := written.Split(*c)
		shift := s.span
		s.span += term.Span(c.Term)
		return s.unify(goal, term.Shift(head, shift), func() bool { return s.solve(term.Shift(body, shift), depth+1, rest) })
	})
}

func (s *possibility) unify(a, b term.Term, rest func() bool) bool {
	defer s.Undo(s.Mark())
	return s.Unify(a, b) && rest()
}

// symbolic reports whether an expression has an atom or a connective that arithmetic cannot evaluate.
func (s *possibility) symbolic(expression term.Term) bool {
	if expression = s.Apply(expression); term.Size(expression) > maxFollowed {
		return false
	}
	for part := range written.Parts(expression) {
		f, ok := term.FunctorOf(part)
		if ok && !slices.Contains(evaluable, f.Name) && (f.Arity == 0 || connective(f, true)) {
			return true
		}
	}
	return false
}

// evaluable are the atoms that stand for a number.
var evaluable = []term.Atom{
	"pi", "e", "inf", "infinite", "nan", "epsilon", "max_integer", "min_integer", "max_tagged_integer", "min_tagged_integer",
	"random", "random_float", "cputime", "realtime", term.Nil,
}
