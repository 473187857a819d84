package syntax

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/pleat/pleat/engine/term"
)

// directive obeys the goals at the front of a directive that concern reading, and
// yields what is left of it.
func (r *reader) directive(goal term.Term, c Clause) error {
	for {
		first, rest := goal, term.Term(nil)
		if and, ok := term.As(goal, ",", 2); ok {
			first, rest = and.Arg(0), and.Arg(1)
		}
		obeyed, err := r.obey(first, c)
		if err != nil || obeyed && rest == nil {
			return err
		}
		if !obeyed {
			return r.pass(goal, c)
		}
		goal = rest
	}
}

// pass leaves a goal of the directive c to the reader's caller.
func (r *reader) pass(goal term.Term, c Clause) error {
	err := r.noteDirective(goal, c.Pos)
	if err == nil {
		r.emit(c.with(term.New(":-", goal)))
	}
	return err
}

// obey runs a goal of the directive c, if it is one for the reader.
func (r *reader) obey(goal term.Term, c Clause) (obeyed bool, err error) {
	g, ok := goal.(*term.Compound)
	if !ok {
		return false, nil
	}
	is := func(name term.Atom, arity int) bool { return g.Name() == name && g.Arity() == arity }
	switch {
	case is("op", 3):
		return true, r.ops.defineAll(g)
	case is("module", 2):
		return false, r.header(g)
	case is("set_prolog_flag", 2) && g.Arg(0) == term.Atom("double_quotes"):
		value, _ := g.Arg(1).(term.Atom)
		if !slices.Contains([]term.Atom{"codes", "chars", "atom", "string"}, value) {
			return true, errors.New("the flag double_quotes must be codes, chars, atom or string")
		}
		r.ops.doubleQuotes = value
		return true, nil
	case is("set_prolog_flag", 2) && g.Arg(0) == term.Atom("back_quotes"):
		value, _ := g.Arg(1).(term.Atom)
		if !slices.Contains([]term.Atom{"codes", "chars", "string"}, value) {
			return true, errors.New("the flag back_quotes must be codes, chars or string")
		}
		r.ops.backQuotes = value
		return true, nil
	case is("initialization", 1) && r.unit.loaded:
		r.unit.later = append(r.unit.later, c.with(term.New("initialization", g.Arg(0), term.Atom("now"))))
		return true, nil
	case is("encoding", 1):
		return true, r.checkEncoding(g.Arg(0))
	case is(term.Cons, 2):
		return true, r.loadAll("ensure_loaded", []term.Term{g}, c)
	case is("include", 1), isLoading(term.Functor{Name: g.Name(), Arity: g.Arity()}):
		if isLibrary(g.Arg(0)) {
			return false, nil
		}
		return true, r.loadAll(g.Name(), term.Args(g), c)
	}
	return false, nil
}

// checkEncoding refuses an encoding under which the text would be another.
// [Source.Text] has already decoded it.
func (r *reader) checkEncoding(encoding term.Term) error {
	name := strings.ToLower(strings.Trim(Format(encoding), `'"`))
	if strings.HasPrefix(name, "utf") || strings.HasPrefix(name, "unicode") || name == "text" ||
		!strings.ContainsFunc(r.text, func(c rune) bool { return c > unicode.MaxASCII }) {
		return nil
	}
	return fmt.Errorf("this file is read as UTF-8, not as %s: remove the directive", brief(Format(encoding)))
}

// oneOrMany returns the items of a proper list, or else t alone.
func oneOrMany(t term.Term) []term.Term {
	if items, tail := term.Items(t); tail == term.Nil {
		return items
	}
	return []term.Term{t}
}

// defineAll obeys op/3.
func (o *Ops) defineAll(op *term.Compound) error {
	priority, isInt := op.Arg(0).(term.Int)
	kind, isAtom := op.Arg(1).(term.Atom)
	if !isInt || !isAtom {
		return errors.New("op/3 takes a priority, a type and a name, as in op(700, xfx, likes)")
	}
	for _, t := range oneOrMany(op.Arg(2)) {
		in, t := Unqualified(nil, t)
		name, ok := t.(term.Atom)
		if !ok {
			return fmt.Errorf("an operator's name must be an atom, not %s", brief(Format(t)))
		}
		err := o.Define(int(priority), kind, name)
		for i := 0; i < len(o.outer) && in == User && err == nil; i++ {
			err = o.outer[i].define(int(priority), kind, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
