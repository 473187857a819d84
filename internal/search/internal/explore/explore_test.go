package explore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/search/internal/fixture"
	"github.com/pleat/pleat/internal/search/internal/flow"
)

func systemOf(ctx context.Context, t *testing.T, text string) *System {
	problem := fixture.Must(fixture.Theory(":- property(p, ag(not(bad))).\n" + text).Problem("p"))
	s := New(ctx, problem, fixture.Must(flow.New(fixture.Meter(), Clauses(problem))))
	t.Cleanup(func() { s.Close() })
	return s
}

// searched returns a search that has done some work.
func searched(t *testing.T, text string) *Search {
	search := systemOf(t.Context(), t, text).Search()
	if err := search.Continue(100_000); err != nil {
		t.Fatal(err)
	}
	return search
}

const lights = `
	colour(red). colour(green).
	init(Ls) :- maplist(colour, Ls).
	trans(Ls, Ms) :- select(red, Ls, green, Ms).
	trans(Ls, Ms) :- append(F, [green, green, green|R], Ls), append(F, [green, blue, green|R], Ms).
`

func TestPackedStatesComeBackAndStayApart(t *testing.T) {
	var s set
	states := append(fixture.Terms(2), fixture.Term(`h(-1, 0, 300, 1r2, 1.0, "a", a, 99999999999999999999, 4611686018427387904, X, [f(X)])`))
	for _, state := range states {
		packed, fresh := s.add(Move{State: state})
		if !fresh || !term.Equal(s.unpack(packed), state) || s.isNew(Move{State: state}) {
			t.Errorf("%s is not kept as it is", syntax.Format(state))
		}
	}
}

func TestInitialStatesBySize(t *testing.T) {
	s := systemOf(t.Context(), t, lights+"bad(x).")
	for size := range 6 {
		if g := fixture.Must(s.Initial(size, 20)); len(g.States) != min(1<<size, 20) || g.partial != (size == 5) || g.unsure || g.last {
			t.Errorf("size %d: %+v", size, g)
		}
	}
}

// The engine takes over from resolution after some goals, and must give the same moves.
func TestMovesAgainstProlog(t *testing.T) {
	s := systemOf(t.Context(), t, lights+"bad(x).")
	clauses := fixture.Theory(lights).Root().Source().Clauses
	states := fixture.Lists(4, "red", "green", "blue")
	for _, from := range states {
		moves := fixture.Must(s.Moves(from))
		for _, to := range states {
			found := slices.ContainsFunc(moves, func(m Move) bool { return term.Equal(m.State, to) })
			if term.Size(from) == term.Size(to) && found != fixture.Holds(clauses, term.New("trans", from, to)) {
				t.Fatalf("%t for %s to %s", found, syntax.Format(from), syntax.Format(to))
			}
		}
	}
	if !s.answerer.HandedOver() {
		t.Error("the engine never took over")
	}
}

func TestRunIsShortestAtTheSmallestSize(t *testing.T) {
	search := searched(t, lights+"bad(Ls) :- member(blue, Ls).")
	var states []term.Term
	for _, m := range fixture.Must(search.Run()) {
		states = append(states, m.State)
	}
	if got := syntax.Format(term.List(states...)); got != "[[green,green,green],[green,blue,green]]" || !slices.Equal(search.Safe(), []int{0, 1, 2}) {
		t.Errorf("the run is %s, and %v are safe", got, search.Safe())
	}
}

func TestSizeIsSafeOnlyIfNothingWasLeftOut(t *testing.T) {
	var chain, numbers, doubling strings.Builder
	for i := range 100 {
		fmt.Fprintf(&chain, "p%d(X) :- p%d(X).\n", i, i+1)
		fmt.Fprintf(&numbers, "n(%d).\n", i)
		fmt.Fprintf(&doubling, "d(X%d, X%d), ", i, i+1)
	}
	for what, text := range map[string]string{
		"an initial state with a long derivation": chain.String() + "p100(b). init(a). init(X) :- p0(X). trans(X, X). bad(b).",
		"an init/1 that does not end":             "init(a). init(X) :- spin(X). spin(X) :- spin(X). trans(X, X). bad(b).",
		"a trans/2 that does not end":             "init(a). trans(X, Y) :- trans(X, Y). bad(b).",
		"very many transitions":                   numbers.String() + "init(a). trans(a, X-Y) :- n(X), n(Y). bad(99-99).",
		"a huge state":                            "d(X, f(X, X)). init(a). trans(X0, X100) :- " + doubling.String() + "true. bad(f(_, _)).",
		"a state that is not ground":              "init(a). trans(a, f(_)). bad(f(b)).",
	} {
		if search := searched(t, text); len(search.Safe()) > 0 {
			t.Errorf("%s: sizes %v are called safe", what, search.Safe())
		}
	}
}

func TestDecideOutlastsTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := systemOf(ctx, t, lights+"bad(X) :- bad(X).")
	cancel()
	if _, err := s.Moves(term.Nil); !errors.Is(err, context.Canceled) || s.Doubt != "" {
		t.Errorf("got %v, with the doubt %q", err, s.Doubt)
	}
	for goal, want := range map[string]eval.Truth{"trans([red], [green])": eval.True, "trans([red], [blue])": eval.False, "bad(a)": eval.Undecided} {
		if got := s.Decide(fixture.Term(goal)); got != want {
			t.Errorf("%s: got %d, want %d", goal, got, want)
		}
	}
}
