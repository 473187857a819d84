package prove

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/systems/reader"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// A storedProof is an input in testdata/traces, with one claim. Replacing old
// by flipped turns the claim from true to false or back, and keeps most steps valid.
type storedProof struct {
	input        string
	verdict      trace.Verdict
	basis        []string
	old, flipped string
}

var storedProofs = []storedProof{
	{"v1/theorem.pl", trace.Proved, nil, "nat(0).", "nat(_)."},
	{"v1/refutation.pl", trace.Refuted, nil, "even(s(s(X)))", "even(s(X))"},
	{"v1/invariant.pl", trace.Proved, nil, "busy, Ps, idle, Qs", "idle, Ps, busy, Qs"},
	{"v1/run.pl", trace.Refuted, nil, "trans(s(_, Ps)", "trans(s(free, Ps)"},
	{"v1/ef.pl", trace.Proved, nil, "trans(s(X), X)", "trans(s(X), s(X))"},
	{"v1/assumption.pl", trace.Proved, []string{"collatz"}, "halts(s(X))))", "half(s(X), _)))"},
	{"v1/lock.cub", trace.Proved, nil, "Free := False", "Free := True"},
	{"v1/parity.smt2", trace.Proved, nil, "(odd (s z))", "(odd (s (s z)))"},
	{"v2/theorem.pl", trace.Proved, nil, "S0 + N", "S0 + M"},
	{"v2/division.pl", trace.Proved, nil, "=< 1", "=< 0"},
	{"v2/refutation.pl", trace.Refuted, nil, "Z > X", "Z >= X"},
	{"v2/invariant.pl", trace.Proved, nil, "Free > 0", "Free > -1"},
	{"v2/run.pl", trace.Refuted, nil, "K >= 3", "K < 0"},
	{"v2/timed.pl", trace.Proved, nil, "X1 =< 3", "X1 =< 4"},
	{"v3/tickets.cub", trace.Proved, nil, "Ticket[x] = Serving && forall_other j. (At[j] = Idle ||", "forall_other j. (At[j] = Inside ||"},
	{"v3/run.cub", trace.Refuted, nil, "j <= x", "j <= j"},
	{"v3/arrays.smt2", trace.Proved, nil, "(store b i v)", "(store b i 0)"},
	{"v3/lists.smt2", trace.Refuted, nil, "(= s 0.5)", "(< s 0.0)"},
}

func storedSource(t *testing.T, name string) syntax.Source {
	t.Helper()
	src, err := syntax.Open(filepath.Join("../../testdata/traces", name))
	if err != nil {
		t.Fatal(err)
	}
	return src
}

func (s storedProof) trace(t *testing.T) syntax.Source {
	return storedSource(t, strings.TrimSuffix(s.input, filepath.Ext(s.input))+".trace")
}

