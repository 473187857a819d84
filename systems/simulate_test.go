package systems_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems"
)

func walks(n int64, depth int) systems.Options {
	return systems.Options{Simulate: &systems.Simulation{Walks: n}, Depth: &depth, Jobs: 1}
}

func TestRandomWalks(t *testing.T) {
	t.Parallel()
	seen := map[systems.Verdict]int{}
	for seed := range uint64(*systemCount / 2) {
		g := fairGenerator(seed)
		if seed%2 == 0 {
			g = &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
			g.newSystem(seed%4 == 0)
		}
		g.ops = strings.Fields("ex ax ef ag ef ag eu af eg ltl")
		claims := []*tree{parse(g.pick("ag(w)", "ag(not(deadlock))", "ef(q)")), g.formula(1+g.IntN(5), false, nil, nil), node("ltl", g.formula(1+g.IntN(4), true, nil, nil)), g.quantified()}
		text := g.String() + ranges + properties(claims[0].String(), claims[1].String(), claims[2].String(), claims[3].String())
		for i, r := range mustCheck(t, text, walks(150, 20)) {
			trueIn := g.evalQuantified(claims[i])
			want := g.verdictOf(trueIn)
			mustSettle := i == 0 && claims[0].is("ef") == (want == systems.Holds)
			if seen[r.Verdict]++; r.Verdict != want && (r.Verdict != systems.Unknown || mustSettle) {
				t.Fatalf("%s\n%s %s, but got %+v", text, r.Claim, want, r)
			}
			if r.Verdict != systems.Fails {
				continue
			}
			w := walk{g.system, r.Run}
			if !w.real() || !(g.initial &^ trueIn).has(w.at(0)) || i == 0 && g.eval(claims[0].last()).has(w.at(len(w.States)-1)) {
				t.Fatalf("%s\n%+v does not break %s", text, r.Run, r.Claim)
			}
		}
	}
	if min(seen[systems.Holds], seen[systems.Fails], seen[systems.Unknown]) < *systemCount/8 {
		t.Errorf("the verdicts are too one-sided: %v", seen)
	}
}

// dials has far too many states to search, and 32 steps are the fewest that break its claim.
const dials = `init(S) :- length(S, 12), maplist(=(0), S).
	step(S, up(I), T) :- nth1(I, S, X, Rest), X < 20, Y is X + 1, nth1(I, T, Y, Rest).
	step(S, reset(I), T) :- nth1(I, S, _, Rest), nth1(I, T, 0, Rest).
	high(S) :- nth1(3, S, X), X >= 16, nth1(7, S, Y), Y >= 16.
	:- property(low, ag(not(high))).
`

func TestWalksAreShortened(t *testing.T) {
	t.Parallel()
	for _, trans := range []string{"trans(S, A, T) :- step(S, A, T).", "trans(S, T) :- step(S, up(_), T). trans(S, T) :- step(S, reset(_), T)."} {
		r := mustCheck(t, dials+trans, walks(1000, 400))[0]
		if r.Verdict != systems.Fails || len(r.Run.States) != 33 || len(r.Run.Clauses) != 32 {
			t.Errorf("%s gave %s, with %d states", trans, r.Verdict, len(r.Run.States))
		}
	}
	if r := mustCheck(t, counter+properties("ag(below(64))"), walks(100, 500))[0]; len(r.Run.Actions) != 7 {
		t.Errorf("a shortcut was missed: %v", r.Run.Actions)
	}
}

func TestSeedDecidesTheWalks(t *testing.T) {
	t.Parallel()
	const moves = "init(0). at(N, N). trans(X, to(Y), Y) :- near(X, Y).\n"
	for _, near := range []string{
		"near(X, Y) :- member(K, [1, 7, 31]), Y is (3 * X + K) mod 1009.",
		// The order of these answers depends on which were asked for first.
		`:- table kin/2. kin(X, X). kin(X, Y) :- Z is X // 4 * 4 + (X + 1) mod 4, kin(Z, Y).
		near(X, Y) :- kin(X, Z), Y is (37 * Z + 5) mod 1008.`,
	} {
		run := func(seed uint64, jobs int) []systems.Result {
			results := mustCheck(t, moves+near+properties("ag(not(at(500)))", "ef(at(77))", "ag(true)"),
				systems.Options{Simulate: &systems.Simulation{Seed: seed, Walks: 600}, Depth: new(12), Jobs: jobs})
			for i := range results {
				results[i].Elapsed = 0
			}
			return results
		}
		first := run(1, 1)
		if verdicts(first) != "fails holds unknown" || !strings.Contains(first[2].Reason, "600 walks and 7200 steps") {
			t.Errorf("got %+v", first)
		}
		if again := run(1, 4); !reflect.DeepEqual(first, again) {
			t.Errorf("one job gave\n%+v\nand four gave\n%+v", first, again)
		}
		if reflect.DeepEqual(first, run(2, 1)) {
			t.Error("the seed changes nothing")
		}
	}
}

func TestShardsShareTheWalks(t *testing.T) {
	text := "init(0). trans(X, Y) :- X < 40, between(1, 9, K), Y is X + K." + properties("ag(true)")
	var sum systems.Walked
	for shard := 1; shard <= 3; shard++ {
		r := mustCheck(t, text, systems.Options{Simulate: &systems.Simulation{Walks: 50, Shard: shard, Shards: 3}})[0]
		sum.Walks, sum.Steps = sum.Walks+r.Walked.Walks, sum.Steps+r.Walked.Steps
	}
	if whole := mustCheck(t, text, walks(150, 100))[0]; *whole.Walked != sum {
		t.Errorf("the shards took %+v, and one run %+v", sum, *whole.Walked)
	}
}

