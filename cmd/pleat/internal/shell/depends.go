package shell

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// interesting leaves out the library's predicates that the file does not call.
func (s *Shell) interesting() func(term.Functor) bool {
	hidden := map[term.Functor]bool{{Name: "=", Arity: 2}: true, {Name: transform.Natural, Arity: 1}: true}
	src := s.theory.Root().Source()
	for _, c := range src.Clauses {
		hidden[terms.Functor(c.Head)] = true
	}
	var roots []term.Term
	for _, c := range s.file.Clauses {
		roots = append(roots, head(c.Term))
	}
	for _, claim := range slices.Concat(src.Statements, src.Assumptions) {
		for _, o := range claim.Obligations {
			roots = append(append(roots, o.Head), o.Body...)
		}
	}
	definitions := map[term.Functor][]transform.Clause{}
	for _, c := range src.Clauses {
		definitions[terms.Functor(c.Head)] = append(definitions[terms.Functor(c.Head)], c)
	}
	for _, c := range reachable(roots, func(p term.Functor) []transform.Clause { return definitions[p] }) {
		delete(hidden, terms.Functor(c.Head))
	}
	return func(p term.Functor) bool { return !hidden[p] }
}

// reachable returns the clauses on which the atoms depend.
func reachable(atoms []term.Term, definition func(term.Functor) []transform.Clause) (clauses []transform.Clause) {
	seen := map[term.Functor]bool{{Name: "=", Arity: 2}: true}
	for ; len(atoms) > 0; atoms = atoms[1:] {
		if p := terms.Callee(atoms[0]); !seen[p] {
			seen[p] = true
			for _, c := range definition(p) {
				clauses, atoms = append(clauses, c), append(atoms, c.Body...)
			}
		}
	}
	return clauses
}

func head(clause term.Term) term.Term {
	if rule, ok := term.As(clause, ":-", 2); ok {
		return rule.Arg(0)
	}
	return clause
}
