package runs

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/internal/fixture"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

const header = ":- use_module(library(clpfd)).\n:- property(p, ag(not(bad))).\n"

func prepare(text string) (*refuter, *statement.Theory, *statement.Problem) {
	file := fixture.Must(statement.Read(syntax.Source{Name: "test.pl", Data: []byte(text)}))
	theory := fixture.Must(file.Theory(nil))
	recorder := fixture.Must(proof.NewRecorderWithin(context.Background(), theory.Root(), nil))
	return New(strategy.Setting{Recorder: recorder, Text: file.Clauses}).(*refuter), theory, fixture.Must(theory.Problem("p"))
}

// search gives the claim p so many milliseconds of steps, and replays its verdict.
func search(t *testing.T, text string, milliseconds int) strategy.Outcome {
	r, theory, problem := prepare(text)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	left, writing := milliseconds*1_000_000, false
	o, err := r.Start(problem).Run(budget.Paced(ctx, func(steps int) {
		if left -= steps; left < 0 && !writing {
			stop()
		}
	}), func(write func() error) error {
		writing = true
		return write()
	})
	if err != nil {
		t.Fatalf("%v, in\n%s", err, text)
	}
	if o.Decided() {
		var written bytes.Buffer
		fixture.Must(r.Recorder.WriteTo(&written))
		report := fixture.Must(proof.Replay(t.Context(), theory.Root(), syntax.Source{Data: written.Bytes()}, proof.Options{}))
		if !slices.ContainsFunc(report.Results, func(r proof.Result) bool { return r.Claim == "p" && r.Verdict == o.Result.Verdict }) {
			t.Fatalf("the trace does not replay: %v, in\n%s", report.Rejections, text)
		}
	}
	return o
}

const tickets = `
	init(s(0, 0, Ps)) :- maplist(=(idle), Ps).
	trans(s(N, S, Ps), s(M, S, Qs)) :- select(idle, Ps, holds(N), Qs), M is N + 1.
	trans(s(N, S, Ps), s(N, T, Qs)) :- select(holds(S), Ps, idle, Qs), T is S + 1.
`

func TestRunsAreShortestAtTheSmallestSize(t *testing.T) {
	for what, c := range map[string]struct{ text, last string }{
		"smaller sizes are infinite": {tickets + "bad(s(N, S, _)) :- N - S > 2.", "3: s(3,0,[holds(0),holds(1),holds(2)])"},
		"a larger size is quicker":   {tickets + "bad(s(N, _, _)) :- N > 2.", "5: s(3,2,[holds(2)])"},
		"a deep counter":             {"init(0). trans(N, M) :- M is N + 1. bad(N) :- N > 299.", "300: 300"},
		"a parameter must be large":  {"init(K-0) :- K #> 0. trans(K-A, K-B) :- B is A + K. bad(K-A) :- A - K > 999.", "2: 1000-2000"},
		"a parameter must be even":   {"init(K-0) :- K #= 2 * _. trans(K-A, K-B) :- B is A + 1. bad(K-A) :- K + A =:= 7.", "1: 6-1"},
		"a list of a given length": {"init(0-Ps) :- maplist(=(1), Ps). bad(R-[0, _]) :- R > 0.\n" +
			"trans(R-Ps, S-Qs) :- length(Ps, N), length(Qs, N), maplist(=(0), Qs), sum_list(Qs, Z), S is R + Z + 1.", "1: 1-[0,0]"},
		"init may go wrong for all that evaluation can tell": {`init(s(0, Ps)) :- between(1, inf, N), numlist(1, N, Is), findall(p(I), member(I, Is), Ps).
			trans(s(K, Ps), s(L, Ps)) :- member(p(I), Ps), L is K + I.
			bad(s(K, _)) :- K > 1.`, "2: s(2,[p(1)])"},
		"a negation about clocks": {`init(s(0, [])).
			trans(s(T, Xs), s(U, Xs)) :- {U > T}.
			trans(s(T, Xs), s(T, [T|Xs])) :- forall(member(X, Xs), T - X >= 1r3).
			bad(s(T, [_, _, _])) :- T < 1.`, "5: s(2r3,[2r3,1r3,0])"},
	} {
		o := search(t, header+c.text, 500)
		if !o.Decided() {
			t.Errorf("%s: %s", what, o.Searched)
		} else if got := fmt.Sprint(len(o.States)-1, ": ", syntax.Format(o.States[len(o.States)-1])); got != c.last {
			t.Errorf("%s: got %s, want %s", what, got, c.last)
		}
	}
}

