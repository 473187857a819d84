package statement_test

import (
	"flag"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/testtext"
	"github.com/pleat/pleat/transform/statement"
)

var randomBodies = flag.Int("bodies", 300, "how many random bodies to try")

// scopes makes bodies in which a few variables meet in every kind of negation and test.
var scopes = testtext.Grammar{
	"v": {"S", "T", "X", "Y", "X", "S", "_"},
	"t": {"<v>", "<v>", "<v>", "a", "b", "f(Z)", "f(<w>)"},
	"w": {"S", "_"}, // no term can be cyclic
	"g": {
		"p(<t>)", "q(<t>, <t>)", "p(Z)", "<t> = <t>", `<t> \= <t>`, "<t> == <t>", `<t> \== <t>`, "<t> @< <t>", "memberchk(<t>, [a, <t>])",
		"(<g>, <g>)", "(<g>, <g>)", "(<g> ; <g>)", `\+ <g>`, `\+ <g>`, "forall(<g>, <g>)", "once(<g>)", "call(<g>)", "twice(<g>)",
		"(<g> -> <g> ; <g>)", "(<g> -> <g>)", "(<t> = <t>, <g> -> <g> ; <g>)",
		`findall(<t>, (member(<t>, [a, f(b), <t>]), \+ <g>), [<t>|_])`, "aggregate_all(count, (member(<t>, [a, b, f(a)]), once(<g>)), 1)",
		"exclude(q(<t>), [a, b], [<t>|_])", `maplist(\=(<t>), [<t>])`,
	},
}

// Whatever passes the groundness check has the same answers in Prolog as in the logical reading.
func TestRandomBodies(t *testing.T) {
	const system = `
		p(a). p(f(_)). q(a, b). q(b, f(a)). q(X, X). twice(G) :- G, \+ \+ G.
		answer(S, T) :- trans(S, U), U = T.
		init(a). :- property(c, ag(true)).
	`
	var calls []term.Term
	values := []string{"a", "b", "c", "f(a)"}
	for _, s := range values {
		for _, next := range values {
			calls = append(calls, parse(t, "answer("+s+", "+next+")").Term)
		}
	}
	random, accepted := rand.New(rand.NewPCG(3, 4)), 0
	for range *randomBodies {
		rule := scopes.Derive(random, "trans(S, T) :- <g>, <g>.", 3)
		text := rule + system
		if !takes(t, text) {
			continue
		}
		accepted++
		got, want := logicalAnswers(t, text, calls), engineAnswers(t, text, calls)
		if strings.Join(got, ",") != strings.Join(want, ",") {
			t.Errorf("%s\n got %q\nwant %q", rule, got, want)
		}
	}
	if accepted < *randomBodies/10 {
		t.Errorf("only %d bodies were accepted", accepted)
	}
}

func takes(t *testing.T, text string) bool {
	file, err := statement.Read(syntax.Source{Name: "f.pl", Data: []byte(text)})
	if err != nil {
		t.Fatal(err)
	}
	theory, err := file.Theory(nil)
	if err != nil {
		t.Fatal(err)
	}
	_, err = theory.Problem("c")
	return err == nil
}
