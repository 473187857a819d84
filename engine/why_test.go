package engine_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// transcript returns all that a query writes and answers. With why, it also
// checks each explanation.
func transcript(t *testing.T, program, goal string, why bool) string {
	t.Helper()
	var out strings.Builder
	e := engine.New(engine.Options{Output: &out, Why: why})
	defer e.Close()
	if err := e.Consult(t.Context(), syntax.Source{Name: "t.pl", Data: []byte(program)}); err != nil {
		t.Fatal(err)
	}
	rows, err := e.Query(t.Context(), goal)
	if err != nil {
		t.Fatal(err)
	}
	var answers []string
	for rows.Next() {
		answers = append(answers, fmt.Sprint(syntax.Format(term.List(rows.Terms()...)), rows.Undefined()))
		if !why {
			continue
		}
		steps, err := rows.Why(t.Context())
		if _, residualErr := rows.Residual(t.Context()); err != nil || residualErr != nil {
			t.Fatal(err, residualErr)
		}
		if undefined := checkProof(t, steps, nil); undefined != rows.Undefined() {
			t.Errorf("%s\n%s: the proof of %s has an undefined step: %v", program, goal, answers[len(answers)-1], undefined)
		}
	}
	if why && answers == nil && rows.Err() == nil {
		if steps, err := rows.Why(t.Context()); err != nil || len(steps) == 0 {
			t.Errorf("%s\n%s: no reason for the failure: %v", program, goal, err)
		}
	}
	if strings.Contains(program, ":- table") {
		slices.Sort(answers)
	}
	return fmt.Sprint(out.String(), answers, rows.Err())
}

// checkProof refuses a goal that is proved from itself, and reports whether a step is undefined.
func checkProof(t *testing.T, steps []*engine.Step, above []term.Term) (undefined bool) {
	for _, s := range steps {
		if slices.ContainsFunc(above, func(g term.Term) bool { return term.Equal(g, s.Goal) }) {
			t.Fatalf("%s is proved from itself", syntax.Format(s.Goal))
		}
		if s.Kind == engine.StepUndefined || s.Kind != engine.StepNegation && checkProof(t, s.Steps, append(above, s.Goal)) {
			undefined = true
		}
	}
	return undefined
}

func TestWhyChangesNoAnswerAndNoOutput(t *testing.T) {
	const program = `
		n(1). n(2). n(3).
		first(X) :- n(X), !.
		first(none).
		branch(X) :- ( n(X), X > 1, ! ; X = 9 ).
		branch(8).
		twice(X, Y) :- n(X), !, n(Y), Y > 1, !.
		local(X) :- ( n(X), ! -> true ; true ).
		local(7).
		opaque(G) :- G.
		opaque(_).
		soft(X) :- ( n(X) *-> write(X) ; X = 0 ).
		boom(X) :- n(X), write(X), X > 1, throw(at(X)).
		add(X, S0, S) :- S is S0 + X.
		ab --> [a], !, ab.
		ab --> [b].
		:- dynamic count/1.
		count(0).
		tick :- retract(count(N)), M is N + 1, assertz(count(M)).
		:- table loud/1, best(max), all(lattice(join/3)).
		loud(X) :- n(X), write(X), tick.
		loud(X) :- loud(Y), X is Y * 2, X < 9.
		best(X) :- n(X).
		all([X]) :- n(X).
		join(A, B, C) :- append(A, B, C).
		:- table up/1.
		up(X) :- ( n(0), ! ; n(9) -> !, fail ; up(Y), Y < 2, X is Y + 1 ; X = 0 ).
		late(X) :- ( n(X), X > 2, ! ; X = 0 ), ( X = 0 -> true ; X > 5 -> ! ; write(X) ).
		late(9).
		ignore(_) :- write(mine).
		bad :- atom_length(_, _).`
	for _, goal := range []string{
		"first(X)", "first(none)", "branch(X)", "twice(X, Y)", "local(X)", "opaque((n(X), !))", "soft(X)", "soft(5)",
		"catch(boom(_), at(X), n(Y))", "boom(X)", "n(X), !", "call((n(X), !)) ; X = 5", "G = !, n(X), G", "once(n(X))",
		`n(X), \+ (n(Y), write(Y), Y > X)`, "foldl(add, [1,2], 0, S)", "maplist(n, [X, Y])", "phrase(ab, [a,a,b])",
		"tick, tick, count(N)", "loud(X), count(N)", "loud(8), loud(_), count(N)", "findall(X, loud(X), L), length(L, N), loud(4)",
		"up(X)", "late(X)", "late(0)", "best(X)", "best(1)", "all(L)", "ignore(fail)", "bad", "dif(X, 1), n(X)", "user:n(X)", "call(user:n, X)",
		"assertz((d(X) :- n(X), !)), assertz(d(4)), d(Y)", "loud(2), abolish_all_tables, loud(2)",
	} {
		if plain, why := transcript(t, program, goal, false), transcript(t, program, goal, true); plain != why {
			t.Errorf("%s:\nplain    %s\nwith why %s", goal, plain, why)
		}
	}
}