// Each step stores a long list, a table and an atom that no other step has. Together they are several times the limit.
func TestWalksTakeConstantMemory(t *testing.T) {
	t.Parallel()
	var output strings.Builder
	opts := walks(1, 20_000)
	opts.Engine = engine.Options{Memory: 16 << 20, Output: &output}
	r := mustCheck(t, `:- table fresh/2. :- dynamic stride/1. 
		init(s(0, [])) :- assertz(stride(1)), write(loaded).
		fresh(N, [A|L]) :- atom_concat(a, N, A), M is N + 100, numlist(N, M, L0), append(L0, [N], L).
		trans(s(N, _), s(M, f(g(L)))) :- stride(K), M is N + K, fresh(M, L).`+properties("ag(not(deadlock))"), opts)[0]
	if r.Walked.Steps != 20_000 || output.String() != "loaded" {
		t.Errorf("got %+v, and the output %q", r, output.String())
	}
}

func TestWalksFromEndlessInitialStates(t *testing.T) {
	results := mustCheck(t, `init([]). init([idle|S]) :- init(S).
		trans(S, enter(I), T) :- nth1(I, S, idle, Rest), nth1(I, T, busy, Rest).
		three(S) :- include(==(busy), S, [_, _, _|_]). short(S) :- length(S, N), N < 100000.`+properties("ag(not(three))", "ef(short)", "short"), walks(200, 10))
	if verdicts(results) != "fails unknown unknown" || len(results[0].Run.Actions) != 3 || !strings.Contains(results[2].Reason, "initial states") {
		t.Errorf("got %+v", results)
	}
}

// The first answers of init all start with zeros. The second claim would fail if a draw ignored a cut, a condition or a constraint.
func TestInitialStatesAreDrawn(t *testing.T) {
	t.Parallel()
	results := mustCheck(t, `init(s(A, B, C, D, N, Bits, Padding)) :-
			first(A), ( member(B, [0, 1]) -> true ; B = 2 ), dif(C, 1), between(0, 1, C), goal(D, G), G,
			between(1, 1000000, N), length(Bits, 20), maplist(bit, Bits), numlist(1, 3000, Padding).
		first(X) :- member(X, [0, 1]), !.
		goal(X, (member(X, [0, 1]), !)).
		bit(B) :- B = 0 ; B = 1.
		trans(S, S).
		late(s(_, _, _, _, N, [1|_], _)) :- N > 500000.
		real(s(0, 0, 0, 0, _, _, _)).`+properties("ag(not(late))", "ag(real)"), walks(60, 1))
	if verdicts(results) != "fails unknown" {
		t.Errorf("got %+v", results)
	}
}

func TestWhatWalksSettle(t *testing.T) {
	text := counter + "\nsmall(N, _) :- between(3, 5, N)."
	for claim, want := range map[string]string{
		"forall(small(N), ef(at(N)))":                    "holds",
		"forall(small(N), ag(or(below(5), not(at(N)))))": "fails N=5 4",
		"exists(small(N), ag(not(at(N))))":               "fails 0",
		"and(ef(at(5)), ef(at(6)))":                      "holds",
		"eu(below(4), at(6))":                            "holds",
		"ag(implies(at(7), ax(not(at(3)))))":             "fails 6",
		"ltl(g(implies(at(2), u(below(4), at(3)))))":     "unknown at once",
		"ltl(g(implies(at(2), r(at(3), not(at(8))))))":   "fails 4",
		"ag(ef(at(3)))":                                  "unknown at once",
		"af(at(3))":                                      "unknown at once",
		"ef(at(-1))":                                     "unknown",
	} {
		r := mustCheck(t, text+properties(claim), walks(200, 12))[0]
		got := string(r.Verdict)
		for _, b := range r.Bindings {
			got += " " + b.Name + "=" + syntax.Format(b.Value)
		}
		if r.Verdict == systems.Fails {
			got += fmt.Sprint(" ", len(r.Run.Actions))
		} else if r.Walked == nil {
			got += " at once"
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", claim, got, want)
		}
	}
}

func TestFaultsInWalks(t *testing.T) {
	for clauses, want := range map[string]string{
		"trans(2, X) :- X is foo. ok(_).":        "in the state 2, at depth 2",
		"trans(2, f(_)). ok(_).":                 "is not ground",
		"trans(2, X) :- {X > 2}. ok(_).":         "--simulate needs ground states",
		"trans(2, 3) :- assertz(ok(1)). ok(_).":  "must depend on the state alone",
		"ok(X) :- X < 2 ; _ is random(3), true.": "a state predicate draws",
	} {
		_, err := checkAll(t, read(t, ":- dynamic ok/1. init(0). trans(0, 1). trans(1, 2). "+clauses+properties("ag(ok)")), walks(5, 5))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", clauses, err, want)
		}
	}
}

func TestTimeoutEndsAWalk(t *testing.T) {
	opts := systems.Options{Simulate: &systems.Simulation{}, Depth: new(1 << 30), Timeout: 50 * time.Millisecond}
	results := mustCheck(t, "init(0). trans(X, Y) :- Y is X + 1."+properties("ag(true)", "ag(not(deadlock))"), opts)
	if slices.ContainsFunc(results, func(r systems.Result) bool {
		return r.Verdict != systems.Unknown || !strings.Contains(r.Reason, "time")
	}) {
		t.Errorf("got %+v", results)
	}
}
