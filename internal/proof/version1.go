package proof

import (
	"regexp"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// Version 1 had no given literals, so a trace could define predicates with their names.
// aliases has the names under which those are read.
type aliases map[term.Functor]term.Atom

// define gives an alias to each built-in predicate that the clauses define, and puts it into them.
func (a aliases) define(clauses []transform.Clause) {
	for _, c := range clauses {
		p := terms.Functor(c.Head)
		if a != nil && (transform.Given(c.Head) || p == term.Functor{Name: transform.Natural, Arity: 1}) {
			a[p] = "the trace's own " + p.Name
		}
	}
	for i, c := range clauses {
		clauses[i] = a.clause(c)
	}
}

// name returns what stands for the name of a predicate, whose arity may be -1 for any.
func (a aliases) name(name string, arity int) term.Atom {
	for p, alias := range a {
		if string(p.Name) == name && (arity < 0 || arity == p.Arity) {
			return alias
		}
	}
	return term.Atom(name)
}

func (a aliases) atom(t term.Term) term.Term {
	if alias, ok := a[terms.Functor(t)]; ok {
		return term.New(alias, term.Args(t)...)
	}
	return t
}

func (a aliases) clause(c transform.Clause) transform.Clause {
	for i, atom := range c.Body {
		c.Body[i] = a.atom(atom)
	}
	return transform.Clause{Head: a.atom(c.Head), Body: c.Body}
}

var firstVersion = regexp.MustCompile(`^((?:[\s,]|%.*)*pleat[\s,]+trace[\s,]+)1\b`)

// upgraded returns a trace that has no aliases, or its header, in version 2. That has
// every step, and is about the same clauses of a translated file.
func upgraded(text string) string {
	return firstVersion.ReplaceAllString(text, "${1}2")
}
