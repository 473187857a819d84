package induction

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

const testdata = "../../../testdata/theorems"

// A session decides claims of one file with one recorder.
type session struct {
	testing.TB
	theory   *statement.Theory
	recorder *proof.Recorder
	prover   *prover
}

// lastSlice is where the tests give up.
const lastSlice = 1 << 21

func load(tb testing.TB, text string) *session {
	tb.Helper()
	file, err := statement.Read(syntax.Source{Name: "test.pl", Data: []byte(text)})
	if err != nil {
		tb.Fatal(err)
	}
	theory, err := file.Theory(nil)
	if err != nil {
		tb.Fatal(err)
	}
	recorder, err := proof.NewRecorder(theory.Root().Source())
	if err != nil {
		tb.Fatal(err)
	}
	return &session{tb, theory, recorder, newProver(recorder)}
}

func read(tb testing.TB, name string) string {
	tb.Helper()
	text, err := os.ReadFile(filepath.Join(testdata, name))
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

// decide searches up to the given slice, and requires any verdict to replay.
func (s *session) decide(ctx context.Context, claim string, slice int) strategy.Outcome {
	s.Helper()
	problem, err := s.theory.Problem(claim)
	if err != nil {
		s.Fatal(err)
	}
	outcome, err := s.prover.decide(s.prover.newJob(ctx, problem, func(write func() error) error { return write() }), slice)
	if err != nil {
		s.Fatal(err)
	}
	if outcome.Result.Verdict == "" {
		return outcome
	}
	report, err := proof.Replay(ctx, s.theory.Root(), syntax.Source{Name: "test.trace", Data: s.trace()}, proof.Options{})
	if err != nil {
		s.Fatal(err)
	}
	if !slices.ContainsFunc(report.Results, func(r proof.Result) bool { return r.Claim == claim && r.Verdict == outcome.Result.Verdict }) {
		s.Fatalf("%s is %s, but replay gives %+v", claim, outcome.Result.Verdict, report)
	}
	return outcome
}

func (s *session) want(claim string, verdict trace.Verdict) strategy.Outcome {
	s.Helper()
	outcome := s.decide(s.Context(), claim, lastSlice)
	if outcome.Result.Verdict != verdict {
		s.Fatalf("%s: got %q (%s), want %s", claim, outcome.Result.Verdict, outcome.Reason, verdict)
	}
	return outcome
}

func (s *session) trace() []byte {
	var text bytes.Buffer
	if _, err := s.recorder.WriteTo(&text); err != nil {
		s.Fatal(err)
	}
	return text.Bytes()
}

type expectation struct {
	file, claim string
	verdict     trace.Verdict
}

// expectations leaves out the open claims: true ones that the search cannot prove.
func expectations(tb testing.TB) (rows []expectation) {
	for _, line := range slices.Collect(strings.Lines(read(tb, "expected.tsv")))[1:] {
		if f := strings.Fields(line); f[2] != "open" {
			rows = append(rows, expectation{f[0], f[1], trace.Verdict(f[2])})
		}
	}
	return rows
}

func TestClaims(t *testing.T) {
	for _, row := range expectations(t) {
		t.Run(row.file+"/"+row.claim, func(t *testing.T) {
			t.Parallel()
			load(t, read(t, row.file)).want(row.claim, row.verdict)
		})
	}
}

func BenchmarkClaims(b *testing.B) {
	rows := expectations(b)
	for b.Loop() {
		for _, row := range rows {
			load(b, read(b, row.file)).want(row.claim, row.verdict)
		}
	}
}

func TestEarlierTheoremsLoseNoProof(t *testing.T) {
	s := load(t, read(t, "lists.pl"))
	for _, row := range expectations(t) {
		if row.file == "lists.pl" && row.verdict == trace.Proved {
			s.want(row.claim, row.verdict)
		}
	}
}

func TestCounterexamplesAreSmallest(t *testing.T) {
	for _, c := range []struct{ file, claim, want string }{
		{"automata.pl", "aa_has_aab", "W=[a,a]"},
		{"nat.pl", "add_commutes_unguarded", "X=0 Y=a Z=a"}, // the open universe
		{"nat.pl", "nat_stalls", "X=s(0)"},                  // a loop
		{"nat.pl", "nat_climbs", "X=0"},                     // an infinite failure
		{"nat.pl", "has_small_factor", "X=s(s(s(s(s(s(s(0)))))))"},
		{"lists.pl", "five_passes_sort", "_Xs=[s(0),s(0),s(0),s(0),s(0),s(0),0] Ys=[s(0),0,s(0),s(0),s(0),s(0),s(0)]"},
		{"lists.pl", "prefix_absorbed", "Xs=[a]"}, // the occurs check
	} {
		var got []string
		for _, b := range load(t, read(t, c.file)).want(c.claim, trace.Refuted).Result.Bindings {
			got = append(got, b.Name+"="+syntax.Format(b.Value))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", c.claim, got, c.want)
		}
	}
}

func TestLongComputation(t *testing.T) {
	number := func(n int) string { return strings.Repeat("s(", n) + "0" + strings.Repeat(")", n) }
	s := load(t, read(t, "nat.pl")+fmt.Sprintf(":- theorem(square, (true => mul(%s, %[1]s, X), even(X))).\n", number(14))+
		fmt.Sprintf(":- theorem(odd_square, (true => mul(%s, %[1]s, X), even(X))).", number(11)))
	s.want("square", trace.Proved)
	s.want("odd_square", trace.Refuted)
}

func TestTermsThatDoubleAtEveryStep(t *testing.T) {
	s := load(t, `
		grow(X, X).
		grow(X, Y) :- grow(f(X, X), Y).
		away(X) :- away(f(X, X)).
		:- theorem(grows, (grow(X, Y) => X = Y ; Y = f(_, _))).
		:- theorem(escapes, (grow(X, _) => away(X))).`)
	s.want("grows", trace.Proved)
	s.want("escapes", trace.Refuted)
}

func TestNewConstantsAreNew(t *testing.T) {
	s := load(t, "any(_). known(a). known(b). :- theorem(t, (any(X) => known(X))).")
	if got := syntax.Format(s.want("t", trace.Refuted).Result.Bindings[0].Value); got != "c" {
		t.Errorf("X = %s, want c", got)
	}
}

func TestEquationsInClauses(t *testing.T) {
	s := load(t, `
		n(X) :- X = 0.
		n(X) :- a = b, n(X).
		n(X) :- X = s(Y), Y = Z, n(Z).
		m(X) :- ( X = 0 ; X = s(Y), m(Y) ; fail ).
		:- theorem(same, (n(X) <=> m(X))).
		:- theorem(shifted, (X = s(Y), n(X) => m(Y))).
		:- theorem(positive, (n(X), X = Y => Y = s(_))).`)
	s.want("same", trace.Proved)
	s.want("shifted", trace.Proved)
	s.want("positive", trace.Refuted)
}

const collatz = `
	nat(0).  nat(s(X)) :- nat(X).
	half(0, 0).  half(s(s(X)), s(Y)) :- half(X, Y).
	triple(0, 0).  triple(s(X), s(s(s(Y)))) :- triple(X, Y).
	halts(0).  halts(s(0)).
	halts(X) :- half(X, Y), halts(Y).
	halts(s(X)) :- half(X, Y), triple(Y, Z), halts(s(s(Z))).
	ends(done(X)) :- halts(X).
`

func TestBasisIsWhatWasUsed(t *testing.T) {
	s := load(t, collatz+`
		:- assume(idle, (nat(X) => triple(X, _))).
		:- assume(conjecture, (nat(X) => halts(X))).
		:- theorem(all_end, (nat(X) => ends(done(X)))).
		:- theorem(halves, (half(X, _) => nat(X))).`)
	for claim, want := range map[string][]string{"all_end": {"conjecture"}, "halves": nil} {
		if got := s.want(claim, trace.Proved).Result.Basis; !slices.Equal(got, want) {
			t.Errorf("%s rests on %v, want %v", claim, got, want)
		}
	}
}

func TestEarlierTheoremIsALemma(t *testing.T) {
	s := load(t, read(t, "lists.pl")+":- theorem(again, (rev([X|Xs], Ys), rev(Ys, Zs) => member(X, Zs))).")
	s.want("rev_rev", trace.Proved)
	if outcome := s.decide(t.Context(), "again", firstSlice); outcome.Result.Verdict != trace.Proved {
		t.Errorf("not proved in the first slice: %+v", outcome)
	}
}

func TestStuckGoalIsATheorem(t *testing.T) {
	text := read(t, "nat.pl")
	outcome := load(t, text).decide(t.Context(), "pronic_even", 4*firstSlice)
	if outcome.Result.Verdict != "" || outcome.Reason == "" || outcome.Stuck == nil {
		t.Fatalf("got %+v, want a reason and a goal", outcome)
	}
	// Taken on trust, the goal is all that the proof lacks.
	s := load(t, text+":- assume(stuck, ("+syntax.Format(outcome.Stuck)+")).")
	if got := s.want("pronic_even", trace.Proved).Result.Basis; !slices.Equal(got, []string{"stuck"}) {
		t.Errorf("with %s assumed, the basis is %v", syntax.Format(outcome.Stuck), got)
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	outcome := load(t, collatz+":- theorem(t, (nat(X) => halts(X))).").decide(ctx, "t", lastSlice)
	if outcome.Result.Verdict != "" || !strings.Contains(outcome.Reason, context.Canceled.Error()) {
		t.Errorf("got %+v, want a cancelled search", outcome)
	}
}

func TestSameTraceEveryTime(t *testing.T) {
	var traces [2][]byte
	for i := range traces {
		s := load(t, read(t, "automata.pl"))
		s.want("third_from_end", trace.Proved)
		s.want("balanced_counts", trace.Proved)
		traces[i] = s.trace()
	}
	if !bytes.Equal(traces[0], traces[1]) {
		t.Errorf("two runs differ:\n%s\n%s", traces[0], traces[1])
	}
}
