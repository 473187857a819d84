// Package written looks at a model's clauses as the file has them, and as the
// engine will take them.
package written

import (
	"iter"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// Split returns the head and the body of a clause.
func Split(c syntax.Clause) (head, body term.Term) { return split(c.Term) }

func split(clause term.Term) (head, body term.Term) {
	head, body = unqualified(clause), term.Atom("true")
	if r, ok := term.As(head, ":-", 2); ok {
		return unqualified(r.Arg(0)), r.Arg(1)
	}
	return head, body
}

// unqualified drops the names of modules.
func unqualified(t term.Term) term.Term {
	for q, ok := term.As(t, ":", 2); ok; q, ok = term.As(t, ":", 2) {
		t = q.Arg(1)
	}
	return t
}

// Predicate returns the predicate that c is a clause of.
func Predicate(c syntax.Clause) term.Functor {
	head, _ := Split(c)
	f, _ := term.FunctorOf(head)
	return f
}

// First returns the first clause of a predicate, if it has one.
func First(clauses []syntax.Clause, f term.Functor) (syntax.Clause, bool) {
	i := slices.IndexFunc(clauses, func(c syntax.Clause) bool { return Predicate(c) == f })
	if i < 0 {
		return syntax.Clause{}, false
	}
	return clauses[i], true
}

// Names iterates over the atoms and the names of the compounds in t.
func Names(t term.Term) iter.Seq[term.Atom] {
	return func(yield func(term.Atom) bool) {
		for part := range Parts(t) {
			if f, ok := term.FunctorOf(part); ok && !yield(f.Name) {
				return
			}
		}
	}
}

// Mentions reports whether name is among the [Names] of t.
func Mentions(t term.Term, name term.Atom) bool {
	for found := range Names(t) {
		if found == name {
			return true
		}
	}
	return false
}

// Alters reports whether a directive may give a predicate other answers than its clauses do.
func Alters(directive term.Term, f term.Functor) bool {
	if d, ok := term.As(directive, "table", 1); ok {
		return slices.ContainsFunc(term.Flatten(",", d.Arg(0)), func(spec term.Term) bool {
			_, plain := term.As(spec, "/", 2)
			return !plain && Mentions(spec, f.Name)
		})
	}
	_, harmless := term.As(directive, "discontiguous", 1)
	return !harmless && Mentions(directive, f.Name)
}
