package verbatim_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/verbatim"
)

const program = `
	pair(a, 1). pair(a, 2). pair(f(X), X).
	same(X, X).
	apart(X, Y) :- ( X == Y -> fail ; X \= Y ).
	first(X, Y) :- pair(X, Y), !.
	walk([], _). walk([X|Xs], Y) :- \+ same(X, Y), walk(Xs, Y).
`

type generator struct{ *rand.Rand }

func (g generator) one(of ...string) string { return of[g.IntN(len(of))] }

// fill puts a random term for each % in a form.
func (g generator) fill(form string) string {
	for strings.Contains(form, "%") {
		form = strings.Replace(form, "%", g.one("X", "X", "Y", "a", "f", "[]", "0", "1", "2", "(-7)", "1.0", `"s"`, "f(%)", "[%]", "[%|%]", "[f, %]"), 1)
	}
	return form
}

func (g generator) goal() string {
	number := func() string { return g.one("0", "2", "(-7)", "7", "X", "9223372036854775807") }
	expression := func() string {
		return fmt.Sprintf("%s(%s, %s)", g.one("+", "-", "*", "//", "mod", "min", "max", "/"), number(), number())
	}
	call := g.one("pair", "same", "apart", "first", "walk", "member", "=") + "(%, %)"
	return g.fill(g.one(
		g.one("==", `\==`, `\=`, "@<", "@>=", "=..", "=..", "memberchk")+"(%, %)",
		g.one("var", "nonvar", "atom", "atomic", "number", "integer", "float", "compound", "callable", "is_list", "ground")+"(%)",
		g.one("functor", "arg")+"(%, %, %)", "functor(%, X, Y)", "arg(1, %, %)",
		g.one("<", "=<", "=:=", `=\=`, ">", ">=")+"("+expression()+", "+number()+")", "% is "+expression(),
		`\+ `+call, "once("+call+")", "once(("+call+" ; % = %))", "call(pair(%), %)",
	))
}

// An outcome must be what the engine does with the goal, whatever its variables are bound to first.
func TestDecisionsHoldForEveryInstance(t *testing.T) {
	src := syntax.Source{Name: "test.pl", Data: []byte(program)}
	text, err := statement.Read(src)
	if err != nil {
		t.Fatal(err)
	}
	file, err := verbatim.Read(text.Clauses, 100, func(int) error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	e := engine.New(engine.Options{})
	defer e.Close()
	if err := e.Consult(t.Context(), src); err != nil {
		t.Fatal(err)
	}
	answers := func(query string) (found []string) {
		rows, err := e.Query(t.Context(), query+", acyclic_term(X-Y)")
		if err != nil {
			t.Fatal(query, err)
		}
		defer rows.Close()
		for rows.Next() {
			values, _ := term.Renumber(rows.Terms()[:2]...)
			found = append(found, syntax.Format(term.List(values...)))
		}
		if rows.Err() != nil && !strings.Contains(rows.Err().Error(), "(=..)/2: type error") {
			t.Errorf("%s: %v", query, rows.Err())
		}
		return found
	}
	g, decided := generator{rand.New(rand.NewPCG(1, 1))}, 0
	for range 2000 {
		written := g.goal()
		parsed, err := syntax.Parse(syntax.Pos{}, written, nil)
		if err != nil {
			t.Fatal(written, err)
		}
		outcomes, ok := file.Decide(parsed.Term)
		if !ok {
			continue
		}
		decided++
		instead := "fail"
		for _, c := range outcomes {
			instead = "(" + written + ") = (" + syntax.Format(verbatim.Unwrapped(c.Head)) + ")"
			for _, atom := range c.Body {
				instead += ", " + syntax.Format(verbatim.Unwrapped(atom))
			}
		}
		instance := "_ = X-Y, " + g.one("true", "X = Y", "X = a", "X = f(Y)", "X = 1, Y = 2", "X = [], Y = f(a)") + ", "
		if want, got := answers(instance+written), answers(instance+instead); !slices.Equal(got, want) {
			t.Errorf("after %s%s gives %v, but is decided as %s, which gives %v", instance, written, want, instead, got)
		}
	}
	if decided < 500 {
		t.Errorf("only %d goals were decided", decided)
	}
}
