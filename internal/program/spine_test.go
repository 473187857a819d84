package program_test

import (
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/testprogram"
)

func TestExhausts(t *testing.T) {
	p := program.New(program.FromClauses(testprogram.Clauses(t, `
		in(X, [X|_]).
		in(X, [_|Xs]) :- in(X, Xs).
		deep([X|_]) :- deep(X).
		even(0).
		even(s(s(N))) :- even(N).
		spin(X) :- spin(X).
	`)))
	for text, want := range map[string]bool{
		"in(X, [a, Y])": true, "in(X, [])": true, "in(a, [a|T])": false,
		"deep([X])": false, "deep([[a]])": true,
		"even(s(s(0)))": true, "even(s(N))": false, "spin([])": false,
	} {
		c, err := syntax.Parse(syntax.Pos{}, text, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := p.Of(c.Term).Exhausts(c.Term); got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}
