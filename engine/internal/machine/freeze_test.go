package machine

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// randomWaking returns a clause body twice: as one whose bindings wake goals, and with those goals called in their places.
func randomWaking(r *rand.Rand, depth int, frozen *[]string) (waking, plain string) {
	variable := func() string { return pick(r, "A", "B", "C") }
	if depth > 0 {
		form := pick(r, "%s, %s, %s", "%s, %s, %s", "(%s ; %s), %s", "(%s -> %s ; %s)", "(%s *-> %s ; %s)", `%s, \+ (%s, %s)`,
			"findall(A, (%s, %s), L), %s", "catch((%s, %s), _, true), %s")
		w1, p1 := randomWaking(r, r.IntN(depth), frozen)
		w2, p2 := randomWaking(r, r.IntN(depth), frozen)
		w3, p3 := randomWaking(r, depth-1, frozen)
		return fmt.Sprintf(form, w1, w2, w3), fmt.Sprintf(form, p1, p2, p3)
	} else if r.IntN(5) < 2 {
		trigger, goal := fmt.Sprint("T", len(*frozen)), fmt.Sprintf(pick(r, "small(%s)", "small(%s)", "once(small(%s))", "%s = 2"), variable())
		*frozen = append(*frozen, fmt.Sprintf(pick(r, "freeze(%s, %s)", "when(ground(%s), %s)"), trigger, goal))
		bind := fmt.Sprintf(pick(r, "%s = go", "%s is 1", "go(%s)", "atom_length(go, %s)"), trigger)
		return bind, bind + ", " + goal
	}
	goal := strings.NewReplacer("V", variable(), "W", variable()).Replace(pick(r,
		"!", "small(V)", "nonvar(V)", "V == W", "V @=< 2", "integer(V), V > 1", "integer(V), W is V + 1", "S = f(V, g(W))", `V \= 1`, "ground(V)"))
	return goal, goal
}

func TestWokenGoalsRunAsIfCalled(t *testing.T) {
	eachSeed(t, *programCount/2, func(r *rand.Rand) {
		var frozen []string
		waking, plain := randomWaking(r, 1+r.IntN(3), &frozen)
		// The copy leaves behind the goals that were never woken.
		const program = "small(1). small(2). go(go).\np(r(A, B, C, S, L)) :- %s, %s.\np(last).\nt(R) :- p(P), copy_term_nat(P, R).\n"
		outcome := func(text string) string {
			s := consulted(t, 0, text)
			defer s.Close()
			s.stress = true
			return s.ask("findall(R, t(R), Rs), numbervars(Rs)")
		}
		text := fmt.Sprintf(program, strings.Join(append(frozen, "true"), ", "), waking)
		if got, want := outcome(text), outcome(fmt.Sprintf(program, "true", plain)); got != want {
			t.Errorf("%s got %s\nwant %s", text, got, want)
		}
	})
}
