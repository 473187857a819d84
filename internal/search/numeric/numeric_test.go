package numeric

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
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/internal/fixture"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// A model is a file with the strategy that works on it.
type model struct {
	file     *statement.File
	theory   *statement.Theory
	recorder *proof.Recorder
	strategy strategy.Strategy
}

func load(text string) *model {
	m := &model{file: fixture.Must(statement.Read(syntax.Source{Name: "test.pl", Data: []byte(text)}))}
	m.theory = fixture.Must(m.file.Theory(nil))
	m.recorder = fixture.Must(proof.NewRecorderWithin(context.Background(), m.theory.Root(), nil))
	m.strategy = NewStrategy(strategy.Setting{Recorder: m.recorder, Text: m.file.Clauses})
	return m
}

func testdata(name string) string {
	return string(fixture.Must(os.ReadFile(filepath.Join("testdata", name))))
}

func parse(text string) term.Term { return fixture.Must(syntax.Parse(syntax.Pos{}, text, nil)).Term }

func (m *model) problem(claim string) *statement.Problem {
	return fixture.Must(m.theory.Problem(claim))
}

func (m *model) prover() *Prover { return New(program.New(program.FromKernel(m.recorder.Kernel()))) }

func (m *model) decide(ctx context.Context, p *statement.Problem) (strategy.Outcome, error) {
	return m.strategy.Start(p).Run(ctx, func(write func() error) error { return write() })
}

func (m *model) trace() []byte {
	var text bytes.Buffer
	fixture.Must(m.recorder.WriteTo(&text))
	return text.Bytes()
}

func expected(claim string) trace.Verdict {
	if strings.HasPrefix(claim, "false_") {
		return trace.Refuted
	}
	return trace.Proved
}

// decideAll decides every claim, and the provisos about reachable states.
func (m *model) decideAll(tb testing.TB) {
	for _, claim := range m.file.Claims {
		problem := m.problem(claim.Name)
		for _, p := range append([]*statement.Problem{problem}, problem.Provisos...) {
			if p != problem && p.System == nil {
				continue
			}
			if o, err := m.decide(context.Background(), p); err != nil || o.Result.Verdict != expected(p.Name) {
				tb.Errorf("%s: got %q, %q, %v", p.Name, o.Result.Verdict, o.Reason, err)
			}
		}
	}
}

func modelNames() (names []string) {
	for _, path := range fixture.Must(filepath.Glob("testdata/*.pl")) {
		names = append(names, filepath.Base(path))
	}
	return names
}

func TestModelsAreDecidedAndReplayed(t *testing.T) {
	for _, name := range modelNames() {
		t.Run(name, func(t *testing.T) {
			m := load(testdata(name))
			m.decideAll(t)
			report := fixture.Must(proof.Replay(context.Background(), m.theory.Root(), syntax.Source{Name: "trace", Data: m.trace()}, proof.Options{}))
			for _, claim := range m.file.Claims {
				if !slices.ContainsFunc(report.Results, func(r proof.Result) bool { return r.Claim == claim.Name && r.Verdict == expected(claim.Name) }) {
					t.Errorf("%s is not replayed", claim.Name)
				}
			}
		})
	}
}

func TestAFileAlwaysGivesTheSameTrace(t *testing.T) {
	a, b := load(testdata("railroad.pl")), load(testdata("railroad.pl"))
	a.decideAll(t)
	b.decideAll(t)
	if !bytes.Equal(a.trace(), b.trace()) {
		t.Error("the traces differ")
	}
}

func TestInvariantIsInTheModelsTerms(t *testing.T) {
	for _, c := range []struct{ file, claim, line string }{
		{"mesi_counters.pl", "caches_conserved", "caches(N, M, E, S, I): M+E+S+I = N"},
		{"water_level.pl", "never_runs_low", "tank(starting, W, X): W+2*X = 5"},
		{"parity.pl", "phase_parity", "s(_, _, low, N): N mod 2 = 0"},
		{"railroad.pl", "gate_down_for_train", "if Place is crossing or past, then Gate is down"},
		{"retries.pl", "gives_up", "3*Tries+X >= T"},
		{"ring.pl", "count_is_right", "(Head-Tail+N) mod 8 = 0"},
	} {
		m := load(testdata(c.file))
		o := fixture.Must(m.decide(context.Background(), m.problem(c.claim)))
		if text := strings.Join(o.Learned, "\n"); !strings.Contains(text, c.line) {
			t.Errorf("%s: %q is not in\n%s", c.file, c.line, text)
		}
		again := load(testdata(c.file))
		review := fixture.Must(again.strategy.(strategy.Reviewer).Review(context.Background(), again.problem(c.claim), trace.Proved, true))
		if !slices.Equal(review.Learned, o.Learned) {
			t.Errorf("%s: the review says %q, not %q", c.file, review.Learned, o.Learned)
		}
	}
}

func TestALaterClaimReusesTheInvariant(t *testing.T) {
	m := load(testdata("readers_counted.pl"))
	fixture.Must(m.decide(context.Background(), m.problem("writer_alone")))
	first := len(m.trace())
	fixture.Must(m.decide(context.Background(), m.problem("one_writer")))
	if more := len(m.trace()) - first; more == 0 || more > first/10 {
		t.Errorf("the second claim adds %d bytes to %d", more, first)
	}
}

