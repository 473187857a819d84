package optimize_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine"
)

// fuel is a context that ends once it has been looked at some number of times. The
// engine looks after a fixed number of calls, so that is a bound on its steps.
type fuel struct {
	context.Context
	looks int
}

func (f *fuel) Err() error {
	f.looks--
	if f.looks < 0 {
		return context.Canceled
	}
	return nil
}

// runsOut runs a goal to its last answer, and reports whether its fuel runs out first.
// The error is any other, such as that for a cyclic term.
func runsOut(tb testing.TB, e *engine.Engine, goal string, looks int) (bool, error) {
	rows, err := e.Query(&fuel{tb.Context(), looks}, goal+", fail")
	if err == nil {
		rows.Next()
		err = cmp.Or(rows.Err(), rows.Close())
	}
	if errors.Is(err, context.Canceled) {
		return true, nil
	}
	return false, err
}

// succeeds runs a goal that ends. It asks for no value, since one may be cyclic.
func succeeds(tb testing.TB, e *engine.Engine, goal string) bool {
	return len(answers(tb, e, `forall(true, `+goal+`)`)) > 0
}

// The looks that a query gets in the source, and then in the result.
const sourceFuel, resultFuel = 2, 300

func TestEachWayToLoseTheEnd(t *testing.T) {
	const lists = `
		flip([], []). flip([0|Xs], [1|Ys]) :- flip(Xs, Ys). flip([1|Xs], [0|Ys]) :- flip(Xs, Ys).
		len([], 0). len([_|Xs], s(N)) :- len(Xs, N).
		nat(0). nat(s(N)) :- nat(N).
		nats([]). nats([X|Xs]) :- nat(X), nats(Xs).
		copy([], []). copy([X|Xs], [X|Ys]) :- copy(Xs, Ys).
	`
	for _, c := range []struct{ what, text, goal string }{
		{"a call goes ahead of its guard", "top(Xs, Ks) :- flip(Xs, Ys), member(key, Ks), len(Ys, _).", "top([2], _)"},
		{"a consumer passes its guard", "top(Xs, K) :- spread(Xs, Ys), member(key, K), nats(Ys). spread([], []). spread([_|Xs], [_|Ys]) :- spread(Xs, Ys).", "top([a], [])"},
		{"a consumer's test goes ahead of the producer", "top(Xs, _) :- copy(Xs, Ys), nats(Ys).", "top([_|x], _)"},
		{"only the consumer is unfolded", "top(Xs, N) :- copy(Xs, Ys), skip([a|Ys], N). skip([X|Ys], s(N)) :- mark(X), skip([a|Ys], N). skip(_, 0) :- mark(_). mark(a). mark(b).", "top(x, _)"},
		{"an equation reaches into a tabled call", ":- table top/2. top(X, _) :- top(Y, _), Y = f(X). top(a, a).", "top(b, _)"},
		{"a new predicate reaches into a tabled call", ":- table top/2. top(X, _) :- top(Y, _), wraps(X, Y, [a]). top(a, a). wraps(X, f(X), []). wraps(X, Y, [_|L]) :- wraps(X, Y, L).", "top(b, _)"},
	} {
		text := lists + c.text
		if out, err := runsOut(t, load(t, text), c.goal, sourceFuel); out || err != nil {
			t.Errorf("%s: %s does not end in the source (%v)", c.what, c.goal, err)
		}
		result := optimized(t, text, "top", 2).Text
		if out, err := runsOut(t, load(t, result), c.goal, resultFuel); out || err != nil {
			t.Errorf("%s: %s does not end (%v) in\n%s", c.what, c.goal, err, result)
		}
	}
}

