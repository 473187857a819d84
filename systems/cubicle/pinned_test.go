package cubicle_test

import (
	"os"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A trace of version 3 names these clauses and their atoms by position, so they must never change.
func TestLogicIsPinned(t *testing.T) {
	text, err := os.ReadFile("testdata/language.cub")
	if err != nil {
		t.Fatal(err)
	}
	theory, err := mustRead(t, string(text)).Theory(nil)
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	for _, c := range theory.Root().Source().Clauses {
		got.WriteString(syntax.Format(term.New(":-", c.Head, term.List(c.Body...))) + "\n")
	}
	if want, _ := os.ReadFile("testdata/language.clauses"); got.String() != strings.ReplaceAll(string(want), "\r\n", "\n") {
		t.Errorf("the clauses are now:\n%s", &got)
	}
}
