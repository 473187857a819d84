package system_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/invariant"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

var programs = flag.Int("programs", 750, "how many random programs to try")

// A generator writes linear recursions over a few constants, so that tabling decides every claim.
type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) constant() string { return g.pick("a", "b", "c", "d") }

func (g generator) program() (clauses, premises, conclusion string) {
	var text strings.Builder
	text.WriteString(":- table p/2, q/2.\n")
	for range 4 {
		fmt.Fprintf(&text, "e(%s, %s). ", g.constant(), g.constant())
	}
	fmt.Fprintf(&text, "u(%s). u(%s). v(%s). dom(a). dom(b). dom(c). dom(d).\n", g.constant(), g.constant(), g.constant())
	text.WriteString(g.pick("p(X, X) :- dom(X).", "p(X, Y) :- e(X, Y).", "p(a, Y) :- u(Y).", "p(a, b).", "p(X, Y) :- u(X), v(Y). p(c, c).") + "\n")
	for range 1 + g.IntN(2) {
		text.WriteString(g.pick(
			"p(X, Z) :- p(X, Y), e(Y, Z).", "p(X, Z) :- e(X, Y), p(Y, Z).", "p(X, Z) :- e(Y, Z), u(X), p(X, Y).",
			"p(X, Z) :- p(Y, X), e(Y, Z).", "p(X, b) :- p(X, Y), v(Y).", "p(X, Z) :- q(X, Y), e(Y, Z).",
		) + "\n")
	}
	text.WriteString(g.pick("q(X, Y) :- p(X, Y).", "q(X, Y) :- p(Y, X), u(X).", "q(X, Y) :- p(X, Y). q(d, d).") + "\n")
	text.WriteString(g.pick("w(Y, X) :- u(X), p(X, Y).", "w(X, Y) :- p(X, Y). w(a, Y) :- q(Z, Y), v(Z).", "w(X, X) :- p(X, _).") + " ww(X, Y) :- w(Y, X).\n")
	call := g.pick("w(X, Y)", "ww(X, Y)", "p(X, Y)", "p(X, Y)", "q(X, Y)", "p(X, X), X = Y", "p(a, Y), X = a", "p(X, _), dom(Y)", "p(_, Y), dom(X)")
	premises = g.pick("%s", "u(X), %s", "%s, v(Y)", "u(X), %s, v(Y)", "%s, e(Y, X)", "v(Y), e(X, W), %s, u(W)")
	premises = fmt.Sprintf(premises, call)
	if g.IntN(5) == 0 {
		premises += g.pick(" ; q(X, Y), v(X), u(Y)", " ; e(X, Y), u(Y)")
	}
	return text.String(), premises, g.pick("false", "false", "u(Y)", "dom(X)", "dom(Y)", "e(X, Y)")
}

func TestViewsAgreeWithTheEngine(t *testing.T) {
	verdicts := map[trace.Verdict]int{}
	for seed := range uint64(*programs) {
		clauses, premises, conclusion := generator{rand.New(rand.NewPCG(seed, 0))}.program()
		text := fmt.Sprintf("%s:- theorem(t, (%s => %s)).\n", clauses, premises, conclusion)
		got, err := decide(t, text)
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		verdicts[got]++
		if got != "" && (got == trace.Refuted) != hasAnswer(t, clauses, fmt.Sprintf(`(%s), \+ %s`, premises, conclusion)) {
			t.Fatalf("wrongly %s:\n%s", got, text)
		}
	}
	t.Log(verdicts)
	if verdicts[trace.Proved] < *programs/10 || verdicts[trace.Refuted] < *programs/10 {
		t.Errorf("too few claims were decided: %v", verdicts)
	}
}

// decide gives the claim t to the search for an invariant alone. An error is a step that the kernel refused.
func decide(t *testing.T, text string) (trace.Verdict, error) {
	theory := must(must(statement.Read(syntax.Source{Data: []byte(text)})).Theory(nil))
	recorder := must(proof.NewRecorder(theory.Root().Source()))
	attempt := invariant.New(strategy.Setting{Recorder: recorder}).Start(must(theory.Problem("t")))
	if attempt.Run == nil {
		return "", nil
	}
	o, err := attempt.Run(t.Context(), func(write func() error) error { return write() })
	return o.Result.Verdict, err
}

func hasAnswer(t *testing.T, clauses, goal string) bool {
	e := engine.New(engine.Options{})
	defer e.Close()
	if err := e.Consult(t.Context(), syntax.Source{Data: []byte(clauses)}); err != nil {
		t.Fatal(err)
	}
	rows := must(e.Query(t.Context(), goal))
	defer rows.Close()
	return rows.Next()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
