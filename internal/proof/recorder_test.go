package proof_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/transform"
)

// must is for steps that the test knows to be valid.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(errs ...error) {
	if err := errors.Join(errs...); err != nil {
		panic(err)
	}
}

func clause(text string) transform.Clause {
	t := must(syntax.Parse(syntax.Pos{}, text, nil)).Term
	if neck, ok := term.As(t, ":-", 2); ok {
		return transform.Clause{Head: neck.Arg(0), Body: term.Flatten(",", neck.Arg(1))}
	}
	return transform.Clause{Head: t}
}

func claim(r *proof.Recorder, c transform.Clause, counted ...int) (*transform.Rule, *proof.Goal) {
	rule, g, err := r.Claim(c, counted...)
	check(err)
	return rule, g
}

func clauses(r *proof.Recorder, name term.Atom, arity int) []*transform.Rule {
	return r.Kernel().Clauses(term.Functor{Name: name, Arity: arity})
}

// roundTrip requires the recorder's trace to replay with the same result, and returns it.
func roundTrip(t testing.TB, src transform.Root, r *proof.Recorder, result proof.Result) string {
	t.Helper()
	var text strings.Builder
	must(r.WriteTo(&text))
	if got := summary(replay(t, src, text.String(), proof.Options{})); got != describe(result) {
		t.Errorf("replay gives %s, not %s, for\n%s", got, describe(result), &text)
	}
	return text.String()
}

