package engine

import (
	"fmt"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A statement is a goal that has been read, and waits for its arguments. It depends only
// on its text and the operators, and never changes, so queries can share it.
type statement struct {
	goal         term.Term
	columns      []term.Term // the variables whose values an answer gives
	names        []string    // of the columns
	placeholders []term.Var  // in the order of the text
}

// A goalParser is [syntax.ParseTemplate], or [syntax.Parse] for a goal without placeholders.
type goalParser func(syntax.Pos, string, *syntax.Ops) (syntax.Clause, error)

func prepare(text string, ops *syntax.Ops, parse goalParser) (*statement, error) {
	c, err := parse(syntax.Pos{File: "goal", Line: 1, Column: 1}, text, ops)
	if err != nil {
		return nil, err
	}
	s := &statement{goal: c.Term}
	if asked, ok := term.As(c.Term, "?-", 1); ok {
		s.goal = asked.Arg(0)
	}
	for i, name := range c.Names {
		if name == syntax.Placeholder {
			s.placeholders = append(s.placeholders, term.Var(i))
		} else if !strings.HasPrefix(name, "_") {
			s.columns, s.names = append(s.columns, term.Var(i)), append(s.names, name)
		}
	}
	return s, nil
}

// fill returns the goal with args in the place of its placeholders. The variables of each
// argument are its own: terms from different sources all number theirs from 0.
func (s *statement) fill(args []any) (term.Term, error) {
	if len(args) != len(s.placeholders) {
		return nil, fmt.Errorf("the goal has %s but is given %s (each ? outside quotes is a placeholder)",
			count(len(s.placeholders), "placeholder"), count(len(args), "argument"))
	}
	if len(args) == 0 {
		return s.goal, nil
	}
	span := term.Span(s.goal)
	values := make(term.Subst, span)
	for i, arg := range args {
		t, err := TermOf(arg)
		if err != nil {
			return nil, fmt.Errorf("argument %d: %w", i+1, err)
		}
		if !term.Ground(t) {
			renamed, old := term.Renumber(t)
			t = term.Shift(renamed[0], span)
			span += len(old)
		}
		values[s.placeholders[i]] = t
	}
	return values.Apply(s.goal), nil
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