// stopped returns a context that ends after some steps.
func stopped(steps int) context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	return budget.Paced(ctx, func(n int) {
		if steps -= n; steps < 0 {
			cancel()
		}
	})
}

func TestUnknownShowsACounterexampleToInduction(t *testing.T) {
	m := load(`
		:- property(squares_grow, ag(not(lagging))).
		init(s(0, 0)).
		trans(s(N, Q), s(N1, Q1)) :- N1 is N + 1, Q1 is Q + 2 * N + 1.
		lagging(s(N, Q)) :- N > 1000, Q < 1000 * N.
	`)
	o, err := m.decide(stopped(20*millisecond), m.problem("squares_grow"))
	if err != nil || o.Decided() || !strings.Contains(o.Reason, "every step preserves the property\ncounterexample to induction: s(") {
		t.Errorf("got %q, %q, %v", o.Result.Verdict, o.Reason, err)
	}
}

func TestASearchGoesOnAfterItsMeterHasEnded(t *testing.T) {
	m := load(testdata("ticket_view.pl"))
	p, claim := m.prover(), m.problem("mutex").Obligations[0].Clause
	stops := 0
	for steps := 1000; ; steps += steps / 3 {
		inv, err := p.Solve(fixture.Meter().Sub(steps), claim)
		if errors.Is(err, budget.ErrSteps) {
			stops++
			continue
		}
		fixture.Must(fixture.Must(inv, err).Certify(fixture.Meter(), m.recorder))
		break
	}
	if stops < 10 {
		t.Errorf("it was stopped only %d times", stops)
	}
}

func TestSamplesCountAsDerived(t *testing.T) {
	m := load(`
		count(0).
		count(N) :- count(M), N is M + 1.
		:- theorem(small, (count(N) => N < 1000000)).
	`)
	p, sample := m.prover(), parse("count(2000000)")
	p.Sample(sample)
	_, err := p.Solve(fixture.Meter(), m.problem("small").Obligations[0].Clause)
	if u, ok := errors.AsType[*Unsafe](err); !ok || !term.Equal(u.Derivation[0], sample) {
		t.Errorf("got %v", err)
	}
}

func TestAHintIsTriedAndAFalseOneDoesNoHarm(t *testing.T) {
	m := load(testdata("gas_burner.pl"))
	hint := func(text string) transform.Clause {
		return transform.Clause{Head: transform.False, Body: term.Flatten(",", parse(text))}
	}
	spent := func(hints ...transform.Clause) int {
		meter := fixture.Meter()
		fixture.Must(m.prover().Solve(meter, m.problem("leaks_little").Obligations[0].Clause, hints...))
		return meter.Steps()
	}
	helped := spent(
		hint(`'$reach'(burner(leaking, X, T, L)), \+ 31*L =< T+30*X`),
		hint(`'$reach'(burner(sealed, X, T, L)), \+ 31*L+X =< T+30`),
		hint(`'$reach'(burner(_, _, T, _)), 5 =< T`))
	if alone := spent(); helped > alone/2 {
		t.Errorf("%d steps with hints, and %d without", helped, alone)
	}
}

func TestAnAssumptionIsUsedOnlyIfItIsNeeded(t *testing.T) {
	m := load(`
		sum(0, 0).
		sum(N, S) :- sum(M, R), N is M + 1, S is R + N.
		:- assume(gauss, (sum(N, S) => 2 * S =:= N * N + N)).
		:- theorem(natural, (sum(N, _) => N >= 0)).
		:- theorem(thousand, (sum(1000, S) => S =:= 500500)).
	`)
	for claim, basis := range map[string][]string{"natural": nil, "thousand": {"gauss"}} {
		o := fixture.Must(m.decide(context.Background(), m.problem(claim)))
		if o.Result.Verdict != trace.Proved || !slices.Equal(o.Result.Basis, basis) {
			t.Errorf("%s: got %q from %q", claim, o.Result.Verdict, o.Result.Basis)
		}
	}
}

func TestASystemWithNoStateIsAnError(t *testing.T) {
	m := load(`
		:- use_module(library(clpfd)).
		:- property(safe, ag(not(bad))).
		init(X) :- X #> 2, X #< 3.
		trans(X, Y) :- Y #= X + 1.
		bad(7).
	`)
	if _, err := m.decide(context.Background(), m.problem("safe")); !errors.Is(err, strategy.ErrNoInitialState) {
		t.Errorf("got %v", err)
	}
}

func TestDeclinesWhatOthersDoBetter(t *testing.T) {
	m := load(`
		:- property(with_list, ag(not(long))).
		init([]).
		trans(Xs, [a|Xs]).
		long(Xs) :- length(Xs, N), N < 0.

		nat(0).
		nat(s(N)) :- nat(N).
		up(0).
		up(N) :- up(M), N is M + 1.
		:- theorem(no_numbers, (nat(s(N)) => N = N)).
		:- theorem(no_recursion, (X > 1 => X > 0)).
		:- theorem(recursive_conclusion, (up(N), M is N + 1 => up(M))).
	`)
	for _, claim := range m.file.Claims {
		if m.strategy.Start(m.problem(claim.Name)).Run != nil {
			t.Errorf("%s is taken", claim.Name)
		}
	}
}

func BenchmarkModels(b *testing.B) {
	for _, name := range modelNames() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				load(testdata(name)).decideAll(b)
			}
		})
	}
}
