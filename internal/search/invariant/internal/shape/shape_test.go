package shape

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/internal/fixture"
)

func inferred(samples ...term.Term) *Shape {
	var in Inference
	for _, sample := range samples {
		if err := in.Add(fixture.Meter(), sample); err != nil {
			panic(err)
		}
	}
	return fixture.Must(in.Shape())
}

func TestInference(t *testing.T) {
	for _, c := range []struct {
		samples, inside, outside string
		recursive, numbers       int // types
	}{
		{"[[], [a, b]]", "[b, b, a, a]", "[c]", 1, 0},
		{"[0, s(s(s(0)))]", "s(s(s(s(s(0)))))", "s(a)", 1, 1},
		{"[a-b-c]", "a-b-c", "a-b-b-c", 0, 0},
		{"[n(n(n(l, l), n(n(l, l), l)), l)]", "n(l, n(l, n(l, l)))", "n(l, a)", 1, 0},
		{"[[[a, a], [a]]]", "[[], [a, a, a], []]", "[a]", 2, 0},
		{"[p(a, '$any')]", "p(a, f(x))", "p(b, a)", 0, 0},
	} {
		samples, _ := term.Items(fixture.Term(c.samples))
		s, m := inferred(samples...), fixture.Meter()
		if fixture.Must(s.Root.Value(m, fixture.Term(c.inside))) == nil || fixture.Must(s.Root.Value(m, fixture.Term(c.outside))) != nil {
			t.Errorf("%s: the type should hold %s, and not %s", c.samples, c.inside, c.outside)
		}
		recursive, numbers := 0, 0
		for _, part := range s.Types {
			if part.Recursive() {
				recursive++
			}
			if part.Number {
				numbers++
			}
		}
		if recursive != c.recursive || numbers != c.numbers {
			t.Errorf("%s: %d recursive types and %d numbers", c.samples, recursive, numbers)
		}
	}
}

func TestTypeHoldsItsSamplesAndAgreesWithItsAutomaton(t *testing.T) {
	r, m, universe := rand.New(rand.NewPCG(1, 2)), fixture.Meter(), fixture.Terms(3)
	pick := func() term.Term { return universe[r.IntN(1+r.IntN(1+r.IntN(len(universe))))] }
	for range 200 {
		samples := []term.Term{pick(), pick(), term.New("f", pick())}
		root := inferred(samples...).Root
		for _, x := range append(fixture.Terms(2), samples...) {
			typed := fixture.Must(root.Value(m, x)) != nil
			if typed != root.Automaton().Accepts(m, x) || !typed && slices.Contains(samples, x) {
				t.Fatalf("%t for %s, from %s", typed, syntax.Format(x), syntax.Format(term.List(samples...)))
			}
		}
	}
}

func TestContains(t *testing.T) {
	var compounds func(v *Value) []*Value
	compounds = func(v *Value) (found []*Value) {
		if len(v.Args) > 0 {
			found = append(found, v)
		}
		for _, arg := range v.Args {
			found = append(found, compounds(arg)...)
		}
		return found
	}
	for _, x := range fixture.Terms(2) {
		all := compounds(fixture.Must(inferred(x).Root.Value(fixture.Meter(), x)))
		for _, v := range all {
			within := compounds(v)
			wrong := slices.ContainsFunc(all, func(part *Value) bool { return v.Contains(part) != slices.Contains(within, part) })
			if wrong || v.Compounds() != len(within) {
				t.Fatalf("wrong for a part of %s", syntax.Format(x))
			}
		}
	}
}