func TestActionsHaveNumbers(t *testing.T) {
	o := search(t, header+"init(0). trans(X, wait(D), Y) :- {D > 0, D < 1, Y = X + D}. bad(X) :- {X = 1}.", 100)
	if got := syntax.Format(term.List(o.Actions...)); got != "[wait(1r2),wait(1r2)]" {
		t.Errorf("got %s", got)
	}
}

func TestOtherStatementsOfReachability(t *testing.T) {
	const steps = "start(K-0) :- between(3, inf, K). step(K-A, K-B) :- B is A + K.\n"
	for _, text := range []string{
		tickets + ":- property(p, ag(implies(busy, close))). busy(s(_, _, [holds(_)|_])). close(s(N, S, _)) :- N - S < 2.",
		steps + "path(S, S). path(S, U) :- step(S, T), path(T, U). :- theorem(p, (start(S), path(S, K-A) => A < 2 * K)).",
		steps + "unsafe(K-A) :- A > 40, K < 5. unsafe(S) :- step(S, T), unsafe(T). :- theorem(p, (start(S), unsafe(S) => false)).",
	} {
		if o := search(t, text, 200); !o.Decided() {
			t.Errorf("not refuted: %s", text)
		}
	}
}

func TestFiniteSystemsAreProvedStateByState(t *testing.T) {
	const squares = `init(s(3, [])).
		trans(s(X, Seen), s(Y, More)) :- Y is (X * X + 1) mod 11, sort([X|Seen], More).
	`
	for text, states := range map[string]int{
		header + squares + "bad(s(_, Seen)) :- sum_list(Seen, 5).":                                  8,
		squares + ":- property(p, ag(fine)). fine(s(X, Seen)) :- \\+ memberchk(7, [X|Seen]).":       8,
		squares + ":- property(p, ag(implies(big, old))). big(s(6, _)). old(s(_, [_, _|_])).":       8,
		header + "init(X) :- between(1, 3, X). trans(X, Y) :- X < 9, Y is 2 * X. bad(X) :- X > 16.": 8,
	} {
		o := search(t, text, 1000)
		if want := fmt.Sprintf("one of %d ", states); o.Result.Verdict != trace.Proved || !strings.Contains(o.Learned[0], want) {
			t.Errorf("got %q, %q and %q, want %q, in\n%s", o.Result.Verdict, o.Learned, o.Searched, want, text)
		}
	}
}

func TestWhatIsSaidWithoutAVerdict(t *testing.T) {
	for text, want := range map[string]string{
		tickets + "bad(s(N, S, _)) :- S > N.":                          "size 0 is safe; a partial search of sizes 1",
		"init(0). trans(X, Y) :- {Y >= X, Y =< 5}. bad(X) :- {X > 5}.": "a search of all the reachable states found no bad one",
		"init(0). trans(X, Y) :- Y is X + 2. bad(1).":                  "no run of up to ",
		// Prolog stops at the division, so the run through that state does not count.
		"init(1). trans(X, Y) :- _ is 1 // X, Y = X. trans(X, Y) :- Y is X - 1. bad(-1).": "a bad state was reached, but the kernel has not",
	} {
		if o := search(t, header+text, 30); o.Decided() || !strings.HasPrefix(o.Searched, want) {
			t.Errorf("got %q and %q, want %q", o.Result.Verdict, o.Searched, want)
		}
	}
}

func TestDoubts(t *testing.T) {
	for bad, vacuous := range map[string]bool{"S > N": false, "S > N, N > S": true} {
		r, _, problem := prepare(header + tickets + "trans(s(N, S, Ps), s(N, N, Ps)) :- N < S. bad(s(N, S, _)) :- " + bad + ".")
		if d, _ := r.Doubts(t.Context(), problem); !slices.Equal(d.Idle, []int{2}) || d.Vacuous != vacuous || len(d.Samples) == 0 {
			t.Errorf("%s: clauses %v are idle, vacuous: %t, %d samples", bad, d.Idle, d.Vacuous, len(d.Samples))
		}
	}
}

