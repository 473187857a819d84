package transform_test

import (
	"slices"
	"testing"

	"github.com/pleat/pleat/transform"
)

// Each case is a program on which one side condition is all that stands between
// the rules and a wrong result.
func TestEveryConditionMatters(t *testing.T) {
	const measure, notBack, notCounted = "measure condition", "does not give back", "more often than the goal"
	for _, c := range []struct {
		condition, program string
		try                func(f fixture)
	}{
		{"the measure condition is strict", "r.", func(f fixture) {
			f.refused("1 < 1 + 0 is false", f.fold("r :- r", 0, pair(f.rule("r", 1), f.rule("r", 1))))
		}},
		{"it holds for every i", "p. p :- q. p :- q [2].", func(f fixture) {
			p1, p2, p3 := f.rule("p", 1), f.rule("p", 2), f.rule("p", 3)
			f.refused(measure, f.fold("p :- p", 0, pair(p3, p2, 0), pair(p2, p3, 0), pair(p1, p1)))
			f.refused(measure, f.fold("p :- p", 0, pair(p1, p1), pair(p2, p3, 0), pair(p3, p2, 0)))
		}},
		{"it uses lo(C) and hi(D)", "p :- q. p :- r. q [2].", func(f fixture) {
			f.ok(errorOf(f.Unfold(f.rule("p", 1), 0)))
			f.ok(errorOf(f.DropSubsumed(f.rule("p", 2), f.rule("p", 3), nil)))
			f.has("p", "p (1,3)")
			f.refused("3 < 2 + 0 is false", f.fold("q :- p", 2, pair(f.rule("q", 1), f.rule("p", 3))))
			f.refused("2 < 1 + 0 is false", f.fold("p :- q", 0, pair(f.rule("p", 3), f.rule("q", 1))))
		}},
		{"lo is not clamped", "r [2]. p :- r.", func(f fixture) {
			f.ok(f.fold("p :- r, r", 0, pair(f.rule("p", 1), f.rule("r", 1), 0)))
			f.has("p", "p :- r, r (-1,-1)")
			f.refused(measure, f.fold("p :- p", 1, pair(f.rule("p", 2), f.rule("p", 2), 0, 1)))
		}},
		{"every unifying D takes part", "p. p :- q. q :- q [2].", func(f fixture) {
			f.refused("p/0.1 unifies with the folded atom, but takes no part", f.fold("q :- p", 0, pair(f.rule("q", 1), f.rule("p", 2), 0)))
		}},
		{"D's inner variables stay apart from A", "p :- q(X). q(a). q(X) :- q(X) [2].", func(f fixture) {
			f.refused(notBack, f.fold("q(X) :- p", 0, pair(f.rule("q(_)", 2), f.rule("p", 1), 0)))
		}},
		{"and from R", "q(a) :- s(X). s(b). p :- s(X), q(X).", func(f fixture) {
			f.refused(notBack, f.fold("p :- q(a), q(X)", 0, pair(f.rule("p", 1), f.rule("q(_)", 1), 0, 1)))
		}},
		{"and from each other", "p :- s(X,Y). s(a,b). r :- s(Y,Y), p.", func(f fixture) {
			f.refused(notBack, f.fold("r :- p, p", 0, pair(f.rule("r", 1), f.rule("p", 1), 0, 1)))
		}},
		{"unfolding includes C itself", "q(a,a). q(b,X) :- q(X,a).", func(f fixture) {
			f.ok(errorOf(f.Unfold(f.rule("q(_,_)", 2), 0)))
			f.has("q(_,_)", "q(a,a) (1,1). q(b,a) (2,2). q(b,b) :- q(a,a) (2,2)")
		}},
		{"dropping lowers lo", "q. q :- q.", func(f fixture) {
			f.ok(errorOf(f.Unfold(f.rule("q", 2), 0)))
			f.ok(errorOf(f.DropSubsumed(f.rule("q", 1), f.rule("q", 3), nil)))
			f.has("q", "q (1,2). q :- q (2,2)")
			f.refused(measure, f.fold("q :- q", 0, pair(f.rule("q", 3), f.rule("q", 1)), pair(f.rule("q", 4), f.rule("q", 2), 0)))
		}},
		{"bodies are multisets", "q. p :- q. p :- p, q.", func(f fixture) {
			f.ok(errorOf(f.Unfold(f.rule("p", 2), 0)))
			f.has("p", "p :- q (1,1). p :- q, q (2,2). p :- p, q, q (2,2)")
			f.refused("multisets", errorOf(f.DropSubsumed(f.rule("p", 1), f.rule("p", 3), []int{0, 0})))
		}},
		{"a hypothesis needs a smaller measure", "p.", func(f fixture) {
			h, g := f.claim("false :- p", 0)
			f.refused("0 < 0 + 0 is false", g.Fold(h, []int{0}, nil))
			h, g = f.claim("false :- p")
			f.refused("0 < 0 + 0 is false", g.Fold(h, []int{0}, nil))
		}},
		{"the unfolded atom leaves Counted, and folded atoms never enter it", "p.", func(f fixture) {
			h, g := f.claim("false :- p", 0)
			g = f.unfold(g, 0, true)
			f.refused(notCounted, g.Fold(h, []int{0}, nil))
			f.ok(g.Fold(f.rule("p", 1), nil, nil))
			f.refused(notCounted, g.Fold(h, []int{1}, nil))
			f.refused("not counted", errorOf(g.Unfold(1, true)))
		}},
		{"an uncounted unfolding leaves lo alone", "p. q.", func(f fixture) {
			h, g := f.claim("false :- p, q", 0)
			f.refused("not counted", errorOf(g.Unfold(1, true)))
			f.refused(measure, f.unfold(g, 1, false).Fold(h, []int{0, 1}, nil))
		}},
		{"Counted is a multiset", "p.", func(f fixture) {
			h, g := f.claim("false :- p, p", 0, 1)
			g = f.unfold(g, 0, true)
			f.refused(notCounted, g.Fold(h, []int{0, 1}, nil))
			f.refused(notCounted, g.Fold(h, []int{1, 1}, nil))
		}},
		{"an uncounted unfolding adds nothing to Counted", "p. q :- p.", func(f fixture) {
			h, g := f.claim("false :- q, p", 1)
			f.refused(measure, f.unfold(g, 0, false).Fold(h, []int{0, 2}, nil))
		}},
		{"the occurs check", "eq(X,X). p :- eq(X,s(X)).", func(f fixture) {
			f.ok(errorOf(f.Unfold(f.rule("p", 1), 0)))
			f.has("p", "")
		}},
		{"renaming apart", "p(b,X).", func(f fixture) {
			_, g := f.claim("false :- p(X,a)")
			f.refused("neither the head nor false", f.unfold(g, 0, false).Close())
			f.refused("1 left", f.Finish())
		}},
		{"fresh means never mentioned", "p :- u.", func(f fixture) {
			for _, text := range []string{"u", "p", "false", "a = b"} {
				f.refused("not fresh", f.define(text))
			}
			f.refused("unknown", f.define("v :- w"))
			_, _, err := f.Claim(clause("false :- w"), nil)
			f.refused("unknown", err)
		}},
		{"weights are fixed", "p :- r, r. s [2]. r.", func(f fixture) {
			f.ok(f.fold("p :- s, r, r", 0, pair(f.rule("p", 1), f.rule("s", 1), 0, 1)))
			f.refused("not fresh", f.Define([]transform.Clause{clause("r")}, []int64{0}))
			f.ok(f.fold("s :- r", 0, pair(f.rule("s", 1), f.rule("r", 1))))
			f.ok(f.fold("s :- r, r", 0, pair(f.rule("s", 2), f.rule("r", 1), 0)))
			f.refused("1 < 0 + 0 is false", f.fold("s :- p", 0, pair(f.rule("s", 3), f.rule("p", 1), 0, 1)))
		}},
	} {
		t.Run(c.condition, func(t *testing.T) { c.try(load(t, program(c.program))) })
	}

	t.Run("dropping passes on the basis", func(t *testing.T) {
		src := program("p :- q. q.")
		src.Assumptions = []transform.Statement{statement("no_q", "false :- q")}
		src.Statements = []transform.Statement{statement("no_p", "false :- p")}
		f := load(t, src)
		f.ok(f.DropImpossible(f.rule("p", 1), f.Assumptions()[0], []int{0}))
		lemma, g := f.claim("false :- p")
		f.ok(errorOf(g.Unfold(0, false)))
		f.ok(f.Finish())
		theorem, err := f.Prove("no_p", []transform.Instance{{Lemma: lemma, On: []int{0}}})
		f.ok(err)
		if !slices.Equal(theorem.Basis(), []string{"no_q"}) {
			t.Errorf("basis %v", theorem.Basis())
		}
	})
}