func TestWhyOnRandomControl(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var body func(depth int) string
	body = func(depth int) string {
		if depth == 0 || random.IntN(5) == 0 {
			return []string{"!", "n(X)", "n(Y)", "X == 2", "fail", "write(w)", "true"}[random.IntN(7)]
		}
		return fmt.Sprintf([]string{
			"(%s, %s, %s)", "(%s, %s ; %s)", "(%s -> %s ; %s)", "(%s *-> %s ; %s)", "((%s -> %s), %s)", `(%s, \+ %s, call(%s))`,
		}[random.IntN(6)], body(depth-1), body(depth-1), body(depth-1))
	}
	for range 150 {
		program := fmt.Sprintf("n(1). n(2).\np(X, Y) :- %s.\np(last, last).\n", body(3))
		if plain, why := transcript(t, program, "p(X, Y)", false), transcript(t, program, "p(X, Y)", true); plain != why {
			t.Fatalf("%splain    %s\nwith why %s", program, plain, why)
		}
	}
}

func TestWhyOnRandomProgramsWithNegation(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 80 {
		program := ":- table p/1.\n"
		for range 4 + random.IntN(10) {
			program += fmt.Sprintf("p(%d) :- true", random.IntN(6))
			for range random.IntN(4) {
				program += fmt.Sprintf([]string{", p(%d)", ", tnot(p(%d))", ", tnot(p(%d))", ", p(_), %d >= 0"}[random.IntN(4)], random.IntN(6))
			}
			program += ".\n"
		}
		for _, goal := range []string{"p(X)", "between(0, 5, X), p(X)", "tnot(p(0))"} {
			if plain, why := transcript(t, program, goal, false), transcript(t, program, goal, true); plain != why {
				t.Fatalf("%s%s:\nplain    %s\nwith why %s", program, goal, plain, why)
			}
		}
	}
}

func TestWhyIsDeepAndShared(t *testing.T) {
	e := engine.New(engine.Options{Why: true})
	defer e.Close()
	const program = "walk([]).\nwalk([_|T]) :- walk(T).\nboth(0).\nboth(s(N)) :- both(N), both(N).\n"
	if err := e.Consult(t.Context(), syntax.Source{Name: "t.pl", Data: []byte(program)}); err != nil {
		t.Fatal(err)
	}
	rows, err := e.Query(t.Context(), "both(s(s(0))), length(_L, 20000), walk(_L)")
	if err != nil || !rows.Next() {
		t.Fatal(err, rows.Err())
	}
	steps, err := rows.Why(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if both := steps[0].Steps; both[0] != both[1] {
		t.Error("equal subproofs are not shared")
	}
	depth, s := 0, steps[2]
	for ; len(s.Steps) > 0; s = s.Steps[0] {
		depth++
	}
	if depth != 20000 || s.Pos.Line != 1 {
		t.Errorf("the proof is %d deep and ends at line %d", depth, s.Pos.Line)
	}
}
