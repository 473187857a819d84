package engine

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// describeBall puts an exception into words.
func describeBall(ball term.Term) string {
	e, ok := term.As(ball, "error", 2)
	if !ok {
		return "uncaught exception: " + brief(ball)
	}
	message := describeFormal(e.Arg(0))
	if context, ok := term.As(e.Arg(1), "context", 2); ok {
		if term.Ground(context.Arg(0)) {
			message = brief(context.Arg(0)) + ": " + message
		}
		if note, ok := context.Arg(1).(term.Atom); ok {
			message += ": " + string(note)
		}
	}
	return message
}

func describeFormal(formal term.Term) string {
	a := term.Args(formal)
	switch f, _ := term.FunctorOf(formal); f {
	case term.Functor{Name: "instantiation_error"}:
		return "arguments are not sufficiently instantiated"
	case term.Functor{Name: "type_error", Arity: 2}:
		if a[0] == term.Atom("evaluable") {
			return brief(a[1]) + " is not an arithmetic function"
		}
		return fmt.Sprintf("type error: expected %s, found %s", inWords(a[0]), brief(a[1]))
	case term.Functor{Name: "domain_error", Arity: 2}:
		return fmt.Sprintf("domain error: expected %s, found %s", inWords(a[0]), brief(a[1]))
	case term.Functor{Name: "existence_error", Arity: 2}:
		if a[0] == term.Atom("procedure") {
			return "unknown predicate " + brief(a[1])
		}
		if a[0] == term.Atom("matching_rule") {
			return "no => rule matches " + brief(a[1])
		}
		return fmt.Sprintf("%s %s does not exist", inWords(a[0]), brief(a[1]))
	case term.Functor{Name: "undecided_constraints", Arity: 1}:
		return "cannot decide whether these constraints have a solution"
	case term.Functor{Name: "go_error", Arity: 1}:
		if message, ok := a[0].(term.Atom); ok {
			return string(message)
		}
	case term.Functor{Name: "format", Arity: 1}:
		return "format error: " + inWords(a[0])
	case term.Functor{Name: "format_argument_type", Arity: 2}:
		return fmt.Sprintf("format error: ~%s cannot write %s", inWords(a[0]), brief(a[1]))
	case term.Functor{Name: "assertion_failed", Arity: 1}:
		return "assertion failed: " + brief(a[0])
	case term.Functor{Name: "uninstantiation_error", Arity: 1}:
		return "expected a variable, found " + brief(a[0])
	case term.Functor{Name: "permission_error", Arity: 3}:
		if a[1] == term.Atom("unsupported_procedure") {
			return brief(a[2]) + " is not supported"
		} else if a[1] == term.Atom("sandboxed_procedure") {
			return "no permission to call " + brief(a[2])
		}
		return fmt.Sprintf("no permission to %s %s %s", inWords(a[0]), inWords(a[1]), brief(a[2]))
	case term.Functor{Name: "evaluation_error", Arity: 1}:
		return "arithmetic error: " + inWords(a[0])
	case term.Functor{Name: "representation_error", Arity: 1}:
		return cmp.Or(limitMessages[a[0]], "cannot represent: "+inWords(a[0]))
	case term.Functor{Name: "resource_error", Arity: 1}:
		return cmp.Or(limitMessages[a[0]], "limit exceeded: "+inWords(a[0]))
	case term.Functor{Name: "syntax_error", Arity: 1}:
		return "syntax error: " + inWords(a[0])
	}
	return "error: " + brief(formal)
}

// limitMessages explain the errors that the machine raises at its own limits.
var limitMessages = map[term.Term]string{
	term.Atom("acyclic_term"):           "cyclic term: a variable was unified with a term that contains it",
	term.Atom("term_nesting"):           "a term is cyclic, or nested more than a million deep",
	term.Atom("max_arity"):              "limit exceeded: a term has 2^24 arguments or more",
	term.Atom("max_procedure_arity"):    "limit exceeded: a predicate has more than 65,000 arguments",
	term.Atom("variables_in_clause"):    "limit exceeded: a clause or called body holds more than 65,000 values at one time",
	term.Atom("variables_across_calls"): "limit exceeded: a clause keeps more than 2^24 variables across calls, summed over its calls",
	term.Atom("zones"):                  "limit exceeded: too many answers of a table differ only in their constraints",
	term.Atom("integer_size"):           "limit exceeded: an integer has more than 2^24 bits",
	term.Atom("string_size"):            "limit exceeded: a string has more than 117 million characters, or 39 million if any is not ASCII",
}

func inWords(t term.Term) string {
	if a, ok := t.(term.Atom); ok {
		return strings.ReplaceAll(string(a), "_", " ")
	}
	return brief(t)
}

const maxShown = 200 // characters of a term in a message

func brief(t term.Term) string {
	text := []rune(syntax.Format(t))
	if len(text) > maxShown {
		return string(text[:maxShown]) + "..."
	}
	return string(text)
}
