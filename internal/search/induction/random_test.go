package induction

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/transform/trace"
)

// A generator writes random programs over p, q and r, which have two arguments.
type generator struct {
	*rand.Rand
	terms []string
}

func (g generator) atom() [3]string {
	pick := func(from ...string) string { return from[g.IntN(len(from))] }
	return [3]string{pick("p", "q", "r", "p", "q", "r", "="), pick(g.terms...), pick(g.terms...)}
}

// A rule is a head and then a body.
type rule [][3]string

func (g generator) rule(atoms int) (r rule) {
	for range atoms {
		r = append(r, g.atom())
	}
	return r
}

func (r rule) String() string {
	parts := []string{"true"}
	for _, a := range r {
		parts = append(parts, fmt.Sprintf("%s(%s, %s)", a[0], a[1], a[2]))
	}
	return strings.Join(parts, ", ")
}

func (g generator) program() (rules []rule, text string) {
	for i := range 4 + g.IntN(4) {
		r := g.rule(1 + g.IntN(3))
		if i < 2 { // without some facts nearly every claim is vacuous
			r = r[:1]
		}
		r[0][0] = []string{"p", "q", "r"}[i%3]
		rules = append(rules, r)
		text += fmt.Sprintf("%s(%s, %s) :- %v.\n", r[0][0], r[0][1], r[0][2], r[1:])
	}
	return rules, text
}

// universe has enough constants beside a and b to tell X, Y and Z apart.
var universe = []string{"a", "b", "c", "d", "e"}

type model map[[3]string]bool

// instances returns the ground instances of a Datalog rule.
func (r rule) instances() (all []rule) {
	for n := range 125 {
		values := map[string]string{"a": "a", "b": "b", "X": universe[n%5], "Y": universe[n/5%5], "Z": universe[n/25]}
		var ground rule
		for _, a := range r {
			ground = append(ground, [3]string{a[0], values[a[1]], values[a[2]]})
		}
		all = append(all, ground)
	}
	return all
}

func (m model) satisfies(r rule) bool {
	return !slices.ContainsFunc(r, func(a [3]string) bool { return !m[a] })
}

func leastModel(rules []rule) model {
	m := model{}
	for _, c := range universe {
		m[[3]string{"=", c, c}] = true
	}
	for size := 0; size != len(m); {
		size = len(m)
		for _, r := range rules {
			for _, ground := range r.instances() {
				if m.satisfies(ground[1:]) {
					m[ground[0]] = true
				}
			}
		}
	}
	return m
}

// fixed is a left side that mentions every variable, so that none is existential.
const fixed = "X = X, Y = Y, Z = Z"

func TestDatalogAgreesWithBruteForce(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 2)), []string{"a", "b", "X", "Y", "Z", "X", "Y"}}
	seen := map[trace.Verdict]int{}
	for range 150 {
		rules, text := g.program()
		claim := g.rule(2 + g.IntN(2))
		text += fmt.Sprintf(":- theorem(t, (%s, %v => %v)).", fixed, claim[1:], claim[:1])
		m, want := leastModel(rules), trace.Proved
		if slices.ContainsFunc(claim.instances(), func(r rule) bool { return m.satisfies(r[1:]) && !m[r[0]] }) {
			want = trace.Refuted
		}
		got := load(t, text).decide(t.Context(), "t", firstSlice).Result.Verdict
		seen[got]++
		if got != "" && got != want {
			t.Fatalf("%s, want %s:\n%s", got, want, text)
		}
	}
	if seen[trace.Proved] < 30 || seen[trace.Refuted] < 30 || seen[""] > 10 {
		t.Errorf("verdicts: %v", seen)
	}
}

// For any program at all there is no oracle, but the kernel is one for the steps:
// whatever the search finds must be accepted, and must replay.
func TestKernelAcceptsEveryProof(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(3, 4)), []string{"0", "X", "Y", "Z", "X", "Y", "s(X)", "s(Y)", "f(X, Y)"}}
	seen := map[trace.Verdict]int{}
	for range 100 {
		_, text := g.program()
		text += fmt.Sprintf(":- theorem(t, (%v => %v ; %v)).", g.rule(1+g.IntN(2)), g.rule(1), g.rule(1+g.IntN(2)))
		seen[load(t, text).decide(t.Context(), "t", firstSlice).Result.Verdict]++
	}
	if seen[trace.Proved] < 20 || seen[trace.Refuted] < 10 {
		t.Errorf("verdicts: %v", seen)
	}
}