func TestCallThatIsSureToEndStillMoves(t *testing.T) {
	got := optimized(t, `
		flip([], []). flip([0|Xs], [1|Ys]) :- flip(Xs, Ys). flip([1|Xs], [0|Ys]) :- flip(Xs, Ys).
		len([], 0). len([_|Xs], s(N)) :- len(Xs, N).
		top(Xs, Ks, N) :- flip(Xs, Ys), member(key, Ks), len(Ys, N).`, "top", 3).Text
	if want := "top(Xs, Ys, N) :- flip_len(Xs, N), member(key, Ys).\n"; !strings.HasPrefix(got, want) {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

// pipeline writes walks over lists, w1 to w4, and a p0 that joins some of them. Their
// tests may fail or loop, and they may stop short of a list's end.
func (g generator) pipeline() string {
	var text strings.Builder
	text.WriteString("nat(0, 0). nat(s(X), s(Y)) :- nat(X, Y).\nbit(0, a). bit(a, 0). bit(a, a).\nsome(_, 0). some(X, s(Y)) :- some(X, Y).\n")
	for w := 1; w <= 4; w++ {
		if g.IntN(15) == 0 {
			fmt.Fprintf(&text, ":- table w%d/2.\n", w)
		}
		fmt.Fprintf(&text, "w%d(%s).\n", w, g.one("[], []", "[], []", "[], []", "[], _", "L, L", "[0|_], []", "[X], [X]"))
		for range 1 + g.IntN(2) {
			call := fmt.Sprintf("w%d(%s)", w, g.one("Xs, Ys", "Xs, Ys", "Xs, Ys", "Xs, Ys", "Xs, Ys", "Xs, [Y|Ys]", "[a|Xs], Ys"))
			body := []string{call}
			for range g.IntN(3) {
				test := g.one("nat", "bit", "bit", "some", "=", fmt.Sprint("w", 1+g.IntN(4))) + "(" + g.one("X, Y", "X, _", "Y, _", "Y, X") + ")"
				body = slices.Insert(body, g.IntN(len(body)+1), test)
			}
			head := g.one("[X|Xs], [Y|Ys]", "[X|Xs], [Y|Ys]", "[X|Xs], [X|Ys]", "[X|Xs], Ys", "Xs, [Y|Ys]", "[X, _|Xs], [Y|Ys]", "[X|Xs], [Y, X|Ys]")
			fmt.Fprintf(&text, "w%d(%s) :- %s.\n", w, head, strings.Join(g.sprinkle(body), ", "))
		}
	}
	walk := func(args ...string) string { return fmt.Sprintf("w%d(%s)", 1+g.IntN(4), g.one(args...)) }
	body := []string{walk("A, M"), walk("M, B", "M, _", "A, B", "A, _", "[a|M], B")}
	for range g.IntN(3) {
		other := g.one("nat(B, _)", "bit(B, _)", "some(B, _)", walk("B, _", "M, _", "A, _", "_, B"))
		body = slices.Insert(body, g.IntN(len(body)+1), other)
	}
	return text.String() + "p0(A, B) :- " + strings.Join(g.sprinkle(body), ", ") + ".\n"
}

// list writes a list that may be open, or end in no list at all.
func (g generator) list() string {
	text := g.one("[]", "[]", "[]", "X", "Y", "_", "x", "0")
	for range g.IntN(4) {
		text = "[" + g.one("0", "a", "a", "s(0)", "x", "Z", "_", "[]") + "|" + text + "]"
	}
	return text
}

func TestRandomQueriesStillEnd(t *testing.T) {
	smallTerm := func(g generator) string { return g.term(3, new([]string)) }
	for name, c := range map[string]struct{ program, argument func(generator) string }{
		"pipelines": {generator.pipeline, generator.list},
		"any":       {generator.program, smallTerm},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var ended, looped uint64
			for seed := range *programs {
				g := generator{Rand: rand.New(rand.NewPCG(seed, 2)), shrinking: seed%2 == 0}
				text := c.program(g)
				result := optimized(t, text, "p0", 2)
				if result.Unfolds == 0 {
					continue
				}
				before, after := load(t, text), load(t, result.Text)
				for range 8 {
					goal := fmt.Sprintf("p0(%s, %s)", c.argument(g), c.argument(g))
					if out, err := runsOut(t, before, goal, sourceFuel); out || err != nil {
						looped++
						continue
					}
					ended++
					if out, err := runsOut(t, after, goal, resultFuel); out || err != nil {
						t.Errorf("seed %d: %s ends in\n%s\nbut not (%v) in\n%s", seed, goal, text, err, result.Text)
						break
					}
					if want, got := succeeds(t, before, goal), succeeds(t, after, goal); got != want {
						t.Errorf("seed %d: %s is %t in\n%s\nbut %t in\n%s", seed, goal, want, text, got, result.Text)
						break
					}
				}
				before.Close()
				after.Close()
			}
			t.Logf("%d queries ended, and %d did not", ended, looped)
			if ended < *programs/2 || looped < *programs/2 {
				t.Error("the queries are too dull to test anything")
			}
		})
	}
}
