package measures

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/search/induction"
	"github.com/pleat/pleat/internal/search/internal/fixture"
	"github.com/pleat/pleat/transform/trace"
)

var problems = flag.Int("problems", 25, "how many random problems to try")

const numerals = `
	nat(z)
	nat(s(X)) :- nat(X)
	below(z, s(X)) :- nat(X)
	below(s(X), s(Y)) :- below(X, Y)
`

func TestProves(t *testing.T) {
	for name, text := range map[string]string{
		"a counter that runs backwards": numerals + `
			doomed(X, Y) :- below(X, Y)
			doomed(X, Y) :- doomed(s(X), Y)
			doomed(X, Y) :- doomed(s(X), s(Y))
			false :- doomed(z, z)`,
		"sizes": fixture.ListLibrary + `
			false :- app(K, L, M), rev(M, R), len(K, N1), len(L, N2), len(R, N), \+ N =:= N1+N2`,
		"sums through a borrowed list": fixture.ListLibrary + `
			bump(mut([], []))
			bump(mut([N|K], [N1|L])) :- N1 =:= N+1, bump(mut(K, L))
			call(B) :- bump(B)
			sum([], 0)
			sum([N|L], N2) :- sum(L, N1), N2 =:= N1+N
			false :- call(B), B = mut(K, L), sum(K, N1), len(K, N2), sum(L, N), \+ N =:= N1+N2`,
		"a record that is passed whole": numerals + `
			grows(pair(X, Y)) :- below(X, Y)
			grows(P) :- grows(P), grows(P)
			false :- grows(pair(X, X))`,
		"numerals as elements": numerals + `
			total([], z)
			total([z|L], X) :- total(L, X)
			total([s(Y)|L], s(X)) :- total([Y|L], X)
			false :- total(L, X), total([s(z)|L], X)`,
		"sorts that hold each other": `
			nodes(node(F), N1) :- all(F, N), N1 =:= N+1
			all([], 0)
			all([T|F], N) :- nodes(T, N1), all(F, N2), N =:= N1+N2
			false :- nodes(T, N), N =< 0`,
		"counts": fixture.ListLibrary + `
			false :- has(N, K, false), insert(N1, K, L), has(N, L, true), \+ N =:= N1`,
		"bounds": fixture.ListLibrary + `
			above(N, [])
			above(N, [N1|L]) :- N =< N1, above(N, L)
			false :- above(N, [N2|K]), rev([N2|K], [N1|L]), \+ N =< N1`,
		"a recursion that only counts": fixture.ListLibrary + `
			plus(0, N, N)
			plus(N1, N, N3) :- N1 =:= N2+1, N3 =:= N4+1, plus(N2, N, N4)
			false :- app(K, K, L), len(K, N1), len(L, N2), plus(N1, N1, N), \+ N =:= N2`,
	} {
		t.Run(name, func(t *testing.T) {
			if got := fixture.NewHorn(text).Decide(t, New, 2000*millisecond); got != trace.Proved {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestGivesUp(t *testing.T) {
	for name, text := range map[string]string{
		"false":                       numerals + "false :- below(s(z), X)",
		"elements only in the leaves": "tree(tip(N))\n tree(fork(L, R)) :- tree(L), tree(R)\n false :- tree(fork(L, R))",
		"no guard":                    "above(s(X), z)\n above(s(X), s(Y)) :- above(X, Y)\n false :- above(X, X)",
		"no sort":                     "up(0)\n up(N1) :- up(N), N1 =:= N+1\n false :- up(-1)",
		"too coarse":                  fixture.ListLibrary + "false :- app(K, [], L), differ(K, L)",
	} {
		t.Run(name, func(t *testing.T) {
			if got := fixture.NewHorn(text).Decide(t, New, 50*millisecond); got != "" {
				t.Errorf("got %q", got)
			}
		})
	}
}

// Only induction can prove the second query, and it is slow on the first.
func TestStrategiesDivideTheQueries(t *testing.T) {
	text := fixture.ListLibrary + `
		wrong :- rev(K, L), rev(L, M), len(K, N1), len(M, N2), \+ N1 =:= N2
		wrong :- app(K, [], L), differ(K, L)
		false :- wrong`
	const brief = 45 * millisecond
	if got := fixture.NewHorn(text).Decide(t, induction.New, brief); got != "" {
		t.Fatalf("induction alone: got %q", got)
	}
	h := fixture.NewHorn(text)
	if got := h.Decide(t, New, brief); got != "" {
		t.Fatalf("measures alone: got %q", got)
	}
	if got := h.Decide(t, induction.New, brief); got != trace.Proved {
		t.Errorf("induction after measures: got %q", got)
	}
}

// randomProblem has two predicates over a list and an integer, which may call each other.
func randomProblem(r *rand.Rand) string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	atom := func() string {
		return fmt.Sprintf("%s(%s, %s)", pick("p", "q"), pick("K", "L", "[]", "[N1|K]", "[N2|L]", "[N1,3|K]"), pick("N1", "N2", "0", "1"))
	}
	var text strings.Builder
	for i := range 6 {
		head, calls := atom(), r.IntN(3)
		if i == 5 {
			head, calls = "false", 1+r.IntN(2)
		}
		fmt.Fprintf(&text, "%s :- %s, ", head, pick("N1 =:= N2+1", "N1 =< N2", `\+ N1 =:= N2`, "K = L", `\+ K = L`, "0 =< N1"))
		for range calls {
			text.WriteString(atom() + ", ")
		}
		text.WriteString("list(K), list(L)\n")
	}
	return fixture.ListLibrary + text.String()
}

func TestRandomProblemsAgreeWithInduction(t *testing.T) {
	proved := 0
	for seed := range *problems {
		text := randomProblem(rand.New(rand.NewPCG(uint64(seed), 1)))
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			mine, other := fixture.NewHorn(text).Decide(t, New, 10*millisecond), fixture.NewHorn(text).Decide(t, induction.New, 10*millisecond)
			if mine == trace.Proved {
				proved++
			}
			if mine == trace.Refuted || mine == trace.Proved && other == trace.Refuted {
				t.Errorf("measures say %q and induction %q of\n%s", mine, other, text)
			}
		})
	}
	if proved == 0 {
		t.Error("no problem was proved")
	}
}

// Its images would take minutes to find, and nothing could stop that.
func TestAHugeTermIsLeftToOthers(t *testing.T) {
	const depth = 50_000
	text := "even(z)\neven(s(s(X))) :- even(X)\nodd(s(z))\nodd(s(s(X))) :- odd(X)\nfalse :- even(X), both(X, " + strings.Repeat("s(", depth) + "z" + strings.Repeat(")", depth) + ")\nboth(X, Y) :- odd(X), even(Y)\nboth(X, Y) :- both(X, s(Y))"
	if got := fixture.NewHorn(text).Decide(t, New, 1000*millisecond); got != "" {
		t.Errorf("the verdict is %s", got)
	}
}
