package horn_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/testtext"
	"github.com/pleat/pleat/systems/prove"
	"github.com/pleat/pleat/transform/horn"
	"github.com/pleat/pleat/transform/statement"
)

// prelude is one line, so that what a test adds starts line 2.
const prelude = `(declare-datatype Nat ((z) (s (pre Nat)))) (declare-datatype Unit ((unit))) ` +
	`(declare-fun p (Nat) Bool) (declare-fun q (Nat) Bool)` + "\n"

func read(text string) (*statement.File, error) {
	return horn.Read(syntax.Source{Name: "t.smt2", Data: []byte(text)})
}

func mustRead(t *testing.T, text string) *statement.File {
	t.Helper()
	file, err := read(text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return file
}

// decide proves the claim, and requires that a verdict replays.
func decide(t *testing.T, file *statement.File) prove.Result {
	t.Helper()
	return decideWithin(t, file, 30*time.Second)
}

func decideWithin(t *testing.T, file *statement.File, limit time.Duration) prove.Result {
	t.Helper()
	prover, err := prove.New(file, prove.Options{Timeout: limit})
	if err != nil {
		t.Fatal(err)
	}
	var result prove.Result
	for result, err = range prover.Prove(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}
	}
	if result.Verdict == prove.Unknown {
		return result
	}
	var trace strings.Builder
	if _, err := prover.WriteTo(&trace); err != nil {
		t.Fatal(err)
	}
	replayed, rejections, err := prove.Replay(t.Context(), file, syntax.Source{Name: "t.trace", Data: []byte(trace.String())}, nil, prove.Options{})
	if err != nil || len(rejections) > 0 || replayed[0].Verdict != result.Verdict || outcome(replayed[0]) != outcome(result) {
		t.Fatalf("%s replays as %v, %v, %v\n%s", outcome(result), replayed, rejections, err, &trace)
	}
	return result
}

