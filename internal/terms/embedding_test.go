package terms

import (
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

func TestEmbedding(t *testing.T) {
	for text, want := range map[string][2]bool{ // embedded, couples
		"f(X) - f(s(Y))":         {true, true},
		"f(X, X) - f(Y, Z)":      {true, true},
		"f(a) - g(b, f(h(a)))":   {true, false},
		"X - f(a)":               {false, false},
		"f(a, b) - f(b, a)":      {false, false},
		"f(s(X)) - f(X)":         {false, false},
		"f(a, a) - f(g(a,a), b)": {false, false},
	} {
		c, err := syntax.Parse(syntax.Pos{}, text, nil)
		if err != nil {
			t.Fatal(err)
		}
		pair, e := term.Args(c.Term), Embedding{}
		if got := [2]bool{e.Embedded(pair[0], pair[1]), e.Couples(pair[0], pair[1])}; got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}
