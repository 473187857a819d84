package cause

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/statement"
)

const program = `trans(s(_, _), never, _) :- fail.
clash(s(Ps, _)) :- memberchk(gone, Ps).
clash(s(Ps, _)) :- select(in(K), Ps, Rest), member(Other, Rest), Other \== idle.
at(I, P, s(Ps, _)) :- nth1(I, Ps, P).
crowd(s(Ps, _)) :- maplist(weight, Ps, Ws), sum_list(Ws, Sum), Sum > 1.
weight(idle, 0). weight(in(_), 1).
heard(s(_, Ms)) :- member(ask(_X), Ms), member(yes(_X, _), Ms).
spins(s(Ps, _)) :- ( Ps = [_, in(_), _, in(_)] -> true ; repeat, fail ).
:- symmetric(s(processes(_), set(ask(_) ; yes(_, id)))).
`

func TestFind(t *testing.T) {
	run, err := syntax.Parse(syntax.Pos{}, "[s([idle,idle,idle,idle],[]), s([idle,in(7),idle,in(8)],[ask(1),ask(2),yes(2,3)])]", nil)
	if err != nil {
		t.Fatal(err)
	}
	states, _ := term.Items(run.Term)
	for claim, want := range map[string]string{
		"ag(not(clash))": "clash:3 [2 4] K=7 Other=in(8) []",
		"not(ef(crowd))": "crowd:5 [2 4] Sum=2 []",
		"ag(not(heard))": "heard:7 [3] [ask(2),yes(2,3)]",
		"ag(implies(at(1,idle), or(at(2,idle), false)))": "at(1,idle):4 [1] []; not at(2,idle)",
		"ag(and(at(1,idle), not(deadlock)))":             "deadlock:0 [] []",
		"ag(not(spins))":                                 "spins:8 [2 4] []",
		"ag(clash)":                                      "",
		"ag(ef(not(clash)))":                             "",
	} {
		file, err := statement.Read(syntax.Source{Name: "f.pl", Data: []byte(program + ":- property(p, " + claim + ").")})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, c := range Find(t.Context(), file, file.Claims[0], nil, states) {
			text := fmt.Sprintf("%s:%d %v ", c.Predicate, c.Clause.Line, c.Processes)
			for _, b := range c.Bindings {
				text += b.Name + "=" + syntax.Format(b.Value) + " "
			}
			if text += syntax.Format(term.List(c.Items...)); !c.Holds {
				text = "not " + c.Predicate
			}
			got = append(got, text)
		}
		if got := strings.Join(got, "; "); got != want {
			t.Errorf("%s: got %s, want %s", claim, got, want)
		}
	}
}
