package horn_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/prove"
	"github.com/pleat/pleat/transform"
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
		{"quotients are Euclidean", `(declare-fun n (Int) Bool) (assert (n (- 7))) (assert (forall ((x Int) (q Int) (r Int))
			(=> (n x) (= q (div x (- 2))) (= r (mod x (- 2))) false)))`, "refuted x=-7 q=4 r=1"},
		{"an Int is no fraction", `(assert (forall ((r Real) (i Int)) (=> (= r (to_real i)) (not (< 0 r 1)))))
			(assert (forall ((r Real) (i Int)) (=> (= i r) (= r 0.5) false)))`, "proved"},
		{"a Real may be one", `(assert (forall ((r Real)) (not (= (* 2 r) 1))))`, "refuted r=1r2"},
		{"numbers are decimal", `(assert (= 010 10 10.00 (- -10))) (assert ((_ divisible 3) 09))`, "proved"},
		{"arrays are compared by their cells", `(define-const zero (Array Int Int) ((as const (Array Int Int)) 0))
			(assert (forall ((i Int)) (= zero (store (store zero i 1) i 0))))`, "proved"},
		{"an array in a counterexample", `(assert (forall ((a (Array Int Nat)))
			(distinct a (store ((as const (Array Int Nat)) z) 3 (s z)))))`, "refuted a=store(const(z),3,s(z))"},
		{"an array over Bool", `(assert (forall ((a (Array Bool Int))) (=> (= 1 (select a false)) (= 2 (select a true)) false)))`,
			"refuted a=store(const(1),true,2)"},
		{"a selector that a predicate guards", `(assert (p (s z))) (assert (forall ((x Nat)) (=> (p x) (= (pre x) z))))`, "proved"},
		{"the same among alternatives", `(assert (p (s z))) (assert (q z))
			(assert (forall ((x Nat)) (=> (or (and (p x) (distinct (pre x) z)) (and (q x) (is-s x))) (q (s x))))) (assert (not (q (s (s z)))))`, "proved"},
		{"and a refutation through it", `(assert (p (s z))) (assert (forall ((x Nat)) (=> (p x) (q (pre x))))) (assert (not (q z)))`, "refuted"},
		{"a selector that a later disjunct guards", `(assert (p z)) (assert (forall ((x Nat)) (=> (p x) (or (= (pre x) z) (= x z)) false)))`, "refuted x=z"},
		{"several conclusions", `(assert (forall ((i Int)) (and (>= (abs i) 0) (ite (< i 0) (p z) (q z))))) (assert (not (and (p z) (q z))))`, "refuted"},
		{"a choice of premises", `(assert (q z)) (assert (forall ((x Nat)) (=> (or (p x) (q x)) (p (s x))))) (assert (not (p (s (s z)))))`, "refuted"},
		{"a predicate in a term", `(assert (not (p (ite (q z) z (s z))))) (assert (p (s z)))`, "proved"},
		{"a sort named like an instance", `(declare-datatype L (par (T) ((one)))) (declare-datatype |(L Bool)| ((a) (b) (c)))
			(assert (not (p (ite (q z) z z)))) (assert (forall ((x |(L Bool)|) (y |(L Bool)|)) (=> (distinct x y) (q (s z)))))
			(assert (forall ((x (L Bool)) (y (L Bool))) (= x y)))`, "proved"},
		{"a call does not capture", `(define-fun f () Nat z) (define-fun g ((x Nat)) Bool (exists ((y Nat)) (and (= x (s y)) (= y f))))
			(assert (forall ((z Nat) (y Nat)) (=> (= z (s y)) (g y) false)))`, "refuted z=s(s(z)) y=s(z)"},
		{"each call has its own witness", `(define-fun big ((x Nat)) Bool (exists ((y Nat)) (= x (s y))))
			(assert (not (and (big (s z)) (big (s (s z))))))`, "refuted y=z"},
		{"wildcards", `(declare-datatype T ((t (a Nat) (b Nat) (c Nat)))) (assert (match (t z (s z) z) (((t _ y _) (is-s y)))))`, "proved"},
		{"a label", `(assert (=> (! (p z) :weight 1 :named it) false)) (assert it)`, "refuted"},
		{"parameters", `(declare-datatype Pair (par (A B) ((pair (fst A) (snd B))))) (define-sort Both (A) (Pair A A))
			(assert (forall ((x (Both Nat))) (distinct (pair x 1) (pair (pair z (fst (pair (s z) unit))) 1))))`, "refuted x=pair(z,s(z))"},
		{"the old style", `(declare-datatypes (T) ((L nil (cons (hd T) (tl L))))) (assert (forall ((x (L Int))) (distinct x (cons 1 nil))))`,
			"refuted x=cons(1,nil)"},
		{"a theory's names are free", `(declare-datatype Int ((abs) (+ (div Int) (mod Int)))) (assert (forall ((x Int)) (distinct x (+ abs abs))))`,
			"refuted x=abs+abs"},
		{"harmless commands", "(set-logic ALL) (push 1) (get-info :name) ; caf\xe9\n", "proved"},
		{"brackets in text", `(set-info :source "a ) "" ; b") (set-info :x |(|) ; )` + "\n(assert true)", "proved"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := outcome(decide(t, mustRead(t, prelude+c.text+"(check-sat)"))); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

// Each script is sat for some values of (pre z), and unsat for others.
func TestOpenSelectorsGiveNoVerdict(t *testing.T) {
	for _, text := range []string{
		`(assert (= (pre z) z))`,
		`(assert (distinct (pre z) z))`,
		`(assert (p (pre z))) (assert (not (p (s z))))`,
		`(assert (p z)) (assert (forall ((x Nat)) (=> (p x) (or (q x) (is-s (pre x))) false)))`,
	} {
		if got := decideWithin(t, mustRead(t, prelude+text+"(check-sat)"), brief); got.Verdict != prove.Unknown || !strings.Contains(got.Reason, "wrong constructor") {
			t.Errorf("%s: %s: %s", text, outcome(got), got.Reason)
		}
	}
}

func TestRulesAndQueries(t *testing.T) {
	const rules = `(declare-rel |1 up| (Int)) (declare-var n Int) (rule (|1 up| 0) base) (rule (=> (and (|1 up| n) (< n 3)) (|1 up| (+ n 1))))`
	for query, want := range map[string]string{
		`(query (and (|1 up| n) (> n 2)))`:                              "refuted n=3",
		`(query (and (|1 up| n) (> n 3)))`:                              "proved",
		`(query |1 up| :print-certificate true) (get-model) (exit) (((`: "refuted",
	} {
		file := mustRead(t, rules+query)
		if got := outcome(decide(t, file)); got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
		p := file.Script.Predicates[0]
		if !file.Script.Queries || file.Script.AsksModel != strings.Contains(query, "get-model") || p.Spelling != "|1 up|" || p.Sorts[0] != "Int" {
			t.Errorf("%s: %+v", query, file.Script)
		}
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

func kernelClauses(t testing.TB, file *statement.File) []transform.Clause {
	theory, err := file.Theory(nil)
	if err != nil {
		t.Fatal(err)
	}
	source := theory.Root().Source()
	if _, err := theory.Root().Start(nil, func(int) error { return nil }); err != nil {
		t.Fatal(err)
	}
	for _, o := range source.Statements[0].Obligations {
		source.Clauses = append(source.Clauses, o.Clause)
	}
	return source.Clauses
}

func listing(t *testing.T, file *statement.File) string {
	var text strings.Builder
	for _, c := range kernelClauses(t, file) {
		text.WriteString(syntax.Format(term.New(":-", c.Head, term.List(c.Body...))) + "\n")
	}
	return strings.ReplaceAll(text.String(), "_G", "X")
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
		if listing(t, mustRead(t, saved)) != listing(t, file) {
			t.Errorf("%s: a byte-order mark, CRLF and tabs change the clauses", path)
		}
	}
}

// Stored traces refer to these clauses and to their order.
func TestTranslationIsStable(t *testing.T) {
	text, err := os.ReadFile("testdata/forms.smt2")
	if err != nil {
		t.Fatal(err)
	}
	want, err := os.ReadFile("testdata/forms.clauses")
	if got := listing(t, mustRead(t, string(text))); err != nil || got != strings.ReplaceAll(string(want), "\r", "") {
		t.Errorf("%v: got\n%s", err, got)
	}
}

func TestRefusals(t *testing.T) {
	// Each fault is at the ☞, which is taken out.
	for text, want := range map[string]string{
		`(assert (< ☞z z))`:                                                  "has sort Nat, where Int or Real",
		`(assert (p ☞0))`:                                                    "has sort Int, where Nat",
		`(assert (= 1 (mod ☞0.5 2)))`:                                        "has sort Real, where Int",
		`(assert (= 1 (select ☞z z)))`:                                       "where an array is expected",
		`(assert (= 1 ☞1.2.3))`:                                              "not a number",
		`(assert (= 1 ☞(div 1 (- 2 2))))`:                                    "a divisor that is a number, and not 0",
		`(assert (forall ((x Real)) (= 1 ☞(/ 1 x))))`:                        "a divisor that is a number",
		`(assert (= 1 (☞^ 1 2)))`:                                            "an extension of arithmetic (^)",
		`(assert (☞bvult #x0 #x1))`:                                          "bit-vectors (bvult)",
		`(assert ((_ ☞extract 1 0) #x1))`:                                    "bit-vectors (extract)",
		`(declare-fun r (☞Float32) Bool)`:                                    "floating point",
		`(declare-fun r (☞(Array Int)) Bool)`:                                "arity 2, not 1",
		`(declare-datatype Int ((i))) (assert (= ☞0 0))`:                     "the file has its own",
		`(push 1) (☞pop 1)`:                                                  "the command pop",
		`(☞declare-sort U 0)`:                                                "an uninterpreted sort",
		`(☞define-fun-rec f () Bool f)`:                                      "the command define-fun-rec",
		`(define-fun f () Bool ☞f)`:                                          "f is not declared",
		`(define-sort S () ☞S)`:                                              "S is not declared",
		`(assert (forall ((x Nat)) (! (p x) :named n))) (assert ☞n)`:         "n is not declared",
		`(assert ☞(match z ((z true))))`:                                     "leaves out a constructor",
		`(assert (match z ((☞(s a b) true))))`:                               "a name for each field",
		`(declare-datatypes ((L ☞2)) ((par (T) ((n)))))`:                     "expected 1, the number of parameters",
		`(declare-datatype L (par (T) ((n)))) (assert (= ☞n n))`:             "write (as n SORT)",
		`(declare-datatype L (par (T) ((c (h T))))) (assert (h ☞z))`:         "where a sort (L ...) is expected",
		`(declare-var x Nat) (assert (p ☞x))`:                                "only in a rule or a query",
		`(rule (p z)) ☞(check-sat)`:                                          "does not go with the rule on line 2",
		`(assert (p z)) ☞(query p)`:                                          "does not go with the assert",
		`(query ☞(and (p z) (not (q z))))`:                                   "may not negate a predicate",
		`(query ☞(= (p z) (q z)))`:                                           "may not negate a predicate",
		`(rule (p z)) ☞(rule (=> (p z) false)) (query q)`:                    "must conclude a predicate",
		`(declare-var x Nat) ☞(rule (=> (p x) (is-s x))) (query q)`:          "must conclude a predicate",
		`(query p) ☞(query q)`:                                               "query after query",
		`(assert (< 0 (ite ☞(p z) 1 0)))`:                                    "may not stand inside a term",
		`(assert (forall ((x Int)) (=> ☞(forall ((y Int)) (< x y)) (p z))))`: "not a Horn clause",
		`(declare-datatype T ((l) (n (f (Array Int T))))) ☞(assert (forall ((t T) (u T)) (= t u)))`:            "recurs through an array",
		`(declare-datatype B ((b (f Bool)))) ☞(assert (forall ((a (Array B Int))) (= 0 (select a (b true)))))`: "nor an enumeration",
		"(assert ☞\xff)":                                               "byte 0xFF is not UTF-8",
		"(declare-fun ☞|\xff| () Bool)":                                "not UTF-8",
		`(declare-fun r ((_ ☞BitVec 8)) Bool)`:                         "bit-vectors (BitVec)",
		`(assert (p ☞#xff))`:                                           "bit-vectors (#xff)",
		`(assert (p ☞"a"))`:                                            "strings",
		`(declare-fun f (Nat) ☞Nat)`:                                   "uninterpreted function",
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
		`(assert true ☞true)`:                                          "too many parts",
		`(check-sat) ☞(assert false)`:                                  "assert after check-sat",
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

// The kernel takes whatever is read, and whatever is not has a position.
func FuzzRead(f *testing.F) {
	for _, text := range samples(f) {
		f.Add(text)
	}
	for seed := range uint64(20) {
		f.Add(randomClauses(seed))
	}
	f.Add(`(declare-datatypes (T) ((L nil (cons (hd T) (tl L))))) (declare-rel p ((L Real))) (declare-var x Real) (rule (p (cons x nil))) (query p)`)
	f.Fuzz(func(t *testing.T, text string) {
		file, err := read(text)
		if err != nil {
			if fault, ok := errors.AsType[*syntax.Error](err); !ok || fault.Pos.Line < 1 {
				t.Fatalf("no position: %v", err)
			}
			return
		}
		kernelClauses(t, file)
	})
}
