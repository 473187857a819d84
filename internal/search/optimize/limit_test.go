package optimize_test

import (
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/testtext"
)

func TestTermsThatDoubleAreNotWrittenOut(t *testing.T) {
	for _, text := range []string{
		"e(X, X). p(X0) :- e(g(" + testtext.Numbered(60, "X%[1]d", ", ") + "), g(" + testtext.Numbered(60, "f(X%[2]d, X%[2]d)", ", ") + ")).",
		"d(X, f(X, X)). p(X0) :- " + testtext.Numbered(80, "d(X%[2]d, X%[1]d)", ", ") + ".",
	} {
		if got := optimized(t, text, "p", 1).Text; len(got) > 20*len(text) {
			t.Errorf("%.40s grows from %d bytes to %d", text, len(text), len(got))
		}
	}
}

func TestLongBodyStays(t *testing.T) {
	result := optimized(t, "q(a, _). p(X0) :- "+testtext.Numbered(5000, "q(X%d, X%d)", ", ")+".", "p", 1)
	if result.Unfolds != 0 || strings.Count(result.Clauses[0], "q(") != 5000 || !strings.Contains(result.Unchanged, "over 1000 goals") {
		t.Errorf("%d unfoldings, and unchanged because %q", result.Unfolds, result.Unchanged)
	}
}
