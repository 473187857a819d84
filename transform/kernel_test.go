package transform_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

func TestOnlyFinishedClaimsAreLemmas(t *testing.T) {
	src := program("p. q :- p.")
	src.Statements = []transform.Statement{statement("no_p", "false :- p")}
	f := load(t, src)
	wrong, old := f.claim("false :- p")
	instances := []transform.Instance{{Lemma: wrong, On: []int{0}}}
	f.refused("no lemma", errorOf(f.Prove("no_p", instances)))
	f.refused("block is open", errorOf(f.Unfold(f.rule("q", 1), 0)))
	f.Abandon()
	f.refused("no lemma", errorOf(f.Prove("no_p", instances)))
	f.refused("not a lemma", f.DropImpossible(f.rule("q", 1), wrong, []int{0}))
	f.refused("no block is open", f.Finish())

	_, g := f.claim("false :- p")
	f.refused("not of this program", g.Fold(wrong, []int{0}, nil))
	f.refused("not open", old.Close())
	f.refused("not open", new(transform.Goal).Close())
	f.refused("not of this program", g.Fold(new(transform.Rule), nil, transform.False))

	src.Assumptions = src.Statements
	foreign := load(t, src).Assumptions()[0]
	f.refused("not of this program", g.Fold(foreign, []int{0}, nil))
	f.refused("no lemma", errorOf(f.Prove("no_p", []transform.Instance{{Lemma: foreign, On: []int{0}}})))
}

func TestGoalIsUsedOnce(t *testing.T) {
	f := load(t, program("p."))
	_, g := f.claim("p :- p")
	next := f.unfold(g, 0, false)
	f.refused("not open", g.Close())
	f.refused("1 left", f.Finish())
	f.ok(next.Close())
	f.refused("not open", next.Close())
	f.ok(f.Finish())
}

func TestFoldNeverBindsTheGoal(t *testing.T) {
	f := load(t, program("p(a). q(X) :- p(X). r :- p(a). any(_)."))
	_, g := f.claim("q(Y) :- p(X)")
	f.refused("does not match", g.Fold(f.rule("r", 1), []int{0}, nil))
	f.refused("not the head of that instance", g.Fold(f.rule("q(_)", 1), []int{0}, g.Head()))
	f.refused("does not determine", g.Fold(f.rule("any(_)", 1), nil, nil))
	f.refused("no atom 2", g.Fold(f.rule("q(_)", 1), []int{1}, nil))
	f.ok(g.Fold(f.rule("q(_)", 1), []int{0}, nil))
	f.refused("neither the head", g.Close())
}

func TestStatementsAndAssumptionsMention(t *testing.T) {
	src := program("p.")
	src.Statements = []transform.Statement{statement("s", "u :- p")}
	src.Assumptions = []transform.Statement{statement("a", "false :- v")}
	src.Refused = map[term.Functor]error{{Name: "cut"}: errors.New("it has a cut")}
	f := load(t, src)
	f.refused("not fresh", f.define("u"))
	f.refused("not fresh", f.define("v"))
	f.refused("it has a cut", f.define("cut"))
	_, _, err := f.Claim(clause("false :- cut"), nil)
	f.refused("it has a cut", err)
	src.Clauses = append(src.Clauses, clause("q :- cut"))
	f.refused("it has a cut", errorOf(src.start()))
	f.refused("cannot be given clauses", errorOf(program("false.").start()))
	f.refused("cannot be given clauses", errorOf(program("a = b.").start()))
}

func TestMeasuresDoNotOverflow(t *testing.T) {
	f := load(t, program("p :- q. q [9223372036854775807]. r :- q, q."))
	f.refused("overflows", errorOf(f.Unfold(f.rule("p", 1), 0)))
	f.refused("overflows", f.fold("r :- p, q", 0, pair(f.rule("r", 1), f.rule("p", 1), 0, 1)))
	f.refused("negative", f.Define([]transform.Clause{clause("s")}, []int64{-1}))
	_, g := f.claim("false :- p", 0)
	f.refused("overflows", errorOf(f.unfold(g, 0, true).Unfold(1, true)))
	f.has("p", "p :- q (1,1)")
}

