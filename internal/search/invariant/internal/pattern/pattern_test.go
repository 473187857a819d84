package pattern

import (
	"errors"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/internal/fixture"
	"github.com/pleat/pleat/internal/search/invariant/internal/shape"
)

// A universe is every small state of a list and a number, as terms and as values.
type universe struct {
	terms  []term.Term
	values []*shape.Value
}

func newUniverse() (u universe) {
	var in shape.Inference
	for _, number := range []string{"s(s(s(0)))", "s(s(0))", "s(0)", "0"} {
		for _, list := range fixture.Lists(3, "a", "b", "c") {
			state := term.New("state", fixture.Term(number), list)
			u.terms = append(u.terms, state)
			if err := in.Add(fixture.Meter(), state); err != nil {
				panic(err)
			}
		}
	}
	root := fixture.Must(in.Shape()).Root
	for _, state := range u.terms {
		u.values = append(u.values, fixture.Must(root.Value(fixture.Meter(), state)))
	}
	return u
}

func (u universe) value(text string) *shape.Value {
	return fixture.Must(u.values[0].Type.Value(fixture.Meter(), fixture.Term(text)))
}

var tiers = []Tier{
	{Elements: 2}, {Elements: 2, Depth: 2}, {Elements: 3, Depth: 3, Gaps: true},
	{Count: true}, {Count: true, Index: true}, {Count: true, Fewer: true},
}

func TestGeneraliseAgainstBruteForce(t *testing.T) {
	u, m, r := newUniverse(), fixture.Meter(), rand.New(rand.NewPCG(1, 2))
	for _, tier := range tiers {
		var found []*Pattern
		for range 100 {
			order := r.Perm(len(u.values))
			x, sampled := order[0], order[1:][:1+r.IntN(8)]
			var samples Samples
			for _, i := range sampled {
				samples.Add(u.values[i])
			}
			p := fixture.Must(samples.Generalise(m, u.values[x], tier))
			if p == nil {
				continue
			}
			found = append(found, p)
			state := p.Automaton()
			for i, v := range u.values {
				matches := p.Matches(m, v)
				if matches != state.Accepts(m, u.terms[i]) || i == x && !matches || matches && slices.Contains(sampled, i) {
					t.Fatalf("%+v: %s, learned from %s, gives %t for %s", tier, p, syntax.Format(u.terms[x]), matches, syntax.Format(u.terms[i]))
				}
			}
		}
		if len(found) < 10 {
			t.Errorf("%+v: only %d patterns", tier, len(found))
		}
		for _, p := range found {
			for _, q := range found {
				if p.includes(q) && slices.ContainsFunc(u.values, func(v *shape.Value) bool { return q.Matches(m, v) && !p.Matches(m, v) }) {
					t.Fatalf("%s does not include %s", p, q)
				}
			}
		}
	}
}

func TestGeneraliseFindsTheSimplestPatternOrStops(t *testing.T) {
	u := newUniverse()
	generalise := func(m *budget.Meter) (*Pattern, error) {
		var samples Samples
		for i, state := range u.terms {
			if strings.Count(syntax.Format(state), "c") < 2 {
				samples.Add(u.values[i])
			}
		}
		return samples.Generalise(m, u.value("state(s(0), [c, a, c])"), Tier{Elements: 2, Depth: 2})
	}
	all := fixture.Meter()
	p := fixture.Must(generalise(all))
	if want := "state(_, [..., c, ..., c, ...])"; p.String() != want {
		t.Fatalf("got %s, want %s", p, want)
	}
	words := fixture.Must(NewVocabulary(fixture.Meter(), nil))
	if got := fixture.Must(words.Describe(fixture.Meter(), []*Pattern{p})); !slices.Equal(got, []string{"no two processes in state c"}) {
		t.Errorf("described as %q", got)
	}
	for steps := 0; steps < all.Steps(); steps += 7 {
		if p, err := generalise(fixture.Meter().Sub(steps)); p != nil || !errors.Is(err, budget.ErrSteps) {
			t.Fatalf("with %d steps of %d: %s, %v", steps, all.Steps(), p, err)
		}
	}
}

func TestHitFindsASmallestSet(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		conflicts := make([]slotSet, 1+r.IntN(8))
		for i := range conflicts {
			conflicts[i] = slotSet(r.IntN(256)&r.IntN(256) | 1<<r.IntN(8))
		}
		meetsAll := func(set slotSet) bool {
			return !slices.ContainsFunc(conflicts, func(c slotSet) bool { return c&set == 0 })
		}
		least := 8
		for set := range slotSet(256) {
			if meetsAll(set) {
				least = min(least, bits.OnesCount64(uint64(set)))
			}
		}
		for n := range exactSlots + 1 {
			if set, ok := hit(fixture.Meter(), conflicts, 0, n); ok != (n >= least) || ok && !meetsAll(set) {
				t.Fatalf("%b with %d slots: %b, %t", conflicts, n, set, ok)
			}
		}
	}
}

func TestNamesOfFields(t *testing.T) {
	clause := fixture.Must(syntax.Parse(syntax.Pos{}, "p(c(Cache_i, Chan1, Chan2, X, Twin, Twin1), c(ExCache1, _, _, _, Twin1, Twin), c(Cache, _, _, _, _, _))", nil))
	words := fixture.Must(NewVocabulary(fixture.Meter(), []syntax.Clause{clause}))
	got := words.nameArguments(term.Functor{Name: "c", Arity: 6})
	if want := []string{"cache", "chan1", "chan2", "", "twin", "twin1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