func outcome(r prove.Result) string {
	text := string(r.Verdict)
	for _, b := range r.Bindings {
		text += " " + b.Name + "=" + syntax.Format(b.Value)
	}
	return text
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"no assertion", ``, "proved"},
		{"false", `(assert false)`, "refuted"},
		{"empty predicate", `(assert (forall ((x Nat)) (not (p x))))`, "proved"},
		{"values are finite", `(assert (forall ((x Nat)) (distinct x (s x))))`, "proved"},
		{"one value", `(assert (forall ((x Unit) (y Unit)) (= x y)))`, "proved"},
		{"two truth values", `(assert (forall ((a Bool) (b Bool) (c Bool)) (not (distinct a b c))))`, "proved"},
		{"sorts are closed", `(assert (forall ((x Nat)) (or (is-z x) (is-s x))))`, "proved"},
		{"a free variable gets a value of its sort", `(assert (forall ((x Nat)) (p x)))
			(assert (forall ((x Nat) (u Unit) (y Nat)) (=> (p x) (= y (s x)) false)))`, "refuted x=z u=unit y=s(z)"},
		{"the second query", `(assert (p (s z))) (assert (forall ((x Nat)) (not (q x))))
			(assert (forall ((u Unit) (y Nat)) (not (p y))))`, "refuted u=unit y=s(z)"},
		{"a ground query", `(assert (p z)) (assert (forall ((x Nat)) (=> (= x z) (not (p x)))))`, "refuted x=z"},
		{"a deep difference", `(assert (p (s (s z)))) (assert (q (s (s (s z)))))
			(assert (forall ((x Nat) (y Nat)) (=> (p x) (q y) (= x y))))`, "refuted x=s(s(z)) y=s(s(s(z)))"},
		{"a selector after a disequality", `(assert (p (s z))) (assert (forall ((x Nat)) (=> (not (= x z)) (p x) (q (pre x)))))
			(assert (not (q z)))`, "refuted"},
		{"a selector before its tester", `(assert (forall ((x Nat)) (=> (= (pre (pre x)) z) (is-s (pre x)) (is-s x) false)))`, "refuted x=s(s(z))"},
		{"let is parallel", `(assert (let ((a z) (b (s z))) (let ((a b) (b a)) (= a (s b)))))`, "proved"},
		{"let does not capture", `(assert (p z)) (assert (forall ((x Nat)) (let ((y x)) (forall ((x Nat)) (=> (p y) (p x))))))
			(assert (not (p (s z))))`, "refuted"},
		{"a quantifier that is used twice", `(assert (p z)) (assert (forall ((a Bool))
			(let ((e (exists ((x Nat)) (or (q x) (p x))))) (=> e e a))))`, "refuted a=false x=z"},
		{"a variable hides a constructor", `(assert (forall ((z Nat)) (p z))) (assert (not (p (s (as z Nat)))))`, "refuted"},
		{"bars are no part of a name", `(assert (|p| |z|)) (assert (|not| (p z)))`, "refuted"},
		{"names that Prolog reserves", `(declare-fun fail () Bool) (declare-fun |,| (Nat Nat) Bool) (declare-fun call (Nat) Bool)
			(declare-fun $reach () Bool) (declare-const term_expansion Bool) (declare-const || Bool)
			(assert (and fail (|,| z z) (call z) $reach term_expansion ||))
			(assert (not (and fail (|,| z z) (call z) $reach term_expansion ||)))`, "refuted"},
		{"a sort named like Prolog's hooks", `(declare-datatype term_expansion ((a) (b) (c)))
			(assert (forall ((x term_expansion)) (=> (= x a) (= x b))))`, "refuted x=a"},
		{"the library is not seen", `(declare-fun append (Nat Nat Nat) Bool)
			(assert (forall ((x Nat) (y Nat)) (not (append x y y))))`, "proved"},
		{"odd constructors", `(declare-datatype T ((|[]|) (|a b| (f T)) (- (g T) (h T)) (|$VAR| (i T))))
			(assert (forall ((x T)) (distinct x (- (|a b| |[]|) (|$VAR| |[]|)))))`, "refuted x='a b'([])-'$VAR'([])"},
		{"brackets in text", `(set-info :source "a ) "" ; b") (set-info :x |(|) ; )` + "\n(assert true)", "proved"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := outcome(decide(t, mustRead(t, prelude+c.text+"(check-sat)"))); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func samples(t testing.TB) map[string]string {
	paths, _ := filepath.Glob("../../testdata/horn/*.smt2")
	if len(paths) == 0 {
		t.Fatal("no samples")
	}
	texts := map[string]string{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(data)
	}
	return texts
}

func listing(file *statement.File) string {
	var text strings.Builder
	for _, c := range file.Clauses {
		text.WriteString(syntax.Format(c.Term) + "\n")
	}
	return text.String()
}

// The first line of each sample ends in its answer.
func TestSamples(t *testing.T) {
	for path, text := range samples(t) {
		file := mustRead(t, text)
		want := map[bool]string{false: "proved", true: "refuted"}[strings.Contains(text, ": unsat.\n")]
		if got := decide(t, file); string(got.Verdict) != want {
			t.Errorf("%s: got %s, want %s", path, outcome(got), want)
		}
		saved := "\uFEFF" + strings.NewReplacer("\n", "\r\n", "  ", "\t").Replace(strings.TrimSpace(text))
		if listing(mustRead(t, saved)) != listing(file) {
			t.Errorf("%s: a byte-order mark, CRLF and tabs change the clauses", path)
		}
	}
}

// Stored traces refer to these clauses and to their order.
func TestTranslationIsStable(t *testing.T) {
	got := listing(mustRead(t, prelude+`(assert (forall ((x Nat) (y Nat)) (=> (and (= y (s x)) (or (p x) (= x z))) (p y))))
		(assert (forall ((x Nat) (y Nat)) (=> (p x) (q y) (= x y)))) (check-sat)`))
	const want = `:-theorem(safe,(p(_G0),q(_G1),'distinct|Nat'(_G0,_G1)=>false))
p(s(_G0)):-p(_G0)
p(s(z))
q(_G0):-false
'distinct|Nat'(z,s(_G0))
'distinct|Nat'(s(_G0),z)
'distinct|Nat'(s(_G0),s(_G1)):-'distinct|Nat'(_G0,_G1)
`
	if got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestRefusals(t *testing.T) {
	// Each fault is at the ☞, which is taken out.
	for text, want := range map[string]string{
		`(declare-fun r (☞Int) Bool)`:                                  "arithmetic (Int) is not supported",
		`(assert (☞< z z))`:                                            "arithmetic (<)",
		`(assert (p ☞0))`:                                              "arithmetic (0)",
		`(declare-fun r ((☞Array Nat Nat)) Bool)`:                      "arrays (Array)",
		`(declare-fun r ((_ ☞BitVec 8)) Bool)`:                         "bit-vectors (BitVec)",
		`(assert (p ☞#xff))`:                                           "bit-vectors (#xff)",
		`(assert (p ☞"a"))`:                                            "strings",
		`(set-logic ☞QF_LIA)`:                                          "the logic QF_LIA",
		`(☞push 1)`:                                                    "the command push",
		`(☞declare-sort U 0)`:                                          "the command declare-sort",
		`(☞define-fun f () Bool true)`:                                 "the command define-fun",
		`(declare-fun f (Nat) ☞Nat)`:                                   "uninterpreted function",
		`(assert ☞(match z ((z true))))`:                               "match is not supported",
		`(declare-datatypes ((L ☞1)) ((par (T) ((n)))))`:               "with parameters",
		`(declare-datatype L ☞(par (T) ((n))))`:                        "with parameters",
		`(declare-datatypes ☞() ((L n)))`:                              "SMT-LIB 2.6",
		`(declare-datatypes ((☞A 0) (B 0)) (((a (f B))) ((b (g A)))))`: "A has no finite value",
		`(declare-datatype L ((n) (☞|.| (f L) (g L))))`:                "a constructor named .",
		`(declare-datatype ☞Nat ((n)))`:                                "already declared",
		`(declare-fun ☞pre () Bool)`:                                   "already declared, on line 1",
		`(declare-fun ☞|and| () Bool)`:                                 "built in",
		`(declare-fun r (☞Natt) Bool)`:                                 "did you mean Nat?",
		`(assert (p ☞x))`:                                              "x is not declared",
		`(assert (and (forall ((x Nat)) (p x)) (q ☞x)))`:               "x is not declared",
		`(assert (p ☞unit))`:                                           "has sort Unit, where Nat",
		`(assert (= z ☞unit))`:                                         "has sort Unit, where Nat",
		`(assert (p (ite true z ☞unit)))`:                              "has sort Unit, where Nat",
		`(assert (p ☞(as z Unit)))`:                                    "has sort Nat, not Unit",
		`(assert (forall ((x Nat)) ☞x))`:                               "has sort Nat, where Bool",
		`(assert ☞(p z z))`:                                            "arity 1, not 2",
		`(assert ☞(not true true))`:                                    "arity 1, not 2",
		`(assert ☞(=> true))`:                                          "two arguments or more",
		`(assert (=> ☞and (p z)))`:                                     "needs a bracket",
		`(assert (forall ((p Nat)) ☞(p z)))`:                           "is a variable here",
		`(assert (forall ((x Nat) (☞x Nat)) true))`:                    "bound twice",
		`(assert (☞(_ is pre) z))`:                                     "not a constructor",
		`(assert (! true ☞false :a))`:                                  "expected an attribute",
		`(assert (or (p z) ☞(q z)))`:                                   "not a Horn clause",
		`(assert (=> (not (p z)) ☞(q z)))`:                             "not a Horn clause",
		`(assert ☞(exists ((x Nat)) (p x)))`:                           "not a Horn clause",
		`(assert (=> ☞(forall ((x Nat)) (p x)) false))`:                "not a Horn clause",
		`(assert (forall ((x Nat)) (p ☞(pre x))))`:                     "pre has no fixed value",
		`(assert (= ☞(pre z) z))`:                                      "pre has no fixed value",
		`(assert true ☞true)`:                                          "too many parts",
		`(check-sat) ☞(assert false)`:                                  "assert after check-sat",
		`(exit) ☞(assert false)`:                                       "nothing may follow",
		`(assert true)☞`:                                               "no (check-sat)",
		`☞(assert (p z) (check-sat)`:                                   "never closed",
		`(assert true)☞)`:                                              `unexpected ")"`,
		`(assert ☞|p)`:                                                 "never closed",
		`(echo ☞"p)`:                                                   "never closed",
		`(assert ☞¬p)`:                                                 `unexpected "¬"`,
		`(declare-fun r (☞“Nat”) Bool)`:                                "typographic quote",
		`(declare-fun r (☞Nät) Bool)`:                                  "Nät",
		`☞// hi`:                                                       "does not start a comment",
		`☞assert`:                                                      "expected a command",
	} {
		before, after, _ := strings.Cut(text, "☞")
		_, err := read(prelude + before + after)
		fault, ok := errors.AsType[*syntax.Error](err)
		if !ok || !strings.Contains(fault.Msg, want) || fault.Pos != (syntax.Pos{File: "t.smt2", Line: 2, Column: len(before) + 1}) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	const tree = `(declare-datatype T ((leaf) (node (l T) (r T)))) (declare-fun t (T) Bool)`
	forall := tree + "(assert (forall ((x0 T)" + testtext.Numbered(60, "(x%[2]d T)", "") + ") "
	for name, c := range map[string]struct{ text, want string }{
		"size":         {strings.Repeat(" ", 16<<20), "16 MiB"},
		"nesting":      {strings.Repeat("(", 500_000), "nest 2000 deep"},
		"width":        {"(assert (not (and " + strings.Repeat("(p z) ", 11_000) + ")))", "20000 symbols"},
		"disjunctions": {"(assert (not (and " + strings.Repeat("(or (p z) (q z))", 60) + ")))", "grows past"},
		"lets":         {"(assert (let ((x0 (p z))) " + testtext.Numbered(60, "(let ((x%[2]d (and x%[1]d x%[1]d)))", "") + "x60" + strings.Repeat(")", 62), "grows past"},
		"equations":    {forall + "(=> " + testtext.Numbered(60, "(= x%[2]d (node x%[1]d x%[1]d))", "") + "(t x60))))", "grows past"},
		"one equation": {forall + "(=> (= " + testtext.Numbered(60, "(node x%[2]d ", "") + "leaf" + strings.Repeat(")", 60) +
			testtext.Numbered(60, "(node (node x%[1]d x%[1]d) ", "") + "leaf" + strings.Repeat(")", 60) + ") (t x60))))", "grows past"},
		"least values": {"(declare-datatype T0 ((c)))" + testtext.Numbered(60, "(declare-datatype T%[2]d ((c%[1]d (l%[1]d T%[1]d) (r%[1]d T%[1]d))))", ""), "grows past"},
		"constructors": {"(declare-datatype E (" + testtext.Numbered(1000, "(c%[1]d)", "") + ")) (assert (forall ((x E) (y E)) (= x y)))", "grows past"},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := read(prelude + c.text + "(check-sat)"); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %.200v, want %q", err, c.want)
			}
		})
	}
	mustRead(t, prelude+"(assert (p "+strings.Repeat("(s ", 1998)+"z"+strings.Repeat(")", 2000)+"(check-sat)")
}

// Whatever is read is a pure program with a claim, and whatever is not has a position.
func FuzzRead(f *testing.F) {
	for _, text := range samples(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := read(text)
		if err != nil {
			if fault, ok := errors.AsType[*syntax.Error](err); !ok || fault.Pos.Line < 1 {
				t.Fatalf("no position: %v", err)
			}
			return
		}
		theory, err := file.Theory(nil)
		if err == nil {
			_, err = theory.Problem("safe")
		}
		if err != nil {
			t.Fatal(err)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	text := prelude + strings.Repeat("(assert (forall ((x Nat) (y Nat)) (=> (and (p x) (= y (s x))) (q y))))\n", 10_000) + "(check-sat)"
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := read(text); err != nil {
			b.Fatal(err)
		}
	}
}