func TestAtomsCannotDoubleForEver(t *testing.T) {
	f := load(t, program("p(f(X,X)) :- p(X)."))
	_, g := f.claim("false :- p(a)")
	var err error
	for i := 0; err == nil && i < 30; i++ {
		err = g.Fold(f.rule("p(_)", 1), []int{i}, nil)
	}
	f.refused("limit", err)

	var wholes, halves []term.Term
	for v := range term.Var(60) {
		wholes, halves = append(wholes, v+1), append(halves, term.New("f", v, v))
	}
	equation := term.New("=", term.List(wholes...), term.List(halves...))
	_, g, err = f.Claim(transform.Clause{Head: transform.False, Body: []term.Term{equation}}, nil)
	f.ok(err)
	f.refused("limit", errorOf(g.Unfold(0, false)))
}

func TestClausesCannotDoubleForEver(t *testing.T) {
	unfoldLast := func(f fixture, atom string) error {
		clauses := f.Clauses(functor(parse(atom).Term))
		return errorOf(f.Unfold(clauses[len(clauses)-1], 0))
	}
	f := load(t, program("p(X) :- p(Y)."))
	for range 40 {
		f.ok(unfoldLast(f, "p(_)"))
		if span := f.Clauses(functor(parse("p(_)").Term))[0].Span(); span != 2 {
			t.Fatalf("two variables have the span %d", span)
		}
	}

	large := "q([" + strings.Repeat("a,", 1000) + "a])"
	for _, text := range []string{"p :- p, " + large, "p :- " + large + ". p :- p"} {
		f := load(t, program(text))
		var err error
		for i := 0; err == nil && i < 16; i++ {
			err = unfoldLast(f, "p")
		}
		f.refused("limit", err)
	}
}

func TestCounterexamplesAreBounded(t *testing.T) {
	var wholes, halves []string
	for i := range 60 {
		wholes, halves = append(wholes, fmt.Sprint("X", i+1)), append(halves, fmt.Sprintf("f(X%d,X%d)", i, i))
	}
	src := program("eq(X,X).")
	src.Statements = []transform.Statement{statement("s", "false :- eq(["+strings.Join(wholes, ",")+"], ["+strings.Join(halves, ",")+"])")}
	f := load(t, src)
	lemma, g := f.claim("eq(X,X)")
	f.ok(errors.Join(g.Fold(f.rule("eq(_,_)", 1), nil, g.Head()), g.Close(), f.Finish()))
	f.refused("limit", errorOf(f.Refute("s", []*transform.Rule{lemma})))
}

func TestConclusions(t *testing.T) {
	src := program("p(a). p(b). q(b).")
	src.Statements = []transform.Statement{statement("both", "p(X) :- q(X)", "q(X) :- p(X)")}
	f := load(t, src)
	fact := func(text string, d *transform.Rule) *transform.Rule {
		lemma, g := f.claim(text)
		f.ok(errors.Join(g.Fold(d, nil, nil), g.Close(), f.Finish()))
		return lemma
	}
	pa, pb := fact("p(a)", f.rule("p(_)", 1)), fact("p(b)", f.rule("p(_)", 2))
	notQa, g := f.claim("false :- q(a)")
	f.ok(errorOf(g.Unfold(0, false)))
	f.refused("no lemma", errorOf(f.Refute("both", []*transform.Rule{pa, notQa})))
	half, g := f.claim("p(X) :- q(X)")
	g = f.unfold(g, 0, false)
	f.ok(errors.Join(g.Fold(pb, nil, nil), g.Close(), f.Finish()))

	one := transform.Instance{Lemma: half, On: []int{0}}
	f.refused("2 obligations", errorOf(f.Prove("both", []transform.Instance{one})))
	f.refused("no instance", errorOf(f.Prove("both", []transform.Instance{one, one})))
	f.refused("does not match", errorOf(f.Prove("both", []transform.Instance{{Lemma: notQa, On: []int{0}}, one})))
	f.refused("no claim named", errorOf(f.Prove("other", nil)))
	for _, lemmas := range [][]*transform.Rule{nil, {pa}, {pb, notQa}, {notQa, pa}, {half, notQa}, {pa, half}} {
		f.refused("no instance", errorOf(f.Refute("both", lemmas)))
	}
	theorem, err := f.Refute("both", []*transform.Rule{pa, notQa})
	f.ok(err)
	if b := theorem.Bindings(); theorem.Holds() || len(b) != 1 || fmt.Sprint(b[0].Name, "=", syntax.Format(b[0].Value)) != "X=a" {
		t.Errorf("holds %v, bindings %v", theorem.Holds(), b)
	}
}
