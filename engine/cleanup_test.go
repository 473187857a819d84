package engine_test

import (
	"strings"
	"testing"

	"github.com/pleat/pleat/engine"
)

// testdata/builtins/cleanup.txt has the cleanups that run within a query.
func TestCleanupRunsHoweverAQueryEnds(t *testing.T) {
	const open = "call_cleanup(member(X, [1, 2]), write(X))"
	var out strings.Builder
	e := loadedEngine(t, engine.Options{Output: &out}, ":- "+open+".\n:- table p/0.\np :- call_cleanup(member(_, [1, 2]), write(c)), p, !.")
	expect := func(how, want string) {
		t.Helper()
		if out.String() != want {
			t.Errorf("%s wrote %q, not %q", how, &out, want)
		}
		out.Reset()
	}
	expect("a directive", "1")
	succeed(t, e.Exec(t.Context(), open))
	expect("Exec", "1")
	succeed(t, firstAnswer(t, e, open))
	expect("Close", "1")
	succeed(t, firstAnswer(t, e, "call_cleanup(member(_, [1, 2]), assertz(closed))"))
	succeed(t, firstAnswer(t, e, "closed"))
	for goal, fault := range map[string]string{
		"call_cleanup(member(_, [1, 2]), write(c)), lenght(_, _)": "did you mean length/2?",
		"call_cleanup(throw(first), (write(c), throw(second)))":   "first",
		"p": "incomplete table",
	} {
		if err := firstAnswer(t, e, goal); err == nil || !strings.Contains(err.Error(), fault) {
			t.Errorf("%s: got %v, want %s", goal, err, fault)
		}
		expect(goal, "c")
	}
}

func TestCopiesKeepDomainsWhateverInMeans(t *testing.T) {
	for _, text := range []string{"", "in(_, _) :- fail."} {
		e := loadedEngine(t, engine.Options{}, text)
		succeed(t, firstAnswer(t, e, `#>(X, 3), assertz(p(X)), recordz(k, X), catch(call_cleanup(throw(e), (X \= 3, assertz(q))), e, true),
			p(4), \+ p(3), recorded(k, 4), \+ recorded(k, 3), q`))
	}
}

func TestReplacingAnAttributeNeedsNoMemory(t *testing.T) {
	e := loadedEngine(t, engine.Options{Memory: 8 << 20}, "loop(N, X) :- ( N =:= 0 -> true ; put_attr(X, m, N), M is N - 1, loop(M, X) ).")
	succeed(t, firstAnswer(t, e, "loop(100000, _)"))
}
