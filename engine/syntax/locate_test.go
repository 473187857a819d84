package syntax

import (
	"testing"

	"github.com/pleat/pleat/engine/term"
)

func TestLocate(t *testing.T) {
	c, err := Parse(Pos{"f.pl", 3, 1}, "p(X) :- p(f(X, 1)), !, % p(a)\n  (f(X)) < 2, {X > 0}, !.", nil)
	if err != nil {
		t.Fatal(err)
	}
	goals := term.Flatten(",", term.Args(c.Term)[1])
	for i, want := range []string{"f.pl:3:9", "f.pl:3:21", "f.pl:4:3", "f.pl:4:15"} {
		if got := c.Locate(goals[i], 0).String(); got != want {
			t.Errorf("goal %d is at %s, not %s", i+1, got, want)
		}
	}
	if got := c.Locate(term.Atom("!"), 1).String(); got != "f.pl:4:24" {
		t.Errorf("the second cut is at %s", got)
	}
	if got := c.Locate(term.New("absent", term.Int(1)), 0); got != c.Pos {
		t.Errorf("a goal that is not there is at %s", got)
	}
}