func TestRecorderWritesOnlyWhatIsNeeded(t *testing.T) {
	src := source(t, parity)
	r := must(proof.NewRecorderWithin(t.Context(), src, nil))

	check(r.Define(clause("unused(X) :- even(X)")))
	_, g := claim(r, clause("false :- odd(0)"))
	must(g.Unfold(0, false))
	check(r.Finish())

	main, g := claim(r, clause("false :- even(X), odd(X)"))
	check(r.Define(clause("both(X) :- even(X), inner(X)"), clause("inner(X) :- odd(X)")))
	r.Abandon()
	if _, err := r.Proved("apart", main); err == nil || g.Close() == nil {
		t.Fatal("an abandoned block was used")
	}

	h, g := claim(r, clause("false :- even(X), inner(X)"), 0)
	cases := must(must(g.Unfold(1, false))[0].Unfold(0, true))
	step := must(cases[1].Unfold(2, false))[0]
	inner := must(step.Fold(clauses(r, "inner", 1)[0], []int{4}, nil))
	must(step.Fold(h, []int{3, inner}, nil))
	must(cases[0].Unfold(2, false))
	main, g = claim(r, clause("false :- even(X), odd(X)"), 0, 1)
	inner = must(g.Fold(clauses(r, "inner", 1)[0], []int{1}, nil))
	must(g.Fold(h, []int{0, inner}, nil))
	check(step.Close(), g.Close(), r.Finish())

	const want = `pleat trace 3

define both(A) :- even(A), inner(A)
   and inner(A) :- odd(A)

claim l1 counting 1: false :- even(A), inner(A)
claim l2 counting 1 2: false :- even(A), odd(A)
 l1: unfold 2
  unfold* 1
  even/1.1: unfold 3
  even/1.2: unfold 3
   fold inner/1.1 on 5
   fold l1 on 4 6
   close
 l2: fold inner/1.1 on 2
  fold l1 on 1 3
  close
qed

proved apart by l2
`
	if got := roundTrip(t, src, r, must(r.Proved("apart", main))); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestWitnessesSurviveRenaming(t *testing.T) {
	src := source(t, "pair(f(X, Y), Y, X). any(_). ok(A) :- pair(A, Y, X), any(g(X, Y, _)). :- theorem(t, (pair(P, _, _) => ok(P))).")
	r := must(proof.NewRecorderWithin(t.Context(), src, nil))
	h, g := claim(r, transform.Clause{Head: term.New("ok", term.Var(7)), Body: []term.Term{term.New("pair", term.Var(7), term.Var(2), term.Var(4))}})
	g = must(g.Unfold(0, false))[0]
	witness := g.Carry(term.New("any", term.New("g", term.Var(4), term.Var(2), term.Var(40))))
	must(g.Fold(clauses(r, "any", 1)[0], nil, witness))
	must(g.Fold(clauses(r, "ok", 1)[0], []int{0, 1}, nil))
	check(g.Close(), r.Finish())
	if text := roundTrip(t, src, r, must(r.Proved("t", h))); !strings.Contains(text, "fold any/1.1 giving any(g(A,B,C))\n") {
		t.Error(text)
	}
}

func TestStepsOnTheProgramAreRecorded(t *testing.T) {
	altered := source(t, parity+"strange(X) :- even(X), odd(X). strange(X) :- odd(X), even(X), odd(X).").Source()
	altered.Statements[0].Obligations[0].Clause = clause("false :- strange(X)")
	src := transform.Seal(altered)
	weights := map[transform.ClauseID]int64{{Predicate: term.Functor{Name: "odd", Arity: 1}, Number: 2}: 5}
	r := must(proof.NewRecorderWithin(t.Context(), src, weights))
	given := clauses(r, "strange", 1)
	check(r.Drop(given[1], given[0], []int{1, 0}))
	cases := must(r.UnfoldClause(clauses(r, "strange", 1)[0], 0))
	must(r.UnfoldClause(cases[0], 0))
	step := must(r.UnfoldClause(cases[1], 1))
	folded := must(r.FoldClauses(clause("strange(s(s(X))) :- strange(X)"), step, given[:1]))
	if lo, hi := folded.Bounds(); lo != 6 || hi != 6 {
		t.Errorf("bounds (%d, %d)", lo, hi)
	}
	h, g := claim(r, clause("false :- strange(X)"), 0)
	g = must(g.Unfold(0, true))[0]
	must(g.Fold(h, []int{1}, nil))
	check(g.Close(), r.Finish())
	roundTrip(t, src, r, must(r.Proved("apart", h)))
}

func TestAnyNameStaysAName(t *testing.T) {
	for _, name := range []string{
		"", "on", "by", "giving", "and", "qed", "l1", "1", "X", "a b", "a.1", "it's", "'", `\`, `a\`, "a\nb", "\x01", "\x01'", "%", "/", ":", ":-",
		"-", "*", "\\+", "dynamic", "[]", "{}", ",", "|", "#", "é", "</script>", `"];`, "\u00a0", "\u2028",
	} {
		atom := term.Atom(name)
		p := term.New(atom, term.Var(0), atom, term.String(name))
		src := transform.Source{
			Clauses:     []transform.Clause{{Head: p, Body: []term.Term{atom}}},
			Assumptions: []transform.Statement{{Name: name, Obligations: []transform.Obligation{{Clause: transform.Clause{Head: atom}}}}},
			Statements:  []transform.Statement{{Name: name, Obligations: []transform.Obligation{{Clause: transform.Clause{Head: p}}}}},
		}
		r := must(proof.NewRecorder(src))
		fact, g := claim(r, transform.Clause{Head: atom})
		must(g.Fold(r.Kernel().Assumptions()[0], nil, nil))
		check(g.Close())
		h, g := claim(r, transform.Clause{Head: p, Body: []term.Term{atom, atom}})
		must(g.Fold(clauses(r, atom, 3)[0], []int{0}, term.New(atom, atom, atom, term.String(name))))
		must(g.Fold(clauses(r, atom, 3)[0], []int{0}, nil))
		check(g.Close(), r.Finish())
		last, g := claim(r, transform.Clause{Head: p})
		must(g.Fold(fact, nil, nil))
		must(g.Fold(h, []int{0, 0}, nil))
		check(g.Close(), r.Finish())
		roundTrip(t, transform.Seal(src), r, must(r.Proved(name, last)))
	}
}

func TestFresh(t *testing.T) {
	r := must(proof.NewRecorder(source(t, parity+"odd_2(_) :- !.").Source()))
	if got := fmt.Sprint(r.Fresh("odd", 1), r.Fresh("odd", 1), r.Fresh("odd", 2)); got != "{odd_3 1} {odd_4 1} {odd 2}" {
		t.Error(got)
	}
}

// BenchmarkReplay checks an invariant of the shape that searches find: many
// claims in one block, each unfolded by a dozen clauses with wide heads.
func BenchmarkReplay(b *testing.B) {
	const claims, moves = 200, 12
	var program strings.Builder
	for m := range moves {
		fmt.Fprintf(&program, "move([c(m%d,A,B,C)|L], [c(m%d,B,C,A)|M], g(D,E)) :- move(L, M, g(E,D)).\n", m, m+1)
	}
	for c := range claims {
		fmt.Fprintf(&program, "bad%d([_|L]) :- bad%d(L).\n", c, (c+1)%claims)
	}
	src := source(b, program.String()+":- theorem(t, (move(L, M, G), bad0(M) => false)).")
	r := must(proof.NewRecorderWithin(b.Context(), src, nil))
	var hypotheses []*transform.Rule
	var goals []*proof.Goal
	for c := range claims {
		h, g := claim(r, clause(fmt.Sprintf("false :- move(L, M, G), bad%d(M)", c)), 0)
		hypotheses, goals = append(hypotheses, h), append(goals, g)
	}
	for c, g := range goals {
		for _, g := range must(g.Unfold(0, true)) {
			g = must(g.Unfold(1, false))[0]
			must(g.Fold(hypotheses[(c+1)%claims], []int{2, 3}, nil))
			check(g.Close())
		}
	}
	check(r.Finish())
	text := roundTrip(b, src, r, must(r.Proved("t", hypotheses[0])))
	b.ReportAllocs()
	for b.Loop() {
		replay(b, src, text, proof.Options{})
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*strings.Count(text, "\n")), "ns/line")
}
