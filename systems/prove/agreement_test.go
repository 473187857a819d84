package prove

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/pleat/pleat/internal/testtext"
	"github.com/pleat/pleat/systems"
	"github.com/pleat/pleat/transform/trace"
)

var (
	randomModels = flag.Int("models", 60, "how many random models to give to both prove and check")
	modelSeed    = flag.Uint64("seed", 1, "the seed of the random models")
)

// In these models a state is s(A, B, L), with A and B meant as small integers, and L as a short
// list of them. The last few choices for a name are often mistakes, which go wrong
// or depend on the order of goals.
var models = testtext.Grammar{
	"n":    {"0", "1", "2", "-1", "3"},
	"x":    {"A", "B", "A", "B", "<n>"},
	"rel":  {"<", "=<", ">", ">=", "=:=", `=\=`},
	"e":    {"<x>", "<x> + <x>", "<x> - <n>", "2 * <x>", "min(<x>, <x>)", "abs(<x>)", "<x> // 2", "<x> rem -2", "<x> div <x>"},
	"list": {"[]", "[<n>]", "[<n>, <n>]", "[<n>, <n>, <n>]", "[0, 1]", "[1, 2]", "[1+1]", "none"},
	"test": {
		"<e> <rel> <e>", "<x> <rel> <n>", "<x> == <x>", `<x> \== <x>`, `L \= [_|_]`, "<x> @< <x>", "integer(<x>)", "memberchk(<x>, L)",
		`\+ <test>`, `\+ (<test>, <test>)`, "(<test> ; <test>)", "(<test> -> <test> ; <test>)", "once(<test>)", "small(<x>)",
		"forall(member(E, L), E <rel> <x>)", `\+ (nth0(I, L, E), I <rel> E)`, "between(0, 2, <x>)", "maplist(small, L)",
		"length(L, <x>)", "dif(<x>, <x>)", `C \== <n>`, `\+ member(C, L)`, "memberchk(C, L)",
	},
	"number": {
		"C is (<e>) mod 3", "C is max(-1, min(<e>, 3))", "C = <x>", "member(C, L)", "between(0, 2, C)", "succ(C, <x>)", "nth1(C, L, _)", "nth0(<x>, L, C)",
		"length(L, C)", "aggregate_all(count, (member(F, L), F <rel> <x>), C)", "(<test> -> C = <n> ; C = <x>)", "max_list(L, C)",
		"sum_list(L, G), C is G mod 3", "plus(C, <x>, 1)", "last(L, C)", "C = 1+1", "C = a",
	},
	"next": {
		"M = L", "M = L", "reverse(L, M)", "sort(L, M)", "msort(L, M)", "exclude(==(<x>), L, M)", "include(small, L, M)", "select(_, L, M)", "selectchk(<x>, L, M)",
		"select(_, L, C, M)", "ord_del_element(L, <x>, M)", "sort(L, S), ord_add_element(S, C, M), length(M, K), K < 4",
		`findall(H, (member(H, L), H \== <x>), M)`, "M = <list>",
	},
	"step": {
		"trans(s(A, B, L), s(C, B, M)) :- <number>, <next>.", "trans(s(A, B, L), s(A, C, M)) :- <test>, <number>, <next>.",
		"trans(s(A, B, L), s(B, C, L)) :- <test>, <number>.", "trans(s(A, B, L), s(C, A, M)) :- <number>, <test>, <next>.",
	},
	"formula": {"ag(not(p))", "ag(not(p))", "ag(not(and(p, q)))", "ag(implies(p, not(q)))", "ag(or(p, not(q)))", "ef(p)"},
	"model": {`init(s(<n>, <n>, <list>)).
<step>
<step>
small(X) :- X < 2.
p(s(A, B, L)) :- <test>, <x> == <n>.
q(s(A, B, L)) :- <test>.
:- property(c, <formula>).
`},
}

func checked(t *testing.T, text string) string {
	for result, err := range systems.Check(t.Context(), readJob(t, []byte(text)), "", systems.Options{Jobs: 1, Timeout: time.Second}) {
		if err != nil {
			return "error"
		}
		return string(result.Verdict)
	}
	return ""
}

// A claim that is proved must hold, with no error in any state. One that is refuted must not
// hold, though check may meet an error before it meets the counterexample.
func TestProveAgreesWithCheck(t *testing.T) {
	random, tally := rand.New(rand.NewPCG(*modelSeed, 0)), map[string]int{}
	for range *randomModels {
		text := models.Derive(random, "<model>", 4)
		result, err := outcome(t, text, Options{Timeout: 100 * time.Millisecond})
		proved, seen := string(result.Verdict), checked(t, text)
		switch {
		case err != nil && strings.Contains(err.Error(), "goes wrong"):
			proved = "goes wrong"
		case err != nil:
			proved = "refused"
		case result.Verdict == trace.Proved && seen != "holds" && seen != "unknown",
			result.Verdict == trace.Refuted && seen == "holds":
			t.Errorf("prove says %s and check says %s of\n%s", proved, seen, text)
		case strings.Contains(result.Reason, "the search failed"):
			t.Errorf("%s in\n%s", result.Reason, text)
		}
		tally[fmt.Sprint(proved, "/", seen)]++
	}
	t.Log(tally)
	if tally["proved/holds"] == 0 || tally["refuted/fails"] == 0 || tally["goes wrong/error"] == 0 {
		t.Errorf("some outcome was never tested: %v", tally)
	}
}