// A rule takes an input v too wide to enumerate, so that the search must use zones. It fires
// if a*x + b*y + v <= limit, and adds multiples of v to x and y.
type rule struct{ a, b, limit, dx, dy int }

func TestZonesAgainstPlainBreadthFirstSearch(t *testing.T) {
	const inputs, depth = 34, 3
	random, refuted := rand.New(rand.NewPCG(1, 2)), 0
	for range 40 {
		small := func() int { return random.IntN(5) - 2 }
		rules, text := make([]rule, 2), header+"init(s(0, 0, 0)).\n"
		for i := range rules {
			r := rule{small(), small(), 20 + random.IntN(40), small(), small()}
			rules[i] = r
			text += fmt.Sprintf("trans(s(X, Y, N), s(A, B, M)) :- N < %d, M is N + 1, V #>= 0, V #=< %d, %d * X + %d * Y + V #=< %d, A #= X + %d * V + 1, B #= Y + %d * V.\n",
				depth, inputs, r.a, r.b, r.limit, r.dx, r.dy)
		}
		sum, gap := random.IntN(160)-80, random.IntN(60)
		text += fmt.Sprintf("bad(s(X, Y, _)) :- X + Y =:= %d, abs(X - Y) >= %d.\n", sum, gap)
		want, layer := -1, map[[2]int]bool{{0, 0}: true}
		for steps := 0; steps <= depth && want < 0; steps++ {
			next := map[[2]int]bool{}
			for s := range layer {
				if x, y := s[0], s[1]; x+y == sum && max(x-y, y-x) >= gap {
					want = steps
				}
				for _, r := range rules {
					for v := 0; steps < depth && v <= inputs && r.a*s[0]+r.b*s[1]+v <= r.limit; v++ {
						next[[2]int{s[0] + r.dx*v + 1, s[1] + r.dy*v}] = true
					}
				}
			}
			layer = next
		}
		o := search(t, text, 2000)
		if len(o.States)-1 != want || want < 0 && !o.Decided() && !strings.Contains(o.Searched, "all the reachable") {
			t.Fatalf("got %d steps and %q, want %d, in\n%s", len(o.States)-1, o.Searched, want, text)
		}
		if o.Result.Verdict == trace.Refuted {
			refuted++
		}
	}
	if refuted < 5 || refuted > 35 {
		t.Errorf("%d of the systems have a bug", refuted)
	}
}

// Each of these searches is long enough for the engine to take over, and most then meet what it cannot run.
func TestLongSearchesOnTheEngine(t *testing.T) {
	const grid = "init(0-0). trans(X-Y, X1-Y) :- X < 40, X1 is X + 1. trans(X-Y, X-Y1) :- Y < 40, Y1 is Y + 1.\n"
	for what, c := range map[string]struct{ text, last string }{
		"ground states":          {"bad(X-Y) :- X * Y =:= 900, X > 35.", "61: 36-25"},
		"a number is left open":  {"trans(20-20, Z-0) :- Z #> 50. bad(X-_) :- X =:= 77.", "41: 77-0"},
		"a constraint is false":  {"trans(20-20, 0-99) :- A #> B, B #> A. bad(_-99). bad(25-25).", "50: 25-25"},
		"a step does not end":    {"trans(20-20, 0-99) :- up(0). up(N) :- M is N + 1, up(M). bad(25-25).", "50: 25-25"},
		"a condition is partial": {"bad(25-25) :- Z #> 3, Z #< 9.", "50: 25-25"},
	} {
		o := search(t, header+grid+c.text, 2000)
		if len(o.States) == 0 {
			t.Errorf("%s: no run: %s", what, o.Searched)
		} else if last := fmt.Sprint(len(o.States)-1, ": ", syntax.Format(o.States[len(o.States)-1])); last != c.last {
			t.Errorf("%s: the run ends at %s, want %s", what, last, c.last)
		}
	}
}
