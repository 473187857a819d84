package cubicle_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems"
	"github.com/pleat/pleat/systems/cubicle"
	"github.com/pleat/pleat/systems/prove"
	"github.com/pleat/pleat/transform/statement"
)

func read(text string) (*statement.File, error) {
	return cubicle.Read(syntax.Source{Name: "m.cub", Data: []byte(text)})
}

func mustRead(tb testing.TB, text string) *statement.File {
	tb.Helper()
	m, err := read(text)
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

func samples(tb testing.TB) map[string]string {
	paths, _ := filepath.Glob("../../testdata/cubicle/*.cub")
	if len(paths) == 0 {
		tb.Fatal("no models")
	}
	texts := map[string]string{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		texts[filepath.Base(path)] = string(data)
	}
	return texts
}

// Each model's first comment has its verdicts. The trace must replay on a second
// translation, of the text as Windows saves it.
func TestModels(t *testing.T) {
	for name, text := range samples(t) {
		t.Run(name, func(t *testing.T) {
			want := regexp.MustCompile(`\w+: (proved|refuted)`).FindAllString(text, -1)
			prover, err := prove.New(mustRead(t, text), prove.Options{})
			if err != nil {
				t.Fatal(err)
			}
			var proved, replayed []string
			for r, err := range prover.Prove(t.Context()) {
				if err != nil || len(r.Basis) > 0 {
					t.Fatal(err, r.Basis)
				}
				proved = append(proved, fmt.Sprint(r.Claim, ": ", r.Verdict))
			}
			var trace bytes.Buffer
			if _, err := prover.WriteTo(&trace); err != nil {
				t.Fatal(err)
			}
			again := mustRead(t, "\ufeff"+strings.ReplaceAll(strings.TrimSpace(text), "\n", "\r\n"))
			results, _, err := prove.Replay(t.Context(), again, syntax.Source{Name: "trace", Data: trace.Bytes()}, nil, prove.Options{})
			for _, r := range results {
				replayed = append(replayed, fmt.Sprint(r.Claim, ": ", r.Verdict))
			}
			if err != nil || !slices.Equal(proved, want) || !slices.Equal(replayed, want) {
				t.Errorf("proved %q, replayed %q, %v; want %q", proved, replayed, err, want)
			}
		})
	}
}

// unsafe reports whether an instance has a bad run.
func unsafe(t *testing.T, text string, size int) (fails bool) {
	t.Helper()
	for r, err := range systems.Check(t.Context(), mustRead(t, text), "safe", systems.Options{Size: &size, Jobs: 1}) {
		if err != nil {
			t.Fatal(err)
		}
		fails = r.Verdict == systems.Fails
	}
	return fails
}

// The random models are fully bracketed, and define each predicate once.
func TestFormulas(t *testing.T) {
	const header = "array A[proc] : bool predicate on(p, v) { A[p] = v } predicate alone() { forall_other j. false }\n" +
		"predicate old() { false } predicate early() { old() } predicate old() { not old() } predicate lone(p) { forall y. y = p }\n" +
		"init (x) { A[x] = True } (* a (* nested *) comment, in Latin-1: \xe8 *)\n"
	for _, c := range []struct {
		formula string
		size    int
		want    bool
	}{
		{"true || false && false", 1, true},
		{"not false && false", 1, false},
		{"true || true => false", 1, false},
		{"false => false => false", 1, true},
		{"false => true <=> false", 1, true},
		{"false <=> false => true", 1, false},
		{"if true then true else true && false", 1, false},
		{"forall_other j. A[j] = True && false", 1, true},
		{"forall_other j. A[j] = True && false", 2, false},
		{"not exists_other j. true && false", 2, true},
		{"false && forall j. true || true", 1, false},
		{"exists a <> b. true", 1, false},
		{"exists a <> b <> c. true", 3, true},
		{"forall a <> b. false", 1, true},
		{"forall a <> b. a < b", 2, false},
		{"on(x, True) && not on(x, False)", 1, true},
		{"alone()", 1, true},
		{"alone()", 2, false},
		{"old() && not early()", 1, true},
		{"exists y. lone(y)", 2, false},
		{"010 = 10 && 1.50 = 1.5 && 2. = 2", 1, true},
		{"1 - 2 - 3 = -4 && 1 + 2 * 3 = 7 && 1 -1 = 0", 1, true},
		{"99999999999999999999 + 1 > 99999999999999999999", 1, true},
	} {
		if got := unsafe(t, header+"unsafe (x) { "+c.formula+" }", c.size); got != c.want {
			t.Errorf("%s is %t at size %d", c.formula, got, c.size)
		}
	}
}

func TestRefusals(t *testing.T) {
	const header = "type t = Idle | Busy var G : t const C : t var P : proc var Q : proc array Phase[proc] : t\n"
	const footer = "\ninit { true } unsafe { false }"
	// The fault is at the @.
	for _, c := range [][2]string{
		{"unsafe { Phase[@#1] = Idle }", "no process #1"},
		{"unsafe { G = G @+ 1 }", "takes numbers"},
		{"number_procs @0", "from 1 to 1000"},
		{"number_procs 2 number_procs @2", "already given"},
		{"var N : int unsafe { N @* N = 1 }", "one factor"},
		{"var N : int transition t () { N := @N + 0.5 }", "the type real, where int is needed"},
		{"type d var D : d unsafe { @D < D }", "are ordered"},
		{"array N[proc] : proc unsafe (x) { Phase[@N[x]] = Idle }", "cannot be an index"},
		{"array M[proc, proc] : t unsafe (x) { @M[x] = Idle }", "takes 2 indexes"},
		{"array M[proc, proc] : t transition t () { M[i, @i] := case | _ : Idle }", "named twice"},
		{"predicate p() { Phase[@y] = Idle } unsafe (x) { p() }", "unknown name y"},
		{"predicate p() { true @{", `expected "}"`},
		{"unsafe { @var }", "expected a formula"},
		{"var @\xc9 : t", "save the file as UTF-8"},
		{"@transiton t () {}", "did you mean transition?"},
		{"transition t () @require { true } {}", "did you mean requires?"},
		{"transition t () { G := Idle @P := . }", `expected "}"`},
		{"transition t () { G @= Idle }", `expected ":="`},
		{"transition t (x@, y) {}", `expected ")"`},
		{"unsafe { G = Idle && @}", "expected a formula"},
		{"unsafe { G = @}", "expected a value"},
		{"var @g : t", "a capital"},
		{"unsafe { G @!= Idle }", "write <>"},
		{"(* é *) @§", "unexpected character"},
		{"type é = Prêt | Été var\u00a0Ü : @“é”", "typographic quote"},
		{"@(* (* *)", "never closed"},
		{"unsafe (x) { @Phsae[x] = Idle }", "did you mean Phase?"},
		{"unsafe { G = @idle }", "did you mean Idle?"},
		{"var H : @boll", "did you mean bool?"},
		{"unsafe { Phase[@x] = Idle }", "unknown name x"},
		{"unsafe { Phase[@P] = Idle }", "cannot be an index"},
		{"unsafe { @Phase = Idle }", "one index"},
		{"unsafe (x) { @G[x] = Idle }", "not an array"},
		{"unsafe { G = @True }", "the type bool, where t is needed"},
		{"unsafe { @G < Idle }", "only processes and numbers are ordered"},
		{"unsafe { @G }", "not a formula"},
		{"unsafe (x @x) { true }", "named twice"},
		{"var @Idle : t", "already declared"},
		{"type @bool = Yes", "already a type"},
		{"array N[@t] : t", "indexed by proc"},
		{"init { true } @init { true }", "already has an init"},
		{"predicate p() { @p() } unsafe { p() }", "calls itself"},
		{"predicate p(x) { true } unsafe { @p() }", "1 parameter"},
		{"predicate busy() { true } unsafe { @bussy() }", "did you mean busy?"},
		{"transition t () { @C := Idle }", "is a constant"},
		{"transition t () { G := Idle; @G := Busy }", "assigned twice"},
		{"transition t (x) { @Phase[x] := . }", "only a global"},
		{"transition t (x) { Phase[@x] := case | _ : Idle }", "a new name"},
		{"transition t () { G := case | _ : Idle | @_ : Busy }", "never taken"},
		{"unsafe { " + strings.Repeat("(", 500) + "@" + strings.Repeat("(", 100_000), "at most"},
		{"unsafe { " + strings.Repeat("not ", 500) + "@" + strings.Repeat("not ", 100_000), "at most"},
		{"@unsafe { G = Idle" + strings.Repeat(" <=> G = C", 60) + " }", "too large"},
	} {
		before, after, _ := strings.Cut(c[0], "@")
		_, err := read(header + before + after + footer)
		want := syntax.Pos{File: "m.cub", Line: 2, Column: len([]rune(before)) + 1}
		if fault, ok := errors.AsType[*syntax.Error](err); !ok || fault.Pos != want || !strings.Contains(fault.Msg, c[1]) {
			t.Errorf("%.80s: got %v, want %s: %s", c[0], err, want, c[1])
		}
	}
	for text, want := range map[string]string{
		"":                         "m.cub:1:1: the model has no init",
		"init { true":              "m.cub:1:12: syntax error: unexpected end of file",
		strings.Repeat(" ", 2<<20): "too large",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %s", text, err, want)
		}
	}
}

