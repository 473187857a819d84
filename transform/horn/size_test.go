package horn_test

import (
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/testtext"
)

const trees = prelude + `(declare-datatype T ((leaf) (node (l T) (r T)))) (declare-fun t (T) Bool) (declare-fun n (Int) Bool)`

// forbidding makes a query over the variables x0 to xn.
func forbidding(n int, sort, premise string) string {
	return trees + "(assert (forall ((x0 " + sort + ")" + testtext.Numbered(n, "(x%[2]d "+sort+")", "") + ") (=> " + premise + " false))) (check-sat)"
}

// nested puts a text inside n numbered ones, each of which leaves a bracket open.
func nested(n int, format, inside string) string {
	return testtext.Numbered(n, format, "") + inside + strings.Repeat(")", n)
}

// Written out, or with each subformula over all its variables, each of these is quadratic or worse.
var shapes = map[string]func(n int) string{
	"a conjunction of disjunctions": func(n int) string { return forbidding(n, "Bool", testtext.Numbered(n, "(or x%[1]d x%[2]d)", "")) },
	"a wide disjunction":            func(n int) string { return forbidding(n, "Int", "(or "+testtext.Numbered(n, "(< x%[1]d 0)", "")+")") },
	"a choice of premises":          func(n int) string { return forbidding(n, "T", testtext.Numbered(n, "(or (t x%[1]d) (t x%[2]d))", "")) },
	"parity":                        func(n int) string { return forbidding(n, "Bool", "(xor "+testtext.Numbered(n, "x%[1]d ", "")+")") },
	"a chain of ite":                func(n int) string { return forbidding(n, "Int", "(n "+nested(n, "(ite (< x%[1]d 0) x%[2]d ", "0")+")") },
	"shared formulas": func(n int) string {
		return forbidding(n, "Bool", "(let ((a x0))"+nested(n, "(let ((a (not (or (and a x%[1]d) (and a x%[2]d)))))", "a")+")")
	},
	"shared sums": func(n int) string {
		return forbidding(n, "Int", nested(n, "(let ((x%[2]d (+ x%[1]d x%[1]d)) (x0 x%[1]d))", "(n x0)"))
	},
	"shared trees": func(n int) string {
		return forbidding(n, "T", nested(n, "(let ((x%[2]d (node x%[1]d x%[1]d)) (x0 x%[1]d))", "(t x0)"))
	},
	"squares": func(n int) string {
		return forbidding(n, "Int", "(let ((x0 3))"+nested(n, "(let ((x%[2]d (* x%[1]d x%[1]d)) (x0 x%[1]d))", "(n x0)")+")")
	},
	"equations": func(n int) string {
		return forbidding(n, "T", testtext.Numbered(n, "(= x%[1]d (node x%[2]d x%[2]d))", "")+"(t x0)")
	},
	"selectors": func(n int) string {
		return forbidding(n, "T", testtext.Numbered(n, "(=> (is-node x%[1]d) (= (l x%[1]d) x%[2]d))", ""))
	},
	"definitions": func(n int) string {
		return "(define-fun f0 () Bool (< 0 1))" + testtext.Numbered(n, "(define-fun f%[2]d () Bool (xor f%[1]d f%[1]d))", "") + "(assert f60)(check-sat)"
	},
}

func TestTheTranslationIsNearlyLinear(t *testing.T) {
	for name, shape := range shapes {
		const n = 1000
		symbols := 0
		for _, c := range kernelClauses(t, mustRead(t, shape(n))) {
			symbols += term.Size(term.New(":-", c.Head, term.List(c.Body...)))
		}
		if symbols > n*n/2 {
			t.Errorf("%s: %d symbols", name, symbols)
		}
	}
}

func TestLimits(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"size":      {strings.Repeat(" ", 64<<20), "64 MiB"},
		"digits":    {"(assert (n " + strings.Repeat("9", 20_001) + "))", "20000 digits"},
		"nesting":   {"(assert " + strings.Repeat("(not ", 200_000) + "true" + strings.Repeat(")", 200_001), "nest 200000 deep"},
		"operands":  {"(assert (n (+" + strings.Repeat(" 1", 200_010) + ")))", "once for each operand"},
		"instances": {"(declare-datatype N (par (A) ((e) (m (f (N (N A))))))) (declare-fun g ((N Int)) Bool)", "10000 characters"},
		"least values": {"(declare-datatype T0 ((c)))" +
			testtext.Numbered(60, "(declare-datatype T%[2]d ((c%[1]d (l%[1]d T%[1]d) (r%[1]d T%[1]d))))", ""), "grows past"},
	} {
		if _, err := read(trees + c.text + "(check-sat)"); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %.200v, want %q", name, err, c.want)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	run := func(name, text string) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if _, err := read(text); err != nil {
					b.Fatalf("%.200v", err)
				}
			}
		})
	}
	run("many clauses", trees+strings.Repeat("(assert (forall ((x Int) (y Int)) (=> (and (n x) (or (< x 0) (= y (+ x 1)))) (n y))))\n", 50_000)+"(check-sat)")
	for name, shape := range shapes {
		run(name, shape(50_000))
	}
}
