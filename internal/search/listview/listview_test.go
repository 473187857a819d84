package listview

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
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

// A session is the strategy at work on one file.
type session struct {
	*listViews
	claims []*statement.Problem
	theory *statement.Theory
}

// open reads a file of testdata. Edits come in pairs: a text, and what to put in its place.
func open(name string, edits ...string) session {
	text := strings.NewReplacer(edits...).Replace(string(fixture.Must(os.ReadFile(filepath.Join("testdata", name)))))
	file := fixture.Must(statement.Read(syntax.Source{Name: name, Data: []byte(text)}))
	s := session{theory: fixture.Must(file.Theory(nil))}
	recorder := fixture.Must(proof.NewRecorderWithin(context.Background(), s.theory.Root(), nil))
	s.listViews = New(strategy.Setting{Recorder: recorder, Text: file.Clauses}).(*listViews)
	for _, claim := range file.Claims {
		s.claims = append(s.claims, fixture.Must(s.theory.Problem(claim.Name)))
	}
	return s
}

// within tries a claim for at most so many steps.
func (s session) within(tb testing.TB, steps int, p *statement.Problem) strategy.Outcome {
	ctx, stop := context.WithCancelCause(context.Background())
	defer stop(nil)
	ctx = budget.Paced(ctx, func(spent int) {
		steps -= spent
		if steps < 0 {
			stop(errors.New("stopped"))
		}
	})
	o, err := s.Start(p).Run(ctx, func(write func() error) error { return write() })
	if err != nil {
		tb.Fatalf("%s: %v", p.Name, err)
	}
	return o
}

const plenty = 10e9

// proveAll returns the lines of all the invariants, and the trace.
func (s session) proveAll(tb testing.TB) (learned []string, text []byte) {
	for _, p := range s.claims {
		o := s.within(tb, plenty, p)
		if o.Result.Verdict != trace.Proved {
			tb.Fatalf("%s is not proved: %s", p.Name, o.Reason)
		}
		learned = append(learned, o.Learned...)
	}
	var written bytes.Buffer
	fixture.Must(s.Recorder.WriteTo(&written))
	return learned, written.Bytes()
}

// slow has the models that this test leaves to the benchmark and the other tests.
var slow = []string{"paxos.pl", "stamps.pl", "szymanski.pl"}

func models() (names []string) {
	for _, path := range fixture.Must(filepath.Glob("testdata/*.pl")) {
		names = append(names, filepath.Base(path))
	}
	return names
}

// sentences has some of what the invariants of some models must say.
var sentences = map[string][]string{
	"semaphore.pl":     {"Free + count(inside) = K", "Free >= 0", "the invariant of at_most_k"},
	"ticket.pl":        {"no two processes are critical", "no two processes are waiting(Ticket) with the same Ticket"},
	"majority_vote.pl": {"if process I is node(leader, _), then 2*count(node(_, for(I))) > the number of processes"},
	"folds.pl":         {"sum(H) = T", "count(c(H) with H > 0) = U"},
	"ballots.pl":       {"count(free) + count(vote(_, _) in Ms) =< length(Ns)"},
	"resent.pl":        {"if process I is voted(yes), then vote(I, yes) is in Ms"},
	"unrecorded.pl":    {"for every process I, count(vote(I, yes) in Ms) + count(vote(I, no) in Ms) =< 1"},
	"commit.pl":        {"if process I is working, then prepared(I) is not in M"},
}

func TestModelsAreProvedAndReplayed(t *testing.T) {
	for _, name := range slices.DeleteFunc(models(), func(name string) bool { return slices.Contains(slow, name) }) {
		t.Run(name, func(t *testing.T) {
			s := open(name)
			learned, text := s.proveAll(t)
			report := fixture.Must(proof.Replay(context.Background(), s.theory.Root(), syntax.Source{Name: "trace", Data: text}, proof.Options{}))
			for _, p := range s.claims {
				if !slices.ContainsFunc(report.Results, func(r proof.Result) bool { return r.Claim == p.Name && r.Verdict == trace.Proved }) {
					t.Errorf("%s is not replayed", p.Name)
				}
			}
			for _, line := range sentences[name] {
				if !slices.Contains(learned, line) {
					t.Errorf("%q is not among %q", line, learned)
				}
			}
		})
	}
}

