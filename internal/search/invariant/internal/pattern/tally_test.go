package pattern

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/internal/fixture"
	"github.com/pleat/pleat/internal/search/invariant/internal/shape"
)

// randomUniverse has states with two globals, a list of records and a tree.
func randomUniverse(r *rand.Rand) (u universe) {
	pick := func(atoms ...term.Atom) term.Term { return atoms[r.IntN(len(atoms))] }
	var tree func(depth int) term.Term
	tree = func(depth int) term.Term {
		if depth == 0 || r.IntN(3) == 0 {
			return term.New("leaf", pick("x", "y"))
		}
		return term.New("node", tree(depth-1), tree(depth-1))
	}
	var in shape.Inference
	for range 200 {
		records := make([]term.Term, r.IntN(5))
		for i := range records {
			records[i] = term.New("p", pick("a", "b", "c"), pick("on", "off"))
		}
		state := term.New("state", pick("zero", "one", "two"), term.New("in", pick("up", "down"), term.List(records...)), tree(3))
		u.terms = append(u.terms, state)
		if err := in.Add(fixture.Meter(), state); err != nil {
			panic(err)
		}
	}
	root := fixture.Must(in.Shape()).Root
	for _, state := range u.terms {
		u.values = append(u.values, fixture.Must(root.Value(fixture.Meter(), state)))
	}
	return u
}

func TestTalliesAgainstBruteForce(t *testing.T) {
	m, r := fixture.Meter(), rand.New(rand.NewPCG(1, 2))
	u := randomUniverse(r)
	found := map[bool]int{}
	for range 200 {
		order := r.Perm(len(u.values))
		x, sampled := order[0], order[1:][:10+r.IntN(60)]
		var census Census
		for _, i := range sampled {
			census.Add(u.values[i], false)
		}
		p := fixture.Must(census.Generalise(m, u.values[x]))
		if p == nil {
			continue
		}
		if p.tally != nil {
			found[p.tally.fewer]++
		}
		state := p.Automaton()
		for i, v := range u.values {
			matches := p.Matches(m, v)
			if matches != state.Accepts(m, u.terms[i]) || i == x && !matches || matches && slices.Contains(sampled, i) {
				t.Fatalf("%s, learned from %s, gives %t for %s", p, syntax.Format(u.terms[x]), matches, syntax.Format(u.terms[i]))
			}
		}
	}
	if found[false] < 10 || found[true] < 10 {
		t.Errorf("%d upper bounds and %d lower ones", found[false], found[true])
	}
}

func TestABoundThatGrowsWithTheSizeIsNone(t *testing.T) {
	u := newUniverse()
	for late, want := range map[bool]string{false: "_ with more than 2 of a", true: "_"} {
		var census Census
		census.Add(u.value("state(0, [])"), false)
		census.Add(u.value("state(0, [b, b, c])"), false)
		census.Add(u.value("state(0, [a, c, c])"), false)
		census.Add(u.value("state(0, [a, a, b])"), late)
		if p := fixture.Must(census.Generalise(fixture.Meter(), u.value("state(0, [a, a, a])"))); p.String() != want {
			t.Errorf("got %s, want %s", p, want)
		}
	}
}

func TestRegister(t *testing.T) {
	for states, want := range map[string]int{
		"[s(zero, [a]), s(one, [b]), s(two, [b, b])]":                    3,
		"[s(zero, [a, a]), s(one, [a, b]), s(two, [b, b])]":              3,
		"[s(red, [a]), s(amber, [b]), s(green, [c]), s(green, [c, c])]":  0,
		"[s(red, [a, a]), s(amber, [a, b]), s(green, [c, a])]":           0,
		"[s(calm, [a]), s(calm, [b]), s(busy, [b, b]), s(calm, [a, b])]": 0,
	} {
		items, _ := term.Items(fixture.Term(states))
		var in shape.Inference
		for _, state := range items {
			if err := in.Add(fixture.Meter(), state); err != nil {
				t.Fatal(err)
			}
		}
		root := fixture.Must(in.Shape()).Root
		var values []*shape.Value
		for _, state := range items {
			values = append(values, fixture.Must(root.Value(fixture.Meter(), state)))
		}
		if got := Register(values); got != want {
			t.Errorf("%s: got %d, want %d", states, got, want)
		}
	}
}
