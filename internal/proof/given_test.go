package proof_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/transform"
)

// kernelSource has one statement, named c, and clauses as the kernel takes them.
func kernelSource(claim string, clauses ...string) transform.Source {
	src := transform.Source{Statements: []transform.Statement{{Name: "c", Obligations: []transform.Obligation{{Clause: clause(claim)}}}}}
	for _, text := range clauses {
		src.Clauses = append(src.Clauses, clause(text))
	}
	return src
}

func TestStepsOnGivenLiterals(t *testing.T) {
	const halves = "false :- integer(X), integer(Y), 2*X =:= 2*Y+1"
	for _, c := range []struct{ name, claim, steps, want string }{
		{"a clash", `false :- p(X), \+ p(X)`, "close", "proved"},
		{"a named clash", `false :- p(X), \+ p(Y), \+ p(X)`, "close 1 2", "not the negation"},
		{"evaluation", "1r2 =< 1", "evaluate 1r2 =< 1|close", "proved"},
		{"a false evaluation", "1 =< 0", "evaluate 1 =< 0|close", "plainly true"},
		{"a disequality", `\+ a = b`, "split a = b|unfold 1|close", "proved"},
		{"a cut", halves, "split A =< B|sum [3], 2*[4]|sum -1*[3], 2*[4]", "proved"},
		{"no cut", halves, "sum [3]", "do not cancel"},
		{"a square", "0 =< X*X :- '$rational'(X)", `split \+ 0 =< A*A|sum [2], square(A)*[]|close`, "proved"},
		{"a product", `false :- integer(X), 1 =< X, X*X =< 0`, "sum [2,2], 2*[2], [3]", "proved"},
		{"a polynomial", `false :- integer(X), X =:= 2, X*X =< 3`, "sum (A+2)*[2], [3]", "proved"},
		{"a summand without facts", halves, "sum 2*3", "does not end in a list"},
		{"a value", "next(X) :- integer(X)", "let A+1|fold next.1|close", "proved"},
		{"a floor", "half(X) :- integer(X)", "let floor(A/2)|fold half.1|close", "proved"},
		{"a floor by a variable", "false :- integer(X)", "let floor(1/A)", `\+A=<0 is not a fact`},
		{"a universal fact", `q(a) :- \+ bad, p(a)`, "propagate bad.1 giving q(a)|close", "proved"},
		{"an idle propagation", `q(b) :- \+ bad, p(a)`, "propagate bad.1 giving q(b)|close", "no instance"},
		{"a learned clause", `\+ 1 =< X :- integer(X), X =< 0`, `learn big: 1 =< A|sum [2], [4]|propagate big giving \+ 1 =< A|close`, "proved"},
		{"laws", "X = Y :- '$rational'(X), integer(Y), X =< Y, Y =< X", "fold '$antisymmetry' on 3 4|fold '$integer_is_rational'|fold '$equal_numbers'|close", "proved"},
		{"an unknown variable", halves, "split Z =< 0", "no variable Z"},
	} {
		root := transform.Seal(kernelSource(c.claim, "p(a)", "q(a)", `bad :- p(X), \+ q(X)`, "next(X) :- integer(Y), Y =:= X+1", `half(X) :- integer(Y), Y*2 =< X, \+ (Y+1)*2 =< X`))
		text := strings.ReplaceAll("pleat trace 3|claim l: "+c.claim+"|"+c.steps+"|qed|proved c by l", "|", "\n")
		if got := summary(replay(t, root, text, proof.Options{Show: new(strings.Builder)})); !strings.Contains(got, c.want) || c.want == "proved" && !strings.HasPrefix(got, "c proved") {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestRestating(t *testing.T) {
	const steps = `claim l: 0 =< X :- integer(X), 1 =< X|split \+ 0 =< A|sum [2], [3]|close|qed|` +
		`restate p.1 by l giving p(X) :- integer(X), 1 =< X|restate p.2 by '$integer_is_rational' giving p(Y) :- '$rational'(Y), integer(Y), 1 =< Y`
	root := transform.Seal(kernelSource("false", "p(X) :- integer(X), 0 =< X, 1 =< X"))
	var shown strings.Builder
	report := replay(t, root, strings.ReplaceAll("pleat trace 3|"+steps, "|", "\n"), proof.Options{Show: &shown})
	if want := "p/1.3  (1, 1)  p(A) :- '$rational'(A), integer(A), 1=<A"; report.Rejections != nil || !strings.Contains(shown.String(), want) {
		t.Errorf("%s\n%s", summary(report), &shown)
	}
}

// chain proves X0 =< Xn from the comparisons between neighbours, with a propagation for each.
func chain(n int) (*proof.Recorder, transform.Source) {
	var facts []string
	for i := range n {
		facts = append(facts, fmt.Sprintf("integer(X%d), X%d =< X%d", i+1, i, i+1))
	}
	src := kernelSource(fmt.Sprintf("X0 =< X%d :- integer(X0), %s", n, strings.Join(facts, ", ")))
	r := must(proof.NewRecorder(src))
	lemma, g := claim(r, src.Statements[0].Obligations[0].Clause)
	one := func(fact int) transform.Summand { return transform.Summand{Facts: []int{fact}, Times: term.Int(1)} }
	for i, last := 1, 2; i < n; i++ {
		next := term.New(transform.AtMost, term.Args(g.Head())[0], term.Args(g.Fact(2*i + 2))[1])
		side, rule, err := g.Learn(transform.Negate(next))
		check(err, side.Sum(one(last), one(2*i+2), one(side.Len()-1)))
		learned := g.Len() - 1
		side = must(g.Split(transform.Negate(next)))
		check(side.Close(must(side.Fold(rule, []int{side.Len() - 1}, nil)), learned))
		last = g.Find(next)
	}
	check(g.Close(), r.Finish())
	must(r.Proved("c", lemma))
	return r, src
}

func TestRecordedSplitsReplay(t *testing.T) {
	r, src := chain(100)
	var text strings.Builder
	r.WriteTo(&text)
	if got := summary(replay(t, transform.Seal(src), text.String(), proof.Options{})); got != "c proved 99/99" {
		t.Error(got)
	}
}

func BenchmarkReplayOfSplits(b *testing.B) {
	for _, n := range []int{300, 3000} {
		r, src := chain(n)
		var text strings.Builder
		r.WriteTo(&text)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				replay(b, transform.Seal(src), text.String(), proof.Options{})
			}
		})
	}
}