func storedFile(t *testing.T, src syntax.Source) *statement.File {
	t.Helper()
	file, err := reader.Read(src, nil)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// storedTheory returns the theory that a trace is about, given its text or its first line.
func storedTheory(t *testing.T, src syntax.Source, text string) *statement.Theory {
	t.Helper()
	file, err := readingFor(t.Context(), storedFile(t, src), syntax.Source{Data: []byte(text)})
	if err != nil {
		t.Fatal(err)
	}
	theory, err := file.Theory(nil)
	if err != nil {
		t.Fatal(err)
	}
	return theory
}

// proveAnew returns the verdict on the file's one claim, and the trace.
func proveAnew(t *testing.T, src syntax.Source) (verdict trace.Verdict, text string) {
	t.Helper()
	p, err := New(storedFile(t, src), Options{})
	if err != nil {
		t.Fatal(err)
	}
	for r, err := range p.Prove(t.Context()) {
		verdict = r.Verdict
		if err != nil {
			t.Fatal(err)
		}
	}
	var written strings.Builder
	if _, err := p.WriteTo(&written); err != nil {
		t.Fatal(err)
	}
	return verdict, written.String()
}

func TestEveryVersionStillReplays(t *testing.T) {
	for _, s := range storedProofs {
		results, rejections, err := Replay(t.Context(), storedFile(t, storedSource(t, s.input)), s.trace(t), nil, Options{})
		if err != nil || len(rejections) > 0 || results[0].Verdict != s.verdict || !slices.Equal(results[0].Basis, s.basis) {
			t.Errorf("%s: %+v, %v, %v", s.input, results, rejections, err)
		}
	}
	for name, clauses := range map[string]int{"v1/optimized": 4, "v2/optimized": 3, "verbatim/goals": 6, "verbatim/cuts": 2} {
		report, err := ReplayAll(t.Context(), storedFile(t, storedSource(t, name+".pl")), storedSource(t, name+".trace"), nil, Options{})
		if err != nil || len(report.Rejections) > 0 || len(report.Programs) != 1 || len(report.Programs[0].Clauses) != clauses {
			t.Errorf("%s: %+v, %v", name, report, err)
		}
	}
}

func TestSameInputGivesSameTrace(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	first := map[string]string{}
	for _, procs := range []int{1, 2, 8} {
		runtime.GOMAXPROCS(procs)
		traces := map[string]string{}
		for _, s := range storedProofs {
			_, traces[s.input] = proveAnew(t, storedSource(t, s.input))
		}
		_, store, err := OptimizeInto(t.Context(), storedFile(t, storedSource(t, "v1/optimized.pl")), term.Functor{Name: "double_append", Arity: 4}, syntax.Source{}, Options{})
		if err != nil {
			t.Fatal(err)
		}
		var written strings.Builder
		if _, err := store.WriteTo(&written); err != nil {
			t.Fatal(err)
		}
		traces["optimized.pl"] = written.String()
		if procs == 1 {
			first = traces
		}
		for input, text := range traces {
			if text != first[input] {
				t.Errorf("%s on %d threads:\n%s\non one:\n%s", input, procs, text, first[input])
			}
		}
	}
}

var traceToken = regexp.MustCompile(`\w+`)

// mutant deletes, swaps or copies lines after the first, or changes a number or a
// word to another of the trace, one to three times.
func mutant(r *rand.Rand, lines, words []string) []byte {
	lines = slices.Clone(lines)
	for range 1 + r.IntN(3) {
		i, j := 1+r.IntN(len(lines)-1), 1+r.IntN(len(lines)-1)
		switch r.IntN(8) {
		case 0:
			lines[i] = ""
		case 1:
			lines[i], lines[j] = lines[j], lines[i]
		case 2:
			lines = slices.Insert(lines, i, lines[j])
		case 3:
			lines[i] = strings.NewReplacer("unfold*", "unfold", "unfold", "unfold*", "proved", "refuted", "refuted", "proved").Replace(lines[i])
		default:
			spans := traceToken.FindAllStringIndex(lines[i], -1)
			if spans == nil {
				continue
			}
			at, word := spans[r.IntN(len(spans))], words[r.IntN(len(words))]
			if n, err := strconv.Atoi(lines[i][at[0]:at[1]]); err == nil {
				word = fmt.Sprint(n + r.IntN(5) - 2)
			}
			lines[i] = lines[i][:at[0]] + word + lines[i][at[1]:]
		}
	}
	return []byte(strings.Join(lines, "\n"))
}

// Mutants of the traces of an input and of its flipped twin are replayed against both.
func TestNoMutantGivesTheWrongVerdict(t *testing.T) {
	const mutants, allLines = 100, 10_000 // of each trace, at most
	opposite := map[trace.Verdict]trace.Verdict{trace.Proved: trace.Refuted, trace.Refuted: trace.Proved}
	for _, s := range storedProofs {
		t.Run(s.input, func(t *testing.T) {
			src := storedSource(t, s.input)
			twin := syntax.Source{Name: src.Name, Data: bytes.Replace(src.Data, []byte(s.old), []byte(s.flipped), 1)}
			verdict, twinTrace := proveAnew(t, twin)
			if verdict != opposite[s.verdict] {
				t.Fatalf("the twin is %s", verdict)
			}
			r, seen := rand.New(rand.NewPCG(1, 7)), map[trace.Verdict]int{}
			for _, text := range []string{string(s.trace(t).Data), twinTrace} {
				theories := map[trace.Verdict]*statement.Theory{s.verdict: storedTheory(t, src, text), verdict: storedTheory(t, twin, text)}
				lines, words := strings.Split(text, "\n"), traceToken.FindAllString(text, -1)
				for range min(mutants, allLines/len(lines)) {
					changed := syntax.Source{Data: mutant(r, lines, words)}
					for truth, theory := range theories {
						report, err := proof.Replay(t.Context(), theory.Root(), changed, proof.Options{})
						if err != nil {
							continue // a bad header
						}
						got := report.Results[0].Verdict
						seen[got]++
						if got == opposite[truth] {
							t.Fatalf("a claim that is %s is %s by\n%s", truth, got, changed.Data)
						}
					}
				}
			}
			if seen[trace.Proved]+seen[trace.Refuted] == 0 || seen[trace.Rejected] == 0 {
				t.Errorf("the mutants must be both accepted and rejected: %v", seen)
			}
		})
	}
}

// An earlier trace of a translated file is kept, and stays about the clauses that it names.
func TestEarlierTracesOfTranslatedFilesAreKept(t *testing.T) {
	for _, s := range []storedProof{{input: "v1/lock.cub"}, {input: "v1/parity.smt2"}} {
		file := storedFile(t, storedSource(t, s.input))
		p, err := New(file, Options{})
		if err != nil {
			t.Fatal(err)
		}
		store, err := p.Resume(t.Context(), s.trace(t))
		if err != nil {
			t.Fatal(err)
		}
		for r, err := range p.Prove(t.Context()) {
			if err != nil || r.Verdict != trace.Proved || !r.Kept || len(store.Lost()) > 0 {
				t.Errorf("%s: %+v, %v, lost %v", s.input, r, err, store.Lost())
			}
		}
		var written bytes.Buffer
		store.WriteTo(&written) // a Buffer takes all
		results, _, err := Replay(t.Context(), file, syntax.Source{Data: written.Bytes()}, nil, Options{})
		if err != nil || results[0].Verdict != trace.Proved {
			t.Errorf("%s, written again: %+v, %v", s.input, results, err)
		}
	}
}
