package syntax

import (
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A file's unit tests are passed over, as SWI-Prolog does when it is told not to load them.

// unitTests is the state of one file's blocks of tests.
type unitTests struct {
	open  term.Term // the name of the block being passed over, or nil
	start int       // the offset of its begin_tests
	seen  bool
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
