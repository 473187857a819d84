package prove

import (
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/statement"
)

func TestNoInitialState(t *testing.T) {
	for text, empty := range map[string]bool{
		"init(a).":                                            false,
		"init([a|X]) :- init(X). init([]).":                   false,
		"init(f(X, Y)) :- init(X), init(Y). init(a).":         false,
		"init(X) :- init(s(X)). init(X) :- X = s(s(0)).":      false,
		"init(a) :- fail.":                                    true,
		":- table init/1.":                                    true,
		"init(X) :- X = s(X).":                                true,
		"init(f(X, Y)) :- init(X), init(Y).":                  true,
		"init(X) :- p(X), q(X). p(a). q(b).":                  true,
		"init(X) :- p(X), p(s(X)). p(0). p(s(s(X))) :- p(X).": true,
		"init(N) :- between(1, inf, N), N > 1000.":            false,
		"init(L) :- length(L, N), N >= 2.":                    false,
		"init(X) :- {X > 0, 3 * X < 1}.":                      false,
		"init(X) :- {X > 1, X < 1}.":                          true,
		"init(N) :- between(1, 3, N), N > 3.":                 true,
		"init(X) :- member(X, [a]), \\+ member(X, [b, a]).":   true,
	} {
		text += " trans(S, S). :- property(safe, ag(false))."
		file, err := statement.Read(syntax.Source{Name: "f.pl", Data: []byte(text)})
		if err != nil {
			t.Fatal(err)
		}
		if _, err = New(file, Options{}); (err != nil) != empty || empty && !strings.Contains(err.Error(), "no initial state") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
