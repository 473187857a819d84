package induction

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/trace"
)

// The programs here have function symbols, and yet a ground atom can be decided by
// brute force: each rule shrinks its first argument, and has no variable but its
// head's. Witnesses are sought far deeper than the values that they answer.

// depthOf counts the function symbols of a term such as s(t(a)).
func depthOf(t string) int { return strings.Count(t, "(") }

// An oracle decides ground atoms from the top down.
type oracle struct {
	rules []rule
	known map[[3]string]bool
}

// match extends values so that pattern is t.
func match(values map[string]string, pattern, t string) bool {
	prefix := pattern[:2*depthOf(pattern)]
	if !strings.HasPrefix(t, prefix) {
		return false
	}
	leaf, rest := pattern[len(prefix):len(prefix)+1], t[len(prefix):len(t)-depthOf(pattern)]
	if leaf == "0" {
		return rest == leaf
	}
	if values[leaf] == "" {
		values[leaf] = rest
	}
	return values[leaf] == rest
}

func (r rule) with(values map[string]string) (ground rule) {
	instance := func(t string) string {
		leaf := t[2*depthOf(t):][:1]
		return strings.Replace(t, leaf, cmp.Or(values[leaf], leaf), 1)
	}
	for _, a := range r {
		ground = append(ground, [3]string{a[0], instance(a[1]), instance(a[2])})
	}
	return ground
}

func (o oracle) holds(r rule, values map[string]string) bool {
	return !slices.ContainsFunc(r.with(values), func(a [3]string) bool {
		truth, ok := o.known[a]
		if !ok {
			truth = a[0] == "=" && a[1] == a[2] || slices.ContainsFunc(o.rules, func(r rule) bool {
				values := map[string]string{}
				return r[0][0] == a[0] && match(values, r[0][1], a[1]) && match(values, r[0][2], a[2]) && o.holds(r[1:], values)
			})
			o.known[a] = truth
		}
		return !truth
	})
}

// termsUpTo has the constants a and b, which no program mentions.
func termsUpTo(depth int) []string {
	terms := []string{"0", "a", "b"}
	for i := 0; depthOf(terms[i]) < depth; i++ {
		terms = append(terms, "s("+terms[i]+")", "t("+terms[i]+")")
	}
	return terms
}

// shrinking writes a program whose rules take a symbol off X, so that it terminates.
func (g generator) shrinking() (rules []rule, text string) {
	pick := func(from ...string) string { return from[g.IntN(len(from))] }
	for i := range 6 + g.IntN(3) {
		r := rule{{[]string{"p", "q", "r"}[i%3], pick("0", "0", "X", "s(0)", "t(X)"), pick("0", "X", "Y", "s(X)")}}
		if i >= 3 {
			r[0][1], r[0][2] = pick("s(X)", "s(X)", "t(X)"), pick("Y", "s(Y)", "t(Y)")
			for range 1 + g.IntN(2) {
				r = append(r, [3]string{pick("p", "q", "r", r[0][0]), "X", pick("Y", "Y", "Y", "0")})
			}
		}
		rules = append(rules, r)
		text += fmt.Sprintf("%s(%s, %s) :- %v.\n", r[0][0], r[0][1], r[0][2], r[1:])
	}
	return rules, text
}

func TestFunctionSymbolsAgreeWithBruteForce(t *testing.T) {
	t.Parallel()
	source := rand.New(rand.NewPCG(5, 6))
	g := generator{source, []string{"X", "Y", "X", "Y", "0", "s(X)", "s(Y)"}}
	existential := generator{source, []string{"X", "Y", "Z", "Z", "s(Z)", "0"}}
	small, witnesses, seen := termsUpTo(2), termsUpTo(6), map[trace.Verdict]int{}
	for range 120 {
		rules, text := g.shrinking()
		left, first, second := g.rule(1+g.IntN(2)), g.rule(1), existential.rule(1+g.IntN(2))
		text += fmt.Sprintf(":- theorem(t, (X = X, Y = Y, %v => %v ; %v)).", left, first, second)
		o := oracle{rules, map[[3]string]bool{}}
		failsAt := func(x, y string) bool {
			values := map[string]string{"X": x, "Y": y}
			return o.holds(left, values) && !o.holds(first, values) && !slices.ContainsFunc(witnesses, func(z string) bool {
				values["Z"] = z
				return o.holds(second, values)
			})
		}
		found := load(t, text).decide(t.Context(), "t", firstSlice).Result
		switch seen[found.Verdict]++; found.Verdict {
		case trace.Refuted:
			if b := found.Bindings; !failsAt(syntax.Format(b[0].Value), syntax.Format(b[1].Value)) {
				t.Fatalf("%v is no counterexample:\n%s", b, text)
			}
		case trace.Proved:
			for i := range len(small) * len(small) {
				if x, y := small[i/len(small)], small[i%len(small)]; failsAt(x, y) {
					t.Fatalf("proved, but it fails for X = %s, Y = %s:\n%s", x, y, text)
				}
			}
		}
	}
	if seen[trace.Proved] < 25 || seen[trace.Refuted] < 25 || seen[""] > 12 {
		t.Errorf("verdicts: %v", seen)
	}
}
