package statement

import "github.com/pleat/pleat/engine/term"

// LibraryClauses returns the clauses that the library has for p, as they are written.
func LibraryClauses(p term.Functor) (clauses []term.Term) {
	for _, r := range library()[p] {
		clauses = append(clauses, r.at.text.Term)
	}
	return clauses
}