// check lists an instance if its numbers are bounded, and otherwise says which one is not.
func TestNumbersInCheck(t *testing.T) {
	for text, want := range map[string]string{
		"init { 0 <= N && 0 <= M && N + M <= 2 && 2 * R = 1.0 }":         "6 states",
		"init { N = R + 0.5 && M = N && (R = 0.5 || R = 1.0) }":          "1 states",
		"init { N = 0 && M > N && R = 0.0 }":                             "m.cub:2:1: init leaves M any of infinitely many values",
		"init { N = 0 && M = 0 && 0.0 < R && R < 1.0 }":                  "m.cub:2:1: init leaves R any",
		"init { N = 0 && M = 0 && R = 0.0 }\ntransition t () { N := . }": "m.cub:3:1: the transition t gives N any",
		"init { N < M && M < N + 1 }":                                    "m.cub:2:1: there is no initial state of size 1",
	} {
		size := 1
		r, err := systems.Explore(t.Context(), mustRead(t, "var N : int var M : int var R : real\n"+text), systems.Options{Size: &size, Jobs: 1})
		if got := fmt.Sprint(r.States, " states ", err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

// Each translation of any text is refused at a position, or gives clauses that the kernel or the engine takes.
func FuzzRead(f *testing.F) {
	for _, text := range samples(f) {
		f.Add(text)
	}
	for seed := range uint64(10) {
		f.Add(randomModel(seed).text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		refused := func(err error) bool {
			if fault, ok := errors.AsType[*syntax.Error](err); err != nil && (!ok || fault.Pos.Line == 0) {
				t.Fatal(err)
			}
			return err != nil
		}
		must := func(err error) {
			if err != nil {
				t.Fatal(err)
			}
		}
		start := func(file *statement.File) {
			theory, err := file.Theory(nil)
			must(err)
			_, err = theory.Problem("safe")
			must(err)
			_, err = theory.Root().Start(nil, func(int) error { return nil })
			must(err)
		}
		file, err := read(text)
		if refused(err) {
			return
		}
		start(file)
		if former, err := file.Former(nil); !refused(err) {
			start(former)
		}
		if program, err := file.Program(nil); !refused(err) {
			e := engine.New(engine.Options{})
			defer e.Close()
			must(e.Load(t.Context(), program.Clauses))
			must(e.CheckCalls(term.New("init", term.Nil), term.New("trans", term.Nil, term.Nil, term.Nil), term.New("unsafe", term.Nil)))
		}
	})
}

func BenchmarkRead(b *testing.B) {
	text := samples(b)["lock.cub"]
	for b.Loop() {
		mustRead(b, text)
	}
}

// Neither a long chain of predicates nor a large type may exhaust the reader.
func TestLargeModels(t *testing.T) {
	chain, values := "predicate p0() { true }", "C"
	for i := range 120 {
		chain += fmt.Sprintf("predicate p%d() { %sp%d() }\n", i+1, strings.Repeat("not ", 450), i)
	}
	if _, err := read(chain + "init { p120() }"); err == nil || !strings.Contains(err.Error(), "calls of predicates may nest") {
		t.Error(err)
	}
	for i := range 3000 {
		values += fmt.Sprint("|C", i)
	}
	mustRead(t, "type t = "+values+" var G : t init { true } unsafe { "+strings.Repeat("G = C && ", 3000)+"G <> C }")
}

func TestAccentedIndex(t *testing.T) {
	if _, err := read("array A[proc] : bool init { true } unsafe { false } transition t () { A[é] := case | _ : A[é] }"); err != nil {
		t.Error(err)
	}
}