func TestOtherSpellingsAreProved(t *testing.T) {
	const guard, bad = "\\+ memberchk(p(cs), Ps)", "select(p(cs), Ps, Rest), memberchk(p(cs), Rest)"
	for name, edit := range map[string][]string{
		"append":      {"lock.pl", guard, "\\+ append(_, [p(cs)|_], Ps)"},
		"ordered set": {"lock.pl", guard, "sort(Ps, Set), \\+ ord_memberchk(p(cs), Set)"},
		"flag":        {"lock.pl", guard, "foldl(any, Ps, no, no)"},
		"negation":    {"lock.pl", guard, "\\+ busy(Ps)"},
		"failure":     {"lock.pl", bad, "\\+ at_most_one(Ps)"},
		"msort":       {"lock.pl", bad, "msort(Ps, [p(cs), p(cs)|_])"},
		"sort":        {"again.pl", "ord_add_element(Ms, vote(I, C), Ms1)", "sort([vote(I, C)|Ms], Ms1)"},
	} {
		t.Run(name, func(t *testing.T) { open(edit[0], edit[1:]...).proveAll(t) })
	}
}

// The kernel does not see the sentences, so a fault in merging conjuncts would print what is false.
func TestWhatIsPrintedHoldsOfTheSamples(t *testing.T) {
	for _, name := range []string{"ticket.pl", "stamps.pl"} {
		s, meter := open(name), fixture.Meter()
		m := fixture.Must(s.newModel(meter, s.claims[0].System))
		err := m.Within(meter, func() {
			tries := m.search(meter, s.claims[0].Obligations[0].Clause)
			v := tries[slices.IndexFunc(tries, func(t *try) bool { return t.invariant != nil })]
			for _, b := range v.bans(v.invariant.Conjuncts()) {
				for _, atom := range v.project(b.facet) {
					values := make(term.Subst, term.Span(b.whole()))
					if fits(term.List(b.args...), term.List(term.Args(atom)...), values) && passes(b.tests, values) {
						t.Fatalf("%s: %q is false where %s", name, v.sentence(b), v.instance(atom))
					}
				}
			}
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestAFalseClaimIsExplained(t *testing.T) {
	s := open("folds.pl", "T1 is T - H", "T1 is T - 1")
	o := s.within(t, plenty, s.claims[0])
	if o.Decided() || !strings.Contains(o.Reason, "a bad state cannot be ruled out by") || !strings.Contains(o.Reason, "it allows that T is") {
		t.Errorf("got %q, %q", o.Result.Verdict, o.Reason)
	}
}

func TestATraversalThatIsNotUnderstoodIsNamed(t *testing.T) {
	s := open("handwritten.pl", "size(Ps, 0, C)", "pairs(Ps, C)", "size([], N, N).",
		"pairs([], 0). pairs([_], 1). pairs([_, _|T], N) :- pairs(T, M), N is M + 2. size([], N, N).")
	o := s.within(t, 150e6, s.claims[0])
	if o.Decided() || !strings.HasSuffix(o.Reason, "taken to allow anything: pairs/2") {
		t.Errorf("got %q, %q", o.Result.Verdict, o.Reason)
	}
}

func TestAnAttemptThatIsStoppedSpoilsNoLaterOne(t *testing.T) {
	s := open("semaphore.pl")
	stops := 0
	for steps := int(1e5); !s.within(t, steps, s.claims[0]).Decided(); steps += steps / 3 {
		stops++
		if steps > plenty {
			t.Fatal("the claim is never proved")
		}
	}
	if stops == 0 {
		t.Error("no attempt was stopped")
	}
}

func TestAReviewFindsTheInvariantAgain(t *testing.T) {
	s := open("semaphore.pl")
	o := fixture.Must(s.Review(context.Background(), s.claims[0], trace.Proved, true))
	if !o.Decided() || !slices.Contains(o.Learned, "Free + count(inside) = K") {
		t.Errorf("got %q, %q", o.Result.Verdict, o.Learned)
	}
}

func TestAFileAlwaysGivesTheSameTrace(t *testing.T) {
	_, first := open("movers.pl").proveAll(t)
	if _, second := open("movers.pl").proveAll(t); !bytes.Equal(first, second) {
		t.Error("the traces differ")
	}
}

func BenchmarkProve(b *testing.B) {
	for _, name := range models() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				open(name).proveAll(b)
			}
		})
	}
}
