package systems_test

import (
	"math/bits"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pleat/pleat/systems"
)

// within returns the states that runs of at most so many steps reach.
func (m *system) within(steps int) states {
	near := m.initial
	for range steps {
		near |= m.beyond(near)
	}
	return near
}

// verdictOf returns the verdict of a claim that is true in a set of states.
func (m *system) verdictOf(trueIn states) systems.Verdict {
	if m.initial&^trueIn != 0 {
		return systems.Fails
	}
	return systems.Holds
}

func TestRandomDepths(t *testing.T) {
	t.Parallel()
	seen := map[systems.Verdict]int{}
	for seed := range uint64(*systemCount / 2) {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), ops: strings.Fields("ex ax ef af eg ag eu au ltl mu nu box dia")}
		g.newSystem(seed%3 == 0)
		depth := g.IntN(5)
		near := g.within(depth)
		whole := near == g.within(depth+1)
		claims := []*tree{parse(g.pick("ag(w)", "ag(not(deadlock))", "ag(or(w,p))")), g.formula(1+g.IntN(5), false, nil, nil), g.formula(1+g.IntN(3), false, nil, nil)}
		text := g.String() + properties(claims[0].String(), claims[1].String(), claims[2].String())
		opts := systems.Options{Depth: &depth, Why: seed%2 == 0}
		for i, r := range mustCheck(t, text, opts) {
			want := g.verdictOf(g.eval(claims[i]))
			mustSettle := whole || i == 0 && near&^g.eval(claims[0].last()) != 0
			if seen[r.Verdict]++; r.Verdict != want && (r.Verdict != systems.Unknown || mustSettle) || i == 0 && !mustSettle && r.Verdict != systems.Unknown {
				t.Fatalf("%s\n%s %s, but at depth %d got %+v", text, r.Claim, want, depth, r)
			}
			if r.Verdict == systems.Fails {
				if err := g.auditCounterexample(claims[i], r.Run); err != nil {
					t.Fatalf("%s\n%s at depth %d: %v", text, r.Claim, depth, err)
				}
			}
		}
		r, err := systems.Explore(t.Context(), read(t, text), opts)
		if err != nil || r.States != int64(bits.OnesCount32(uint32(near))) || (r.Verdict == systems.Explored) != whole {
			t.Fatalf("%s\nat depth %d got %+v, %v; want the states %b", text, depth, r, err, near)
		}
	}
	if min(seen[systems.Holds], seen[systems.Fails], seen[systems.Unknown]) < *systemCount/16 {
		t.Errorf("the verdicts are too one-sided: %v", seen)
	}
}

func TestDepthIsExact(t *testing.T) {
	for name, c := range map[string]struct {
		text  string
		depth int // the least that settles the claims
		want  string
	}{
		"an infinite system": {counter + properties("ag(below(16))", "ef(at(16))"), 5, "fails holds"},
		"a fault further on": {"init(0). trans(X, Y) :- X < 3, Y is X + 1. trans(3, Y) :- Y is foo. at(N, N)." + properties("ef(at(3))"), 3, "holds"},
		"zones":              {"init(s(0, 0)). trans(s(N, X), s(M, Y)) :- M is N + 1, {Y >= X}. late(s(3, X)) :- {X > 5}." + properties("ag(not(late))"), 3, "fails"},
		"orbits": {`:- symmetric(processes(_)). init([0, 0, 0]). all([1, 1, 1]).
			trans(S, T) :- select(0, S, 1, T).` + properties("ag(not(all))", "ag(not(deadlock))"), 3, "fails fails"},
	} {
		if got := verdicts(mustCheck(t, c.text, systems.Options{Depth: &c.depth})); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
		for _, r := range mustCheck(t, c.text, systems.Options{Depth: new(c.depth - 1)}) {
			if r.Verdict != systems.Unknown || !strings.Contains(r.Reason, "depth") {
				t.Errorf("%s: one step short, got %+v", name, r)
			}
		}
	}
}
