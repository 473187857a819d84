package tupling

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/internal/fixture"
	"github.com/pleat/pleat/internal/search/internal/flow"
	"github.com/pleat/pleat/internal/search/invariant/internal/automaton"
	"github.com/pleat/pleat/transform"
)

var items = []string{"a", "b"}

// randomLists returns a state for a regular set of lists.
func randomLists(r *rand.Rand, table *automaton.Table) *automaton.State {
	states := []*automaton.State{{Hint: "s"}, {Hint: "s"}, {Hint: "s"}}
	for _, s := range states {
		if r.IntN(2) == 0 {
			s.Rules = append(s.Rules, automaton.Rule{Head: term.Nil})
		}
		for range 1 + r.IntN(3) {
			item := &automaton.State{Hint: "item", Rules: []automaton.Rule{{Head: term.Atom(items[r.IntN(2)])}}}
			s.Rules = append(s.Rules, automaton.Rule{Head: fixture.Term("[_|_]"), Args: []*automaton.State{item, states[r.IntN(3)]}})
		}
	}
	return fixture.Must(table.Intern(fixture.Meter(), states[0]))
}

// An implication is step(X, Y), given(X) => wanted(Y).
type implication struct {
	src           transform.Source
	given, wanted []Literal
}

var steps = []string{
	"step(X, Y) :- select(a, X, b, Y).",
	"step(X, Y) :- select(_, X, Y).",
	"step(X, Y) :- append(F, [a, b|R], X), append(F, [b, a|R], Y).",
	"step(X, Y) :- maplist(flip, X, Y). flip(a, b). flip(b, a).",
	"step([P|X], Y) :- append(X, [P], Y).",
}

func randomImplication(r *rand.Rand) implication {
	var table automaton.Table
	im := implication{src: fixture.Theory(steps[r.IntN(len(steps))]).Root().Source()}
	im.given = []Literal{{State: randomLists(r, &table), Var: 0}}
	for range r.IntN(4) {
		im.wanted = append(im.wanted, Literal{State: randomLists(r, &table), Var: 1})
	}
	return im
}

// prover returns a way to prove im with one prover, again and again.
func (im implication) prover() func(*budget.Meter) (*Goal, []term.Term, error) {
	prog := fixture.Must(flow.New(fixture.Meter(), im.src.Clauses))
	p := New(prog, nil)
	return func(m *budget.Meter) (*Goal, []term.Term, error) {
		return p.Prove(m, prog.Atom(fixture.Term("step(X, Y)")), im.given, im.wanted)
	}
}

func (im implication) refutedBy(conclusion []Literal, values ...term.Term) bool {
	holds := func(l Literal) bool { return l.State.Accepts(fixture.Meter(), values[l.Var]) }
	return holds(im.given[0]) && !slices.ContainsFunc(conclusion, holds) && fixture.Holds(im.src.Clauses, term.New("step", values...))
}

// check requires a witness to be a counterexample, and a proof to pass the kernel and have none.
func (im implication) check(t *testing.T, g *Goal, witness []term.Term) {
	t.Helper()
	if g == nil {
		if !im.refutedBy(im.wanted, witness...) {
			t.Fatalf("%s is no counterexample", syntax.Format(term.List(witness...)))
		}
		return
	}
	lists := fixture.Lists(3, items...)
	for _, x := range lists {
		if slices.ContainsFunc(lists, func(y term.Term) bool { return im.refutedBy(g.Conclusion(), x, y) }) {
			t.Fatalf("proved, but false of %s", syntax.Format(x))
		}
	}
	e := NewEmitter(fixture.Must(proof.NewRecorder(im.src)))
	e.SetMeter(fixture.Meter())
	if err := e.Emit([]*Goal{g}); err != nil {
		t.Fatal(err)
	}
}

func TestProveAgainstBruteForce(t *testing.T) {
	r, proved := rand.New(rand.NewPCG(1, 2)), 0
	const trials = 300
	for range trials {
		im := randomImplication(r)
		g, witness, err := im.prover()(fixture.Meter())
		if err != nil {
			t.Fatal(err)
		}
		im.check(t, g, witness)
		if g != nil {
			proved++
		}
	}
	if proved < trials/10 || proved > trials*9/10 {
		t.Errorf("the implications are lopsided: %d of %d are true", proved, trials)
	}
}

// What a prover keeps from a call that ran out of steps must not mislead the next.
func TestCallThatIsCutShortLeavesNothingFalse(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		im := randomImplication(r)
		prove := im.prover()
		for steps := 0; ; steps += 1 + r.IntN(1+steps/20) {
			g, witness, err := prove(fixture.Meter().Sub(steps))
			if err == nil {
				im.check(t, g, witness)
				break
			}
			if !errors.Is(err, budget.ErrSteps) || g != nil || witness != nil {
				t.Fatalf("got %v, %v, %v", g, witness, err)
			}
		}
	}
}

func TestTermThatDoublesIsGivenUp(t *testing.T) {
	text := "d(X, f(X, X)). step(X0, X60) :- true"
	for i := range 60 {
		text += fmt.Sprintf(", d(X%d, X%d)", i, i+1)
	}
	if _, _, err := (implication{src: fixture.Theory(text + ".").Root().Source()}).prover()(fixture.Meter()); !errors.Is(err, ErrDiverges) {
		t.Errorf("got %v", err)
	}
}
