package finder

import (
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/statement"
)

func TestRisksAreTheGoalsThatCouldGoWrong(t *testing.T) {
	file, err := statement.Read(syntax.Source{Name: "job", Data: []byte(`init(1).
trans(X, Y) :- X > 0,
    Y is 6 // (X - 2).
bad(a).
:- property(safe, ag(not(bad))).`)})
	if err != nil {
		t.Fatal(err)
	}
	theory, err := file.Theory(nil)
	if err != nil {
		t.Fatal(err)
	}
	proviso, err := theory.Problem("$fine(trans)")
	if err != nil {
		t.Fatal(err)
	}
	const want = "\nthat could be at job:2:16 or job:3:5"
	if got := (&Finder{theory: theory}).risks(proviso); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
