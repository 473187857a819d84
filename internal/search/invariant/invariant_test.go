package invariant_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/invariant"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

const folder = "../../../testdata/systems"

// TestMain collects garbage as seldom as the command does when it proves.
func TestMain(m *testing.M) {
	debug.SetGCPercent(400)
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func model(name string) syntax.Source { return must(syntax.Open(filepath.Join(folder, name))) }

func text(program string) syntax.Source { return syntax.Source{Name: "test.pl", Data: []byte(program)} }

func theory(src syntax.Source) *statement.Theory { return must(must(statement.Read(src)).Theory(nil)) }

// A solo is the strategy with no other beside it.
type solo struct {
	strategy.Strategy
	rec *proof.Recorder
}

func newSolo(rec *proof.Recorder, text []syntax.Clause) solo {
	return solo{invariant.New(strategy.Setting{Recorder: rec, Text: text}), rec}
}

func run(ctx context.Context, s solo, p *statement.Problem) (strategy.Outcome, error) {
	return s.Start(p).Run(ctx, func(write func() error) error {
		defer s.rec.Abandon()
		return write()
	})
}

// prove returns the outcome of one claim, and its trace.
func prove(ctx context.Context, src syntax.Source, claim string) (strategy.Outcome, []byte, error) {
	th := theory(src)
	rec := must(proof.NewRecorder(th.Root().Source()))
	o, err := run(ctx, newSolo(rec, must(statement.Read(src)).Clauses), must(th.Problem(claim)))
	var written bytes.Buffer
	must(rec.WriteTo(&written))
	return o, written.Bytes(), err
}

func replay(src syntax.Source, claim string, written []byte) trace.Verdict {
	report := must(proof.Replay(context.Background(), theory(src).Root(), text(string(written)), proof.Options{}))
	return report.Results[slices.IndexFunc(report.Results, func(r proof.Result) bool { return r.Claim == claim })].Verdict
}

// Each property of the models is followed by a comment with its outcome.
var expectation = regexp.MustCompile(`(?m)^:- property\((\w+),.*% (.*?)\r?$`)

func TestModels(t *testing.T) {
	t.Parallel()
	paths := must(filepath.Glob(filepath.Join(folder, "*.pl")))
	if len(paths) == 0 {
		t.Fatal("no models")
	}
	for _, path := range paths {
		src := must(syntax.Open(path))
		expected := expectation.FindAllStringSubmatch(string(src.Data), -1)
		if n := bytes.Count(src.Data, []byte(":- property(")); n != len(expected) {
			t.Errorf("%s has %d properties, and outcomes for %d", path, n, len(expected))
		}
		for _, m := range expected {
			claim, want := m[1], m[2]
			if want == "unknown" { // slow to give up, and tested with its reason
				continue
			}
			t.Run(filepath.Base(path)+"/"+claim, func(t *testing.T) {
				t.Parallel()
				o, written, err := prove(t.Context(), src, claim)
				got := string(o.Result.Verdict)
				if len(o.States) > 0 {
					got += fmt.Sprintf(" in %d from %s", len(o.States)-1, syntax.Format(o.States[0]))
				}
				if err != nil || got != want {
					t.Fatalf("got %q (%s, %v), want %q", got, o.Reason, err, want)
				}
				if verdict := replay(src, claim, written); verdict != o.Result.Verdict {
					t.Errorf("the trace replays as %s", verdict)
				}
				if _, again, _ := prove(t.Context(), src, claim); !bytes.Equal(written, again) {
					t.Error("a second search wrote another trace")
				}
			})
		}
	}
}

func TestLearned(t *testing.T) {
	for _, c := range []struct {
		file, claim string
		want        []string
	}{
		{"ring.pl", "one_token", []string{"no two processes in state token"}},
		{"ring.pl", "never_lost", []string{"never [empty*]"}},
		{"counters.pl", "no_stale_read", []string{"never c(_, s(_), s(_))"}},
		{"semaphore.pl", "mutex", []string{"no two processes in state work", "no process in state work, while the state is _-free"}},
		{"caches.pl", "coherent", []string{"no client with cache e, while owned is no", "no client with cache s or e before one with cache e", "no client with cache s, while owned is yes"}},
	} {
		if o, _, _ := prove(t.Context(), model(c.file), c.claim); !slices.Equal(o.Learned, c.want) {
			t.Errorf("%s: learned %q, want %q", c.claim, o.Learned, c.want)
		}
	}
}

func TestLearnedSaysWhichList(t *testing.T) {
	o, _, _ := prove(t.Context(), model("commit.pl"), "atomic")
	for _, want := range []string{"no element of ps in state committed", "no two elements of net in any state"} {
		if !slices.Contains(o.Learned, want) {
			t.Errorf("learned %q, without %q", o.Learned, want)
		}
	}
}

func TestCopiedVariableDoesNotNameAField(t *testing.T) {
	o, _, _ := prove(t.Context(), text(`:- property(p, ag(not(bad))).
		init(s(off, off, off)).
		trans(s(_, Middle, Last), s(Middle, Last, on)).
		trans(s(_, _, Last), s(off, Last, Last)).
		bad(s(on, off, _)).`), "p")
	if got := strings.Join(o.Learned, "; "); !strings.Contains(got, "never s(on, off, _)") || !strings.Contains(got, "middle is on and last is off") {
		t.Errorf("learned %s", got)
	}
}

func TestUnknownWithInfiniteSizes(t *testing.T) {
	t.Parallel()
	src := model("ticket.pl")
	th := theory(src)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	spent := 0
	ctx = budget.Paced(ctx, func(steps int) {
		spent += steps
		if spent > 1e9 {
			cancel()
		}
	})
	o, err := run(ctx, newSolo(must(proof.NewRecorder(th.Root().Source())), nil), must(th.Problem("mutex")))
	if want := "size 0 is safe; a partial search of sizes 1"; err != nil || !strings.Contains(o.Reason, want) {
		t.Errorf("reason %q lacks %q (%v)", o.Reason, want, err)
	}
}

func TestActions(t *testing.T) {
	o, _, _ := prove(t.Context(), model("semaphore.pl"), "all_rest")
	if got := fmt.Sprint(o.Actions); got != "[ask enter]" {
		t.Errorf("actions %s", got)
	}
}

func peano(n int) string { return strings.Repeat("s(", n) + "0" + strings.Repeat(")", n) }

func TestUnknownSaysWhy(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		program string
		want    []string
	}{
		// No pattern can say that a number is even.
		{`init(c(N)) :- even(N).
		  even(0).
		  even(s(s(N))) :- even(N).
		  trans(c(s(s(N))), c(N)).
		  bad(c(s(0))).`,
			[]string{"could not show that no step leads into c(", "counterexample to induction: c(s(", "sizes 0, 2, 4, "}},
		// The count is too long for the search to follow, and the system is small.
		{`init([a]). init([a, a]). init([a, a, a]).
		  trans(S, S).
		  count([], N, N).
		  count([_|T], M, N) :- count(T, s(M), N).
		  bad(S) :- count(S, s(s(s(0))), s(s(0))).`,
			[]string{"the search lost track of the clauses, and wrongly supposed that [a"}},
		{"init(f(a" + strings.Repeat(", a", 2000) + ")). trans(S, S). bad(b).", []string{"has a limit of 2000"}},
		// The derivation of the bad state is too long for the kernel.
		{"init(0). trans(N, s(N)). e(0). e(s(N)) :- e(N), e(N). bad(" + peano(80) + ") :- e(" + peano(17) + ").", []string{"a bad state was reached"}},
		{`init(a). trans(a, f(_)). bad(f(b)).`, []string{"trans/2 gives a state that is not ground: f(_)"}},
	} {
		o, _, err := prove(t.Context(), text(":- property(p, ag(not(bad))).\n"+c.program), "p")
		if err != nil || o.Result.Verdict != "" {
			t.Fatalf("got %q, %v", o.Result.Verdict, err)
		}
		for _, want := range c.want {
			if !strings.Contains(o.Reason, want) {
				t.Errorf("reason %q lacks %q", o.Reason, want)
			}
		}
	}
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	o, _, err := prove(ctx, model("ring.pl"), "one_token")
	if err != nil || o.Result.Verdict != "" || !strings.Contains(o.Reason, "interrupted") {
		t.Errorf("got %+v, %v", o, err)
	}
}

