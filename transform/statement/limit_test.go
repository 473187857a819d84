package statement

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/testtext"
)

func TestLimits(t *testing.T) {
	const claim = "\n:- theorem(c, (p(X) => p(X)))."
	list := func(n int) string { return "[" + strings.Repeat("a,", n-1) + "a]" }
	handovers := func(n int) string {
		return "p(X) :- h0(q, X). q(a).\n" + testtext.Numbered(n, "h%d(G, X) :- h%d(G, X).\n", "") + fmt.Sprintf("h%d(G, X) :- call(G, X).", n) + claim
	}
	for name, c := range map[string]struct{ text, want string }{
		"a long clause":           {"p(" + list(maxClauseSize/2-2) + ")." + claim, ""},
		"a longer clause":         {"p(" + list(maxClauseSize/2) + ")." + claim, "f.pl:1:1: this clause of p/1 has more than the limit of 100000"},
		"one that is not used":    {"p(a). q(" + list(maxClauseSize) + ")." + claim, ""},
		"a long claim":            {"p(a).\n:- theorem(c, (p(" + list(maxClauseSize/2) + ") => false)).", "f.pl:2:1: this directive has more than"},
		"a head for each branch":  {"p(" + list(10_000) + ") :- " + strings.Repeat("true;", 10_000) + "true." + claim, "f.pl:1:1: multiplying out"},
		"equations that double":   {"p(X0) :- " + testtext.Numbered(60, "X%[1]d = f(X%[2]d, X%[2]d), ", "") + "true." + claim, "f.pl:1:1: with its equations solved"},
		"a closure handed on":     {handovers(maxHandovers - 1), ""},
		"one handed on too often": {handovers(maxHandovers + 1), "not known from the text"},
		"a long computation":      {"p(X0) :- " + testtext.Numbered(3000, "X%[2]d is X%[1]d + 1, ", "") + "true." + claim, ""},
		"many operands":           {"p(f(" + testtext.Numbered(3000, "X%[1]d, ", "") + "_)) :- 0 < " + testtext.Numbered(3000, "X%[1]d + ", "") + "0." + claim, "the groundness check passes its limit"},
		"a long chain of calls":   {"p(X) :- h0(X, Y), Y \\== a.\n" + testtext.Numbered(3000, "h%d(X, Y) :- h%d(X, Y).\n", "") + "h3000(_, _)." + claim, "before Y has a value"},
		"many conditions":         {"p(X) :- " + testtext.Numbered(600, "(X = %[1]d -> true ; true), ", "") + "true." + claim, ""},
		"many else branches":      {"p(X) :- " + testtext.Numbered(maxTests+1, "X = %[1]d -> true ; ", "") + "true." + claim, "else branches nest deeper here than the limit of 1000"},
		"many refused goals":      {"p(X) :- " + testtext.Numbered(3000, "q%[1]d(X), ", "") + "true." + claim, "f.pl:1:1: p/1 calls q2999/1"},
		"copies within copies": {
			"p(X) :- r(a, X). r(G, X) :- G, " + strings.Repeat("call(", 2000) + "r(call(G), X)" + strings.Repeat(")", 2000) + ". a." + claim, "nest deeper"},
	} {
		_, err := problem(c.text)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %.200v, want %q", name, err, c.want)
		}
	}
}
