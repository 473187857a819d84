// Package testprogram makes clauses and terms for tests.
package testprogram

import (
	"math/rand/v2"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// Clauses returns the pure clauses of a file, with those of the library.
func Clauses(tb testing.TB, text string) []transform.Clause {
	tb.Helper()
	file, err := statement.Read(syntax.Source{Name: "test.pl", Data: []byte(text)})
	if err != nil {
		tb.Fatal(err)
	}
	theory, err := file.Theory(nil)
	if err != nil {
		tb.Fatal(err)
	}
	return theory.Root().Source().Clauses
}

// Term returns a random term of at most some depth, over a, 1, s/1, f/2 and three variables.
func Term(r *rand.Rand, depth int) term.Term {
	switch kind := r.IntN(6); {
	case kind < 2:
		return term.Var(r.IntN(3))
	case kind == 2 || depth == 0:
		return []term.Term{term.Atom("a"), term.Int(1)}[r.IntN(2)]
	case kind == 3:
		return term.New("f", Term(r, depth-1), Term(r, depth-1))
	}
	return term.New("s", Term(r, depth-1))
}
