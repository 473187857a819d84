package engine

import (
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A branch is an :- if that has not reached its :- endif.
type branch struct {
	pos     syntax.Pos
	reading bool // the present part is loaded
	decided bool // no later part will be
	inElse  bool
}

func (l *loader) isReading() bool {
	return len(l.branches) == 0 || l.branches[len(l.branches)-1].reading
}

// conditional obeys if/1, elif/1, else/0 and endif/0, and reports whether goal is one of them.
func (l *loader) conditional(pos syntax.Pos, goal term.Term) (is bool, err error) {
	f, _ := term.FunctorOf(goal)
	switch f {
	case term.Functor{Name: "if", Arity: 1}:
		l.branches = append(l.branches, branch{pos: pos, decided: !l.isReading()})
	case term.Functor{Name: "elif", Arity: 1}, term.Functor{Name: "else"}, term.Functor{Name: "endif"}:
		if len(l.branches) == 0 {
			return true, refusal(pos, "this :- "+string(f.Name)+" has no :- if")
		}
	default:
		return false, nil
	}
	b := &l.branches[len(l.branches)-1]
	switch {
	case f.Name == "endif":
		l.branches = l.branches[:len(l.branches)-1]
	case b.inElse:
		return true, refusal(pos, "this :- "+string(f.Name)+" comes after an :- else")
	case f.Name == "else":
		b.reading, b.inElse = !b.decided, true
	case b.decided:
		b.reading = false
	default:
		b.reading, err = l.condition(term.Args(goal)[0])
		b.decided = b.reading
	}
	return true, err
}

// condition runs the goal of an :- if, where exists_source/1 asks for a library.
func (l *loader) condition(goal term.Term) (bool, error) {
	var answer func(term.Term) term.Term
	answer = func(t term.Term) term.Term {
		args := term.Args(t)
		switch f, _ := term.FunctorOf(t); {
		case f == term.Functor{Name: "exists_source", Arity: 1} && syntax.HasLibrary(args[0]):
			return term.Atom("true")
		case f == term.Functor{Name: "exists_source", Arity: 1} && predicateOf(syntax.Clause{Term: args[0]}).Name == "library":
			return term.Atom("fail")
		case f.Name == "," || f.Name == ";" || f.Name == `\+`:
			for i, a := range args {
				args[i] = answer(a)
			}
			return term.New(f.Name, args...)
		}
		return t
	}
	return l.holds(answer(goal))
}