func TestVersion1MayDefineWhatIsNowGiven(t *testing.T) {
	const steps = "define integer(0)|and integer(s(X)) :- integer(X)|define X =< X|" +
		"claim a counting even: integer(X) :- even(X)|unfold* even|fold integer.1|close|fold a|fold integer/1.2 on integer giving integer(s(A))|fold integer.2 on integer|close|qed|" +
		"claim b: a =< a|fold =<.1 giving a =< a|close|qed|" + apart + "proved apart by h"
	if got := summary(replay(t, source(t, parity), lines(steps), proof.Options{})); got != "apart proved 3/1" {
		t.Error(got)
	}
	now := strings.Replace(lines(steps), "trace 1", "trace 2", 1)
	if got := summary(replay(t, source(t, parity), now, proof.Options{})); !strings.Contains(got, "integer/1 is not fresh") {
		t.Error(got)
	}
}

func TestALiteralMayStartWithAColon(t *testing.T) {
	src := kernelSource("'@<'('::', a)")
	r := must(proof.NewRecorder(src))
	lemma, g := claim(r, src.Statements[0].Obligations[0].Clause)
	must(g.Evaluate(g.Head()))
	check(g.Close(), r.Finish())
	roundTrip(t, transform.Seal(src), r, must(r.Proved("c", lemma)))
}
