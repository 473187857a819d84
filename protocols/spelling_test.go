package protocols_test

import (
	"bytes"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/protocols"
	"github.com/pleat/pleat/systems/prove"
	"github.com/pleat/pleat/transform/horn"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// A spelling states ag(not(BAD)) as a theorem. STEP is a transition from S to T.
type spelling struct{ clauses, premises string }

var spellings = map[string]spelling{
	"reach":         {"reach(S) :- init(S). reach(T) :- reach(S), STEP.", "reach(S), BAD(S)"},
	"reordered":     {"reach(T) :- STEP, reach(S). reach(S) :- init(S).", "BAD(S), reach(S)"},
	"counted":       {"reach(0, S) :- init(S). reach(s(N), T) :- reach(N, S), STEP.", "reach(_, S), BAD(S)"},
	"left closure":  {"path(S, S). path(R, T) :- path(R, S), STEP.", "init(S), path(S, T), BAD(T)"},
	"right closure": {"path(S, S). path(S, U) :- STEP, path(T, U).", "init(S), path(S, T), BAD(T)"},
	"run":           {"run(S, [], S). run(S, [T|Ts], U) :- STEP, run(T, Ts, U).", "init(S), run(S, _, T), BAD(T)"},
	"wrapped":       {"reach(T) :- init(S), path(S, T). path(S, S). path(S, U) :- STEP, path(T, U).", "reach(S), BAD(S)"},
	"with another":  {"reach(S) :- init(S). reach(T) :- reach(S), STEP.", "reach(S), BAD(S) ; maplist(=(a), L), member(b, L)"},
	"mutual":        {"reach(S) :- init(S). reach(T) :- moved(T). moved(T) :- reach(S), STEP.", "reach(S), BAD(S)"},
}

const lock = `init(s(free, Ps)) :- maplist(=(idle), Ps).
trans(s(free, Ps), enter, s(held, Qs)) :- select(idle, Ps, inside, Qs).
trans(s(held, Ps), leave, s(free, Qs)) :- select(inside, Ps, idle, Qs).
two_inside(s(_, Ps)) :- select(inside, Ps, Others), member(inside, Others).
:- property(mutex, ag(not(two_inside))).
`

func parse(tb testing.TB, text string) *statement.File {
	tb.Helper()
	file, err := statement.Read(syntax.Source{Name: "model.pl", Data: []byte(text)})
	if err != nil {
		tb.Fatal(err)
	}
	return file
}

func (s spelling) of(tb testing.TB, model string) *statement.File {
	step := "trans(S, T)"
	if trans, _ := parse(tb, model).Trans(); trans.Arity == 3 {
		step = "trans(S, _, T)"
	}
	property := regexp.MustCompile(`property\((\w+), ag\(not\((\w+)\)\)\)`)
	theorem := "theorem($1, (" + strings.ReplaceAll(s.premises, "BAD", "${2}") + " => false))"
	return parse(tb, property.ReplaceAllString(model, theorem)+strings.ReplaceAll(s.clauses, "STEP", step))
}

// decideAll requires a verdict of every claim, also in the replay, and returns the trace.
func decideAll(tb testing.TB, file *statement.File, want trace.Verdict) []byte {
	tb.Helper()
	prover, err := prove.New(file, prove.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	for r, err := range prover.Prove(tb.Context()) {
		if err != nil || r.Verdict != want {
			tb.Fatalf("%s is %s: %s %v", r.Claim, r.Verdict, r.Reason, err)
		}
	}
	var steps bytes.Buffer
	if _, err := prover.WriteTo(&steps); err != nil {
		tb.Fatal(err)
	}
	results, _, err := prove.Replay(tb.Context(), file, syntax.Source{Data: steps.Bytes()}, nil, prove.Options{})
	for _, r := range results {
		if r.Verdict != want {
			tb.Errorf("%s replays as %s: %s", r.Claim, r.Verdict, r.Reason)
		}
	}
	if err != nil {
		tb.Fatal(err)
	}
	return steps.Bytes()
}

func TestEverySpellingOfTheLock(t *testing.T) {
	broken := strings.Replace(lock, "s(free, Ps), enter", "s(_, Ps), enter", 1)
	for name, s := range spellings {
		t.Run(name, func(t *testing.T) {
			decideAll(t, s.of(t, lock), trace.Proved)
			decideAll(t, s.of(t, broken), trace.Refuted)
		})
	}
}

func hornFile(tb testing.TB, name string) *statement.File {
	tb.Helper()
	src, err := syntax.Open("../testdata/spelling/" + name + ".smt2")
	if err != nil {
		tb.Fatal(err)
	}
	file, err := horn.Read(src)
	if err != nil {
		tb.Fatal(err)
	}
	return file
}

var hornModels = []string{"lock", "token_ring"}

func TestProtocolsAsHornClauses(t *testing.T) {
	for _, name := range hornModels {
		decideAll(t, hornFile(t, name), trace.Proved)
	}
}

func TestTheoremsWithAConclusion(t *testing.T) {
	const known = "known(free). known(held). good(s(L, _)) :- known(L).\n"
	model, _, _ := strings.Cut(lock, ":- property")
	for _, claim := range []string{
		"reach(S) :- init(S). reach(T) :- reach(S), trans(S, _, T). :- theorem(t, (reach(S) => good(S))).",
		"reach(S) :- init(S). reach(T) :- reach(S), trans(S, _, T). :- theorem(t, (reach(s(L, _)) => known(L))).",
		"reach(S) :- init(S). reach(T) :- reach(S), trans(S, _, T). :- theorem(t, (reach(s(K, _)), member(L, [K]) => known(L))).",
		"path(S, S). path(S, U) :- trans(S, _, T), path(T, U). :- theorem(t, (init(S), path(S, T) => good(T))).",
	} {
		decideAll(t, parse(t, model+known+claim), trace.Proved)
		decideAll(t, parse(t, model+strings.Replace(known, "known(held).", "", 1)+claim), trace.Refuted)
	}
}

// asTheorems returns the protocols that are stated as theorems too. Only a property takes its states
// to be ground, which the tests in fischer need beside its clocks. Paxos is slow, and Raft has no proof.
func asTheorems() []string { return except("fischer", "paxos", "raft") }

func TestProtocolsAsTheorems(t *testing.T) {
	slow := []string{"election", "ticket", "two_phase"} // left to the benchmark
	for _, name := range slices.DeleteFunc(asTheorems(), func(name string) bool { return slices.Contains(slow, name) }) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			src, _ := protocols.Source(name)
			decideAll(t, spellings["reach"].of(t, string(src.Data)), trace.Proved)
		})
	}
}

func TestTheTraceDoesNotDependOnTheCores(t *testing.T) {
	src, _ := protocols.Source("szymanski") // long enough for induction to join the race
	file := spellings["right closure"].of(t, string(src.Data))
	all := decideAll(t, file, trace.Proved)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if one := decideAll(t, file, trace.Proved); !bytes.Equal(one, all) {
		t.Error("the traces differ")
	}
}

// BenchmarkSpelling compares the time of each protocol as a theorem, and of two as Horn clauses, with its time as a property.
func BenchmarkSpelling(b *testing.B) {
	models := map[string]string{"lock": lock}
	for _, name := range asTheorems() {
		src, _ := protocols.Source(name)
		models[name] = string(src.Data)
	}
	for name, model := range models {
		forms := map[string]*statement.File{"property": parse(b, model), "theorem": spellings["reach"].of(b, model)}
		if slices.Contains(hornModels, name) {
			forms["horn"] = hornFile(b, name)
		}
		for form, file := range forms {
			b.Run(name+"/"+form, func(b *testing.B) {
				for b.Loop() {
					decideAll(b, file, trace.Proved)
				}
			})
		}
	}
}
