package written

import (
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/statement"
)

// Home returns the predicate that c is a clause of, with its module.
func Home(c syntax.Clause) syntax.Predicate {
	in, _ := syntax.HeadOf(c.In(), c.Term)
	module, _ := in.(term.Atom)
	return syntax.Predicate{Module: module, Functor: Predicate(c)}
}

// BodyModule returns the module in which the body of c is called.
func BodyModule(c syntax.Clause) term.Atom {
	in, _ := syntax.Unqualified(c.In(), c.Term)
	module, _ := in.(term.Atom)
	return module
}

// Rule returns a clause for a predicate of user, whose body is called as that of like is.
func Rule(head, body term.Term, like syntax.Clause) syntax.Clause {
	c := syntax.Clause{Pos: like.Pos, Text: like.Text}
	if module := BodyModule(like); module != syntax.User {
		head, c.Module = term.New(":", syntax.User, head), module
	}
	c.Term = term.New(":-", head, body)
	return c
}

// Ambiguous reports whether the text has a name that means different predicates
// in different places. What goes by names alone would then misread it.
func Ambiguous(file *statement.File) bool {
	if !file.Ops.Divided() {
		return false
	}
	named := map[term.Atom][]syntax.Predicate{}
	for _, c := range file.Clauses {
		if p := Home(c); !slices.Contains(named[p.Name], p) && p.Name != ":-" {
			named[p.Name] = append(named[p.Name], p)
		}
	}
	for _, c := range file.Clauses {
		for part := range Parts(c.Term) {
			module, plain := syntax.Innermost(c.In(), part)
			f, _ := term.FunctorOf(plain)
			for _, p := range named[f.Name] {
				if meant, _, _ := file.Find(module, p.Functor); meant != p && f.Arity <= p.Arity {
					return true
				}
			}
		}
	}
	return false
}