func TestNoInitialState(t *testing.T) {
	for _, init := range []string{"init(_) :- fail.", "init([a|X]) :- init(X).", "init(X) :- init(X)."} {
		_, _, err := prove(t.Context(), text(":- property(p, ag(not(bad))). trans(X, X). bad(_). "+init), "p")
		if !errors.Is(err, strategy.ErrNoInitialState) {
			t.Errorf("%s: got %v", init, err)
		}
	}
}

func BenchmarkProve(b *testing.B) {
	for _, c := range [][2]string{{"ring.pl", "one_token"}, {"german.pl", "coherent"}, {"barrier.pl", "attended"}, {"forest.pl", "unique"}, {"dozen.pl", "no_overflow"}, {"courtois.pl", "exclusion"}, {"courtois_bug.pl", "exclusion"}} {
		src := model(c[0])
		b.Run(c[0], func(b *testing.B) {
			for b.Loop() {
				if o, _, err := prove(b.Context(), src, c[1]); err != nil || o.Result.Verdict == "" {
					b.Fatal(o.Reason, err)
				}
			}
		})
	}
}

func TestDeepUnusedFact(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(16 << 20)) // so that a modest depth shows a recursion
	data := "unused([" + strings.Repeat("a, ", 300_000) + "b|_])."
	src := text(data + " init(a). trans(a, a). bad(b). :- property(p, ag(not(bad))).")
	if o, written, err := prove(t.Context(), src, "p"); err != nil || replay(src, "p", written) != trace.Proved {
		t.Errorf("got %v, %v", o, err)
	}
}
