package prove

import (
	"bytes"
	"fmt"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/horn"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

const (
	naturals = "(set-logic HORN)(declare-datatypes ((N 0)) (((z) (s (pr N)))))\n"
	flipFlop = "init(a). trans(a, b). trans(b, a).\n"
)

// linearJobs are files whose proofs grow as they do. A part in braces is written n
// times, with # for its number from 0 and @ for the next. Elsewhere, # is n.
var linearJobs = map[string]string{
	"theorems":               "{p#(a). q#(X) :- p#(X). :- theorem(t#, (p#(X) => q#(X))).\n}",
	"theorems on a table":    "{f(c#).\n}{:- theorem(t#, (true => f(c#))).\n}",
	"theorems on a chain":    "p0(a).\n{p@(X) :- p#(X). :- theorem(t#, (p#(X) => p@(X))).\n}",
	"assumptions":            "{p#(a). q#(a). :- assume(a#, (p#(X) => q#(X))). :- theorem(t#, (p#(X) => q#(X))).\n}",
	"assumptions on a table": "{f(c#).\n}{:- assume(a#, (true => f(c#))).\n}:- theorem(t, (true => f(c0))).",
	"two chains":             "p0(a). q0(a).\n{p@(X) :- p#(X). q@(X) :- q#(X).\n}:- theorem(t, (p#(X) => q#(X))).",
	"facts":                  "{f(c#).\n}{g(c#).\n}:- theorem(t, (f(X) => g(X))).",
	"facts with a key":       "{f(k(c#), #).\n}:- theorem(t, (f(X, Y), f(X, Z) => Y = Z)).",
	"facts refuted":          "{f(c#).\n}f(other).\n{g(c#).\n}:- theorem(t, (f(X) => g(X))).",
	"chain unfolded":         "p0(a).\n{p@(X) :- p#(X).\n}:- theorem(t, (p#(X) => X = a)).",
	"chain folded":           "p0(a).\n{p@(X) :- p#(X).\n}:- theorem(t, (p0(X) => p#(X))).",
	"body unfolded":          "{p#(a).\n}q(X) :- {p#(X), }true.\n:- theorem(t, (q(X) => p0(X))).",
	"body folded":            "{p#(a).\n}q(X) :- {p#(X), }true.\n:- theorem(t, (true => q(a))).",
	"undefined calls":        "{p#(X) :- missing#(X).\n}f(a). :- theorem(t, (f(X) => X = a)).",
	"invariants":             flipFlop + "{bad#(c#). :- property(t#, ag(not(bad#))).\n}",
	"reachability":           flipFlop + "{good#(b). :- property(t#, ef(good#)).\n}",
	"chain in init":          "p0(a).\n{p@(X) :- p#(X).\n}init(X) :- p#(X). trans(a, b). bad(c). :- property(t, ag(not(bad))).",
	"chain in trans":         "p0(a, b).\n{p@(X, Y) :- p#(X, Y).\n}init(a). trans(X, Y) :- p#(X, Y). bad(c). :- property(t, ag(not(bad))).",
	"chain in bad":           flipFlop + "p0(c).\n{p@(X) :- p#(X).\n}:- property(t, ag(not(p#))).",
	"long run":               "init(s0).\n{trans(s#, s@).\n}bad(s#). :- property(t, ag(not(bad))).",
	"transitions":            "init(s0).\n{trans(s#, s@).\n}bad(c). :- property(t, ag(not(bad))).",
	"transitions apart":      "init(c0).\n{trans(c#, c@).\n}trans(z, z). bad(z). :- property(t, ag(not(bad))).",
	"table with a flag":      "init(s(c0, off)).\n{next(c#, c@).\n}trans(s(A, F), s(B, F)) :- next(A, B). trans(s(c0, off), s(x, on)). bad(s(c#, on)). :- property(t, ag(not(bad))).",
	"actions":                "init(a).\n{trans(a, go#, b).\n}bad(c). :- property(t, ag(not(bad))).",
	"horn chain": naturals + "(declare-fun p0 (N) Bool)(assert (p0 z))\n" +
		"{(declare-fun p@ (N) Bool)(assert (forall ((x N)) (=> (p# x) (p@ x))))\n}(assert (forall ((x N)) (=> (p# (s x)) false)))(check-sat)",
	"horn queries": naturals + "{(declare-fun p# (N) Bool)(assert (p# z))(assert (forall ((x N)) (=> (p# (s x)) false)))\n}(check-sat)",
	"horn constructors": naturals + "(declare-datatype E ({(c#)} (last)))(declare-fun p (E) Bool)\n" +
		"{(assert (forall ((x E)) (=> (is-c# x) (p x))))\n}(assert (=> (p last) false))(check-sat)",
}

func expand(job string, n int) []byte {
	repeated := regexp.MustCompile(`\{[^}]*\}`).ReplaceAllStringFunc(job, func(part string) string {
		var text strings.Builder
		for i := range n {
			text.WriteString(strings.ReplaceAll(strings.ReplaceAll(part[1:len(part)-1], "#", strconv.Itoa(i)), "@", strconv.Itoa(i+1)))
		}
		return text.String()
	})
	return []byte(strings.ReplaceAll(repeated, "#", strconv.Itoa(n)))
}

func readJob(tb testing.TB, text []byte) *statement.File {
	read := statement.Read
	if bytes.HasPrefix(text, []byte(naturals)) {
		read = horn.Read
	}
	file, err := read(syntax.Source{Name: "job", Data: text})
	if err != nil {
		tb.Fatal(err)
	}
	return file
}

func requireDecided(tb testing.TB, r Result, err error) {
	if err != nil || r.Verdict != trace.Proved && r.Verdict != trace.Refuted {
		tb.Fatalf("%s: %s, %.300s, %v", r.Claim, r.Verdict, r.Reason, err)
	}
}

func proveJob(tb testing.TB, text []byte) syntax.Source {
	p, err := New(readJob(tb, text), Options{})
	if err != nil {
		tb.Fatal(err)
	}
	for r, err := range p.Prove(tb.Context()) {
		requireDecided(tb, r, err)
	}
	var steps bytes.Buffer
	if _, err := p.WriteTo(&steps); err != nil {
		tb.Fatal(err)
	}
	return syntax.Source{Name: "trace", Data: steps.Bytes()}
}

func replayJob(tb testing.TB, text []byte, steps syntax.Source) {
	results, _, err := Replay(tb.Context(), readJob(tb, text), steps, nil, Options{})
	if err != nil {
		tb.Fatal(err)
	}
	for _, r := range results {
		requireDecided(tb, r, nil)
	}
}

func allocated(work func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

// Copying, renaming and unifying all allocate, so bytes stand in for time.
func TestTenTimesTheInputCostsAtMostFifteenTimes(t *testing.T) {
	for name, job := range linearJobs {
		t.Run(name, func(t *testing.T) {
			var proving, replaying [2]float64
			for i, n := range []int{150, 1500} {
				text := expand(job, n)
				var steps syntax.Source
				proving[i] = allocated(func() { steps = proveJob(t, text) })
				replaying[i] = allocated(func() { replayJob(t, text, steps) })
			}
			if proving[1] > 15*proving[0] || replaying[1] > 15*replaying[0] {
				t.Errorf("proving allocates %.1f times as much, and replaying %.1f times", proving[1]/proving[0], replaying[1]/replaying[0])
			}
		})
	}
}

func BenchmarkLinearJobs(b *testing.B) {
	for name, job := range linearJobs {
		for _, n := range []int{2000, 20_000} {
			b.Run(fmt.Sprintf("%s/prove/%d", name, n), func(b *testing.B) {
				text := expand(job, n)
				for b.Loop() {
					proveJob(b, text)
				}
			})
			b.Run(fmt.Sprintf("%s/replay/%d", name, n), func(b *testing.B) {
				text := expand(job, n)
				steps := proveJob(b, text)
				for b.Loop() {
					replayJob(b, text, steps)
				}
			})
		}
	}
}
