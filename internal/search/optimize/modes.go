package optimize

import (
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/verbatim"
)

// keepsModes reports whether arithmetic that has moved still finds its values. Two calls that
// share no variable may yet share a value, so it asks the groundness check of package statement.
// The source must pass it for a ground call, and the result for each call that the source does.
func (s *source) keepsModes(m *budget.Meter, result []transform.Clause) bool {
	before, ok := s.useOf(m, s.file.Clauses())
	if !ok {
		return false
	}
	after, ok := s.useOf(m, result)
	return ok && after.Covers(before)
}

func (s *source) useOf(m *budget.Meter, clauses []transform.Clause) (statement.Use, bool) {
	var text []syntax.Clause
	for _, c := range clauses {
		var goals []term.Term
		for _, atom := range c.Body {
			goals = append(goals, s.needs(atom)...)
		}
		if !isGoal(c.Head) {
			text = append(text, syntax.Clause{Term: term.New(":-", c.Head, term.Chain(",", goals, term.Atom("true")))})
		}
	}
	file, err := statement.New("", text, nil)
	if err != nil {
		return statement.Use{}, false
	}
	if theory, err := file.Theory(m.Spend); err != nil || theory.Root().Source().Refused[s.root] != nil {
		return statement.Use{}, false
	}
	use, err := file.UseOf(s.root)
	return use, err == nil
}

// needs returns goals that the check takes, and that need and give the values that an atom's arithmetic does.
func (s *source) needs(atom term.Term) []term.Term {
	sum := func(t term.Term) term.Term { return term.Chain("+", terms.Variables(t), term.Int(0)) }
	switch goal := verbatim.Unwrapped(atom); {
	case !isGoal(atom) || isCall(atom):
		return []term.Term{goal}
	case terms.Functor(goal) == term.Functor{Name: "is", Arity: 2}:
		return []term.Term{term.New("is", term.Args(goal)[0], sum(term.Args(goal)[1]))}
	case s.nature(atom) < verbatim.Sensitive:
		return []term.Term{term.New("<", sum(goal), term.Int(0))}
	}
	return nil
}
