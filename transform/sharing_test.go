package transform_test

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// grow adds n facts name(i) = name(i).
func (f fixture) grow(g *transform.Goal, name term.Atom, n int) {
	for i := range n {
		x := term.New(name, term.Int(i))
		f.ok(g.Fold(f.rule("_ = _", 1), nil, term.New("=", x, x)))
	}
}

func TestTheCasesOfAGoalShareNothingThatChanges(t *testing.T) {
	for _, before := range []int{0, 2, 30, 100, 170} {
		f := load(t, program("p :- a, b. p :- c. a. b. c."))
		_, g := f.claim("false :- p, a, b, c, a", 0, 1, 2, 3, 4)
		f.grow(g, "shared", before)
		cases, err := g.Unfold(0, true)
		f.ok(err)
		n := before + 5
		if want := []int{1, 2, 3, 4, n, n + 1}; !slices.Equal(cases[0].Counted(), want) || cases[0].Fact(n) != term.Atom("a") {
			t.Errorf("the first case counts %v and has %v", cases[0].Counted(), cases[0].Fact(n))
		}
		holds, fails := f.split(cases[1], term.Atom("a"))
		goals := []*transform.Goal{cases[0], holds, fails}
		for i, g := range goals {
			f.grow(g, term.Atom(fmt.Sprint("own", i)), 70)
		}
		for i, g := range goals {
			for at := g.Len() - 70; at < g.Len(); at++ {
				if got := functor(term.Args(g.Fact(at))[0]).Name; got != term.Atom(fmt.Sprint("own", i)) {
					t.Fatalf("after %d shared facts, goal %d has a fact about %s", before, i, got)
				}
			}
		}
	}
}

func TestALetAfterAnUnfoldingAvoidsTheHead(t *testing.T) {
	f := load(t, program("p(a)."))
	_, g, err := f.Claim(transform.Clause{Head: term.New(transform.Integer, term.Var(1)), Body: []term.Term{term.New("p", term.Var(0))}}, nil)
	f.ok(err)
	g = f.unfold(g, 0, false)
	for range 2 {
		f.ok(errorOf(g.Let(term.Int(0), nil)))
	}
	f.refused("neither the head", g.Close())
}

func TestSpendSeesNoStepHalfDone(t *testing.T) {
	var meanwhile func()
	k, err := transform.Seal(program("p(a) :- "+strings.Repeat("r, ", 2000)+"r. q(b).").Source).Start(nil, func(int) error {
		if step := meanwhile; step != nil {
			meanwhile = nil
			step()
		}
		return nil
	})
	f := fixture{k, t}
	f.ok(err)
	_, long := f.claim("false :- p(X)")
	_, other := f.claim("false :- q(X)")
	meanwhile = func() { f.unfold(other, 0, false) }
	f.grow(f.unfold(long, 0, false), "x", 1)
	if meanwhile != nil {
		t.Error("the work was never reported")
	}
}

func TestAFractionIsInLowestTerms(t *testing.T) {
	r := big.NewRat(1, 2)
	r.Num().SetInt64(2)
	if got := term.Rational(r); got != term.Int(1) {
		t.Error(got)
	}
}

func TestEvaluate(t *testing.T) {
	for text, want := range map[string]bool{
		"integer(1r2)": false, "'$rational'(1r2)": true, "integer(1.0)": false, "1 =:= 2": false, "2 =:= 1": false, "1r2*2 =:= 1": true,
		"a @< a": false, "1 =< 1": true, "-(1) =< 0": true, "1-2 =< 0-2": false, "a =< a": false, `\+ 1 =< 0`: true,
	} {
		if got, decided := transform.Evaluate(number(text)); got != want || !decided {
			t.Errorf("%s is %v, decided %v", text, got, decided)
		}
	}
}

func TestSumsThatShowNothing(t *testing.T) {
	f := load(t, program("p."))
	f.refused("do not cancel", f.sum("false :- integer(X), X =< -1", times("1", 1)))
	f.refused("no contradiction", f.sum("false :- 1r2 =< 1r2", times("1", 0)))
	f.refused("no contradiction", f.sum(`false :- \+ 1 =< 0`, times("1", 0)))
	x, y := term.Var(0), term.Var(256)
	_, g, err := f.Claim(transform.Clause{Head: transform.False, Body: []term.Term{
		term.New(transform.Integer, x), term.New(transform.Integer, y), transform.Negate(term.New(transform.AtMost, x, y)),
	}}, nil)
	f.ok(err)
	f.refused("do not cancel", g.Sum([]transform.Summand{times("1", 2)}, []int{0, 1}))
	_, g = f.claim(`false :- \+ 2 =< 0`)
	f.refused("known to be numbers", errorOf(g.Floor(term.Atom("a"), 0, nil)))
	var long term.Term = term.Atom("a")
	for range 20 {
		long = term.New("+", long, long)
	}
	f.refused("beyond their limit", errorOf(g.Let(long, nil)))
}

func TestWhatRestatingRequires(t *testing.T) {
	f := load(t, program("p :- q. p :- r. q [2]. s :- 1 =< 0."))
	truth, literal := f.groundLemma("0 =< 1"), number("0 =< 1")
	stale := f.rule("p", 1)
	f.ok(errorOf(f.Unfold(stale, 0)))
	f.ok(errorOf(f.DropSubsumed(f.rule("p", 2), f.rule("p", 3), nil)))
	f.refused("not a clause of the current", errorOf(f.Restate(stale, 0, literal, truth)))
	f.refused("as its head", errorOf(f.Restate(f.rule("s", 1), 0, nil, truth)))
	unproved, _ := f.claim("1 =< 0")
	f.refused("while a block is open", errorOf(f.Restate(f.rule("p", 3), 0, literal, truth)))
	f.Abandon()
	f.refused("as its head", errorOf(f.Restate(f.rule("s", 1), 0, nil, transform.Instance{Lemma: unproved})))
	f.ok(errorOf(f.Restate(f.rule("p", 3), 0, literal, truth)))
	f.has("p", "p :- 0=<1 (1,3)")
}

func TestANegationWeighsNothing(t *testing.T) {
	f := load(t, program(`p. q :- \+ r.`))
	h, g := f.claim(`false :- p, \+ r`, 0, 1)
	other, _ := f.claim("false :- p", 0)
	f.refused("0 < 0 + 0 is false", g.Fold(other, []int{0}, nil))
	f.refused("0 < 0 + 0 is false", g.Fold(h, []int{0, 1}, nil))
}

func TestWhatTheSourceMentions(t *testing.T) {
	src := program("p.")
	src.Refused = map[term.Functor]error{{Name: "impure"}: errors.New("it has a cut")}
	src.Statements = []transform.Statement{{Name: "s", Refutable: statement("", "false :- u").Obligations}}
	f := load(t, src)
	f.refused("it has a cut", f.define(`q :- \+ impure`))
	f.refused("not fresh", f.define("u"))
	// The edge from r to s crosses to a component that is finished.
	f.ok(errorOf(program(`p :- s, \+ r. r :- s. s.`).start()))
}
