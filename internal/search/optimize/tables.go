package optimize

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
)

// A tabling is how a predicate is tabled.
type tabling int

const (
	untabled tabling = iota
	byVariant
	bySubsumption
)

// tablingOf passes a predicate's table on to its copies for closures.
func tablingOf(p term.Functor, tabled map[term.Functor]tabling) tabling {
	how := tabled[p]
	if isHelper(p) {
		for q, its := range tabled {
			if q.Name == ownerOf(p) {
				how = max(how, its)
			}
		}
	}
	return how
}

// ownerOf returns the name of p, or if p is a copy for a closure, of the predicate that it copies.
func ownerOf(p term.Functor) term.Atom {
	if !isHelper(p) {
		return p.Name
	}
	name, _, _ := strings.Cut(string(p.Name[1:]), "(")
	return term.Atom(name)
}

// tables reads the file's table directives, which are known to be well formed.
// Package statement does not keep them: it is trusted, and no proof depends on them.
func tables(text []syntax.Clause) map[term.Functor]tabling {
	tabled := map[term.Functor]tabling{}
	var declare func(specs term.Term, how tabling)
	declare = func(specs term.Term, how tabling) {
		p, args := terms.Functor(specs), term.Args(specs)
		switch operator := p.Name; {
		case p.Arity != 2:
			tabled[p] = how
		case operator == "," || operator == term.Cons:
			declare(args[0], how)
			declare(args[1], how)
		case operator == "as" && slices.Contains(term.Flatten(",", args[1]), term.Term(term.Atom("subsumptive"))):
			declare(args[0], bySubsumption)
		case operator == "as":
			declare(args[0], how)
		case operator == ":":
			declare(args[1], how)
		case operator == "/" || operator == "//":
			qualified := term.Flatten(":", args[0])
			arity, _ := args[1].(term.Int)
			if operator == "//" {
				arity += 2
			}
			tabled[term.Functor{Name: terms.Functor(qualified[len(qualified)-1]).Name, Arity: int(arity)}] = how
		default:
			tabled[p] = how
		}
	}
	for _, c := range text {
		if d, ok := term.As(c.Term, ":-", 1); ok {
			for _, goal := range term.Flatten(",", d.Arg(0)) {
				if table, ok := term.As(goal, "table", 1); ok {
					declare(table.Arg(0), byVariant)
				}
			}
		}
	}
	return tabled
}
