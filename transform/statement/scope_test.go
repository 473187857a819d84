package statement_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/testtext"
	"github.com/pleat/pleat/transform"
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

const facts = ` p(a). p(f(_)). q(a, b). q(b, f(a)). q(X, X). twice(G) :- G, \+ \+ G.`

// Whatever passes the groundness check has the same answers in Prolog as in the logical reading.
func TestRandomBodies(t *testing.T) {
	const system = facts + `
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
		if _, problem := stated(t, text); problem == nil {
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

// The premise of a theorem holds of some values just when Prolog, given them, says so.
func TestRandomPremises(t *testing.T) {
	random, accepted := rand.New(rand.NewPCG(5, 6)), 0
	for range *randomBodies {
		premise := strings.NewReplacer("aggregate_all", "aggregate_all", "|_]", "]", "f(S)", "f(Z)", "f(_)", "f(Z)", "_", "W").Replace(scopes.Derive(random, "<g>", 3))
		theory, problem := stated(t, facts+" :- theorem(c, ("+premise+" => false)).")
		if problem == nil {
			continue
		}
		accepted++
		names := []string{"Unused"}
		for _, o := range problem.Obligations {
			names = append(names, o.Names...)
		}
		names = slices.Compact(slices.DeleteFunc(slices.Sorted(slices.Values(names)), func(name string) bool { return name == "" }))
		source := theory.Root().Source()
		for _, o := range problem.Obligations {
			var args []term.Term
			for i, name := range names {
				args = append(args, term.Var(slices.Index(append(slices.Clone(o.Names), names[:i+1]...), name)))
			}
			atoms, _ := term.Renumber(append([]term.Term{term.New("side", args...)}, o.Body...)...)
			source.Clauses = append(source.Clauses, transform.Clause{Head: atoms[0], Body: atoms[1:]})
		}
		var calls []term.Term
		for range trials {
			var args []term.Term
			for range names {
				args = append(args, []term.Term{term.Atom("a"), term.Atom("b"), term.New("f", term.Atom("a"))}[random.IntN(3)])
			}
			calls = append(calls, term.New("side", args...))
		}
		rule := " side(" + strings.Join(names, ", ") + ") :- " + premise + "."
		if got, want := answersIn(t, source, calls), engineAnswers(t, facts+rule, calls); !slices.Equal(got, want) {
			t.Errorf("%s\n got %q\nwant %q", rule, got, want)
		}
	}
	if accepted < *randomBodies/10 {
		t.Errorf("only %d premises were accepted", accepted)
	}
}

// stated returns the claim c of a text, or nil if it is refused.
func stated(t *testing.T, text string) (*statement.Theory, *statement.Problem) {
	file, err := statement.Read(syntax.Source{Name: "f.pl", Data: []byte(text)})
	if err != nil {
		t.Fatal(err)
	}
	theory, err := file.Theory(nil)
	if err != nil {
		t.Fatal(err)
	}
	problem, _ := theory.Problem("c")
	return theory, problem
}
