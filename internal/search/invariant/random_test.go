package invariant_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/trace"
)

// A broadcast system has a global and a line of processes, each one of a few
// values and at first 0. It is bad when two processes have the last value.
type broadcast []rule

const values = 3

// A rule moves the global and one process, and maps the others, or is blocked by
// one that it maps to -1.
type rule struct {
	global, process [2]int
	others          [values]int
}

func randomSystem(r *rand.Rand) (b broadcast) {
	for range 3 + r.IntN(4) {
		next := rule{[2]int{r.IntN(2), r.IntN(2)}, [2]int{r.IntN(values), r.IntN(values)}, [values]int{0, 1, 2}}
		for range r.IntN(3) {
			next.others[r.IntN(values)] = r.IntN(values) - 1
		}
		b = append(b, next)
	}
	return b
}

// program writes the system, each rule in one of two styles.
func (b broadcast) program() string {
	var p strings.Builder
	p.WriteString(":- property(safe, ag(not(bad))).\ninit(s(0, Ps)) :- maplist(=(0), Ps).\n")
	p.WriteString("bad(s(_, Ps)) :- select(2, Ps, Qs), member(2, Qs).\n")
	for i, r := range b {
		body := "append(L, [%[4]d|R], Ps), maplist(o%[1]d, L, M), maplist(o%[1]d, R, S), append(M, [%[5]d|S], Qs).\n"
		if i%2 == 1 {
			body = "r%[1]d(Ps, Qs).\nr%[1]d([%[4]d|Ps], [%[5]d|Qs]) :- maplist(o%[1]d, Ps, Qs).\nr%[1]d([P|Ps], [Q|Qs]) :- o%[1]d(P, Q), r%[1]d(Ps, Qs).\n"
		}
		fmt.Fprintf(&p, "trans(s(%[2]d, Ps), s(%[3]d, Qs)) :- "+body, i, r.global[0], r.global[1], r.process[0], r.process[1])
		for from, to := range r.others {
			if to >= 0 {
				fmt.Fprintf(&p, "o%d(%d, %d).\n", i, from, to)
			}
		}
	}
	return p.String()
}

// shortest returns the length of a shortest bad run with n processes, or -1.
func (b broadcast) shortest(n int) int {
	level, seen := [][]int{make([]int, n+1)}, map[string]bool{}
	for steps := 0; len(level) > 0; steps++ {
		var next [][]int
		for _, s := range level {
			if i := slices.Index(s[1:], 2); i >= 0 && slices.Contains(s[i+2:], 2) {
				return steps
			}
			for _, r := range b {
				for i := 1; i <= n && s[0] == r.global[0]; i++ {
					t := []int{r.global[1]}
					for _, p := range s[1:] {
						t = append(t, r.others[p])
					}
					t[i] = r.process[1]
					if s[i] == r.process[0] && !slices.Contains(t, -1) && !seen[fmt.Sprint(t)] {
						seen[fmt.Sprint(t)], next = true, append(next, t)
					}
				}
			}
		}
		level = next
	}
	return -1
}

func TestRandomSystemsAgainstBruteForce(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(1, 2))
	count := map[trace.Verdict]int{}
	for range 200 {
		b := randomSystem(r)
		want, size, steps := trace.Proved, 0, -1
		for size < 5 && steps < 0 {
			size++
			if steps = b.shortest(size); steps >= 0 {
				want = trace.Refuted
			}
		}
		src := text(b.program())
		o, written, err := prove(t.Context(), src, "safe")
		if err != nil || o.Result.Verdict != want || replay(src, "safe", written) != want {
			t.Fatalf("got %q (%s, %v), want %s for\n%s", o.Result.Verdict, o.Reason, err, want, src.Data)
		}
		count[want]++
		if want == trace.Refuted {
			if processes, _ := term.Items(term.Args(o.States[0])[1]); len(processes) != size || len(o.States) != steps+1 {
				t.Fatalf("a run of %d steps at size %d, want %d at %d for\n%s", len(o.States)-1, len(processes), steps, size, src.Data)
			}
		}
	}
	if count[trace.Proved] < 20 || count[trace.Refuted] < 20 {
		t.Errorf("the systems are lopsided: %v", count)
	}
}
