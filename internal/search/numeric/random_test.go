package numeric

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/internal/fixture"
	"github.com/pleat/pleat/transform"
)

var programs = flag.Int("programs", 150, "how many random programs to solve")

// A generator writes clauses for p/3 and q/3, whose arguments are a control term and two numbers.
type generator struct {
	*rand.Rand
	guard string
}

func (g generator) pick(options ...string) string { return options[g.IntN(len(options))] }

func (g generator) sum() string {
	return g.pick("X", "Y", "X", "Y", "Z", "X+Y", "X-Y", "2*X", "0") + g.pick("", "", "+1", "-1", "+2", "+3")
}

func (g generator) test() string {
	return g.pick("", `\+ `) + g.pick(g.sum()+" =< "+g.sum(), g.sum()+" =< "+g.sum(), g.sum()+" =:= "+g.sum(),
		"C = a", "X = Y", "busy(C)", "near(X, Y)", "even(X)", "in(C, [a, 1])")
}

func (g generator) call(x, y string) string {
	return g.pick("p", "p", "q") + "(" + g.pick("C", "C", "C", "a", "b", "1", "w(Z)", "w(X)", "n(a, Z)", "n(D, _)") + ", " + x + ", " + y + ")"
}

func (g generator) body() []string {
	body := []string{g.call("X", "Y")}
	if g.IntN(4) == 0 {
		body = append(body, g.call(g.pick("X", "Y", "Z"), g.pick("Y", "Z")))
	}
	body = append(body, g.guard+"(X)", g.guard+"(Y)", g.guard+"(Z)")
	for range g.IntN(3) {
		body = append(body, g.test())
	}
	return body
}

func (g generator) clauses() []string {
	clauses := []string{
		"busy(w(_))", "busy(b)", "in(X, [X|_])", "in(X, [_|Xs]) :- in(X, Xs)",
		fmt.Sprintf("near(X, Y) :- %s(D), D =:= X-Y, D =< 1, -1 =< D", g.guard),
		`even(X) :- integer(X), integer(Q), Q*2 =< X, \+ Q*2+2 =< X, X =:= Q*2`,
		"p(a, 0, 0)", fmt.Sprintf("q(%s, X, 1) :- %s(X), 0 =< X", g.pick("b", "1", "_"), g.guard),
	}
	for range 2 + g.IntN(4) {
		body := append(g.body(), g.guard+"(U)", g.guard+"(V)", "U =:= "+g.pick("X", g.sum()), "V =:= "+g.pick("Y", g.sum()))
		clauses = append(clauses, g.call("U", "V")+" :- "+strings.Join(body, ", "))
	}
	return clauses
}

func clause(text string) transform.Clause {
	t := parse(text)
	if rule, ok := term.As(t, ":-", 2); ok {
		return transform.Clause{Head: rule.Arg(0), Body: term.Flatten(",", rule.Arg(1))}
	}
	return transform.Clause{Head: t}
}

// The kernel is the oracle: it must accept every invariant, and every counterexample in which all can be seen.
func TestTheKernelAcceptsWhatIsFound(t *testing.T) {
	var proved, refuted, open int
	for seed := range uint64(*programs) {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 1))}
		g.guard = g.pick("integer", "integer", "'$rational'")
		var source transform.Source
		text := g.clauses()
		for _, c := range text {
			source.Clauses = append(source.Clauses, clause(c))
		}
		r := fixture.Must(proof.NewRecorderWithin(context.Background(), transform.Seal(source), nil))
		p := New(program.New(program.FromKernel(r.Kernel())))
		for range 3 {
			query := "false :- " + strings.Join(append(g.body(), g.test(), g.test()), ", ")
			inv, err := p.Solve(fixture.Meter().Sub(30*millisecond), clause(query))
			unsafe, _ := errors.AsType[*Unsafe](err)
			switch {
			case err == nil:
				proved++
				_, err = inv.Certify(fixture.Meter(), r)
				glossary{}.describe(inv.Conjuncts(), func(atom term.Term) term.Term { return atom })
			case unsafe != nil && term.Ground(term.List(unsafe.Derivation...)):
				refuted++
				_, err = p.refute(fixture.Meter(), r, clause(query), unsafe.steps)
			default:
				open, err = open+1, nil
			}
			if err != nil {
				t.Errorf("seed %d: %v\n%s.\n%s.", seed, err, strings.Join(text, ".\n"), query)
			}
		}
	}
	t.Logf("%d proved, %d refuted, %d open", proved, refuted, open)
	if proved < *programs || refuted < *programs/3 || open > *programs/2 {
		t.Error("too few were decided")
	}
}
