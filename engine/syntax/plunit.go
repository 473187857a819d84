package syntax

import (
	"errors"
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A file's unit tests are passed over, as SWI-Prolog does when it is told not to load them.
// Under [Hooks.Tests] each block is read instead, as a module that falls back on the one around it.

// unitTests is the state of one file's blocks of tests.
type unitTests struct {
	open  term.Term // the name of the block being passed over, or nil
	start int       // the offset of its begin_tests
	seen  bool
}

// passesOver reports whether the reader is done with a clause, which is nil if it has a syntax error.
func (r *reader) passesOver(u *unitTests, c Clause, offset int) (bool, error) {
	wasOpen := u.open != nil
	skipped, err := u.skips(c.Term, offset)
	switch isOpen := u.open != nil; {
	case !r.Tests:
	case isOpen && !wasOpen:
		return true, r.beginTests(c)
	case wasOpen && !isOpen:
		r.ops.leaveModule()
		r.unit.module = r.ops.space.modules[r.unit.module].host
	case isOpen && !begins(c.Term):
		return false, nil
	}
	return skipped, err
}

func begins(clause term.Term) bool {
	directive, ok := term.As(clause, ":-", 1)
	if !ok {
		return false
	}
	f, _ := term.FunctorOf(directive.Arg(0))
	return f.Name == "begin_tests"
}

// beginTests enters the module of a block, and gives it the fact 'unit options'(Name, Options).
func (r *reader) beginTests(c Clause) error {
	args := append(term.Args(term.Args(c.Term)[0]), term.Nil)
	name, host := term.Atom("plunit_"+Format(args[0])), r.unit.module
	r.ops.outer = append(r.ops.outer, r.ops.notation)
	r.ops.changed = maps.Clone(r.ops.changed)
	r.ops.space.update(name, func(m *module) { m.host = host })
	r.unit.module = name
	tests := term.Functor{Name: unitTest, Arity: 3}.Indicator()
	return errors.Join(r.pass(term.New("discontiguous", tests), c), r.take(c.with(term.New("unit options", args[0], args[1]))))
}

const unitTest = term.Atom("unit test")

// asTest makes a block's clause for test/1 or test/2 the fact 'unit test'(Name, Options, Body).
func (r *reader) asTest(c Clause) Clause {
	head, body := c.Term, term.Term(term.Atom("true"))
	if rule, ok := term.As(head, ":-", 2); ok {
		head, body = rule.Arg(0), rule.Arg(1)
	}
	if f, _ := term.FunctorOf(head); f.Name != "test" || f.Arity != 1 && f.Arity != 2 || r.ops.space.modules[r.unit.module].host == "" {
		return c
	}
	args := append(term.Args(head), term.Nil)
	return c.with(term.New(unitTest, args[0], args[1], body))
}

// skips reports whether a clause at an offset is part of the tests. It is nil if it has a syntax error.
func (u *unitTests) skips(clause term.Term, offset int) (bool, error) {
	directive, ok := term.As(clause, ":-", 1)
	if !ok {
		if module, _ := HeadOf(nil, clause); u.open != nil && module != nil {
			return true, errors.New("a block of tests is passed over, so move this clause for another module out of it")
		}
		return u.open != nil, nil
	}
	goal := directive.Arg(0)
	if later, ok := term.As(goal, "initialization", 1); ok && u.open == nil {
		goal = later.Arg(0)
	}
	switch f, _ := term.FunctorOf(goal); {
	case f.Name == "begin_tests" && (f.Arity == 1 || f.Arity == 2):
		if u.open != nil {
			return true, errors.New("this begin_tests comes before end_tests(" + brief(Format(u.open)) + ")")
		}
		*u = unitTests{term.Args(goal)[0], offset, true}
	case f.Name == "end_tests" && f.Arity == 1:
		name := u.open
		if u.open = nil; name == nil || Format(name) != Format(term.Args(goal)[0]) {
			return true, errors.New("this end_tests has no begin_tests of the same name")
		}
	case u.open != nil && f.Arity == 2 && slices.Contains([]term.Atom{"property", "theorem", "assume"}, f.Name),
		u.open != nil && f.Arity == 1 && slices.Contains([]term.Atom{"fair", "weak_fair", "strong_fair"}, f.Name):
		return true, errors.New("a block of tests is passed over, so move this claim out of it")
	case u.open == nil:
		return f.Name == "set_test_options" && f.Arity == 1 || f.Name == "run_tests" && f.Arity <= 1 && u.seen, nil
	}
	return true, nil
}
