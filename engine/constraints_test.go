package engine_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"os"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

const constraintProgram = `
:- use_module(library(clpq)).
:- use_module(library(clpfd)).
:- table nat/1, wider/1, mixed/1, apart/2, doubtful/1, best(_, min).
nat(0).
nat(N) :- {N = M + 1}, nat(M).
wider(1).
wider(X) :- {X > 2}.
wider(X) :- {X > 0}.
wider(X) :- wider(Y), {X > Y}.
mixed(X) :- X #> 0.
mixed(X) :- {X > 5}.
apart(X, T) :- dif(X, a), {T >= 0}.
apart(X, T) :- apart(X, U), dif(X, a), {T >= U + 1}.
doubtful(X) :- {X > 0}, undefined.
doubtful(X) :- {X > 1}.
best(a, X) :- {X > 0}.
:- table either/1, hop/1, notOne/1, whole/1, bound/2, outer/1, c/1, d/1.
notOne(X) :- \+ X = 1.
either(X) :- {X > 5}.
either(X) :- {X < 0}.
hop(X) :- X in 0..2.
hop(X) :- X in 0..3, hop(Y), Z in 0..1, dif(X-Y, Z-0).
below(X) :- {X < 3}.
whole(X) :- integer(X).
bound(_, Y) :- nonvar(Y).
outer(X) :- notOne(X).
c(1) :- tnot(d(1)).
c(1) :- d(2).
c(X) :- d(3), {X > 0}.
d(1) :- c(_), fail.
d(2) :- c(X), X == 1 ; true.
d(3) :- c(_).
positive(2, X) :- X > 0.
factorial(0, 1).
factorial(N, F) :- N #> 0, M #= N - 1, F #= N * G, factorial(M, G).
churn(0) :- !.
churn(N) :- X #> 0, dif(X, Y), Y = 0, X = N, M is N - 1, churn(M).
grow(X) :- {Y > X}, grow(Y).
`

func constraintEngine(t *testing.T, options engine.Options) *engine.Engine {
	t.Helper()
	e := engine.New(options)
	t.Cleanup(func() { e.Close() })
	if err := e.Consult(t.Context(), syntax.Source{Name: "m.pl", Data: []byte(constraintProgram)}); err != nil {
		t.Fatal(err)
	}
	return e
}

// answersOf writes the values and constraints of each answer, with variables A, B and so on, and then any error.
func answersOf(ctx context.Context, e *engine.Engine, goal string) (string, error) {
	rows, err := e.Query(ctx, goal)
	if err != nil {
		return "", err
	}
	var answers []string
	for style := (syntax.Style{Ops: e.Ops(), Names: strings.Split("ABCDEF", "")}); rows.Next(); {
		text := style.Format(term.List(append(rows.Terms(), rows.Constraints()...)...))
		answers = append(answers, text[1:len(text)-1])
	}
	return strings.Join(answers, " | "), rows.Err()
}

func TestConstraints(t *testing.T) {
	e := constraintEngine(t, engine.Options{})
	for goal, want := range map[string]string{
		"{X >= 1, X < 7/2, Y = 2*X+1}":                         "A,B,{B=2*A+1,A>=1,A<7r2}",
		"{X = Y + _D, _D > 0}":                                 "A,B,{A>B}",
		"{X >= Y, Y >= Z, Z >= X, X+Y+Z = 1}":                  "1r3,1r3,1r3",
		"{X*Y = 6}":                                            "A,B,{A*B=6}",
		"{X*Y = 6}, X = 4":                                     "4,3r2",
		"{X = 6/Y}, member(Y, [0, 4])":                         "3r2,4",
		"{_X*_X = 2}, Y = 1":                                   "1,{A*A=2}",
		"{X = 1 ; X = 2}, {Y = 0.25*X}":                        "1,1r4 | 2,1r2",
		`{X =\= Y}, member(X-Y, [Z-Z, 1-1, 1-2]), Z = z`:       "1,2,z",
		"{X =< Y, Y =< X}, dif(X, Y)":                          "",
		"{X >= 2, Y >= 3, X+2*Y =< 20}, maximize(X+Y)":         "14,3",
		`{_X > 2}, inf(_X, I), \+ sup(_X, _)`:                  "2",
		`{_X > 2}, entailed(_X > 1), \+ entailed(_X > 3), Y=y`: "y",
		"{X = Y + 1}, Y = 2, Z is X * 2, integer(X), X == 3":   "3,2,6",
		"{X = Y - 1}, positive(Y, X)":                          "1,2",
		`{_X > 0}, _X \= 0, \+ _X \= 1, Y = y`:                 "y",
		"{X > 0}, ( X = 0 -> Y = yes ; Y = no )":               "A,no,{A>0}",
		"catch(({X > 0}, X = a), error(E, _), true)":           "A,type_error(rational,a)",
		"catch(({_X > 1}, throw(b(_X))), b(Y), true)":          "A,{A>1}",
		"findall(_X, (member(_K, [1,2]), {_X > _K}), L)":       "[A,B],{A>1,B>2}",
		"_X #> _Y, copy_term(_X-_Y, C)":                        "A-B,A#>B",
		"{_X > 1}, copy_term(_X, Y, Goals)":                    "A,[{A>1}]",
		"{_X >= 1, _X =< _Y}, dump([_X,_Y], [x,y], L)":         "[x>=1,x=<y]",
		"{X > 0, X < 1/100}, Y #< -3, ground_constraints(X-Y)": "1r200,-4",

		"dif(f(X,Y), f(1,2)), X = 1": "1,A,dif(A,2)",
		"dif(X, _Y)":                 "A",
		"dif(X, Y), X = f(A), Y = f(B), member(A-B, [1-1,1-2])": "f(1),f(2),1,2",

		`X in 1..10, X #\= 5, _Y #= X+2, fd_dom(_Y, D)`: `A,3..6\/8..12,A in 1..10,A#\=5`,
		"2*X #= 2*Y+1":            "",
		"X #> Y, Y #> X":          "",
		"X*X #= 2":                "",
		"X mod 3 #= 1, X in 2..6": "4",
		"X #> 0, {X < 3/2}":       "1",
		"[X,Y,Z] ins 1..2, all_different([X,Y,Z])":                  "",
		`\+ ([_X,_Y,_Z] ins 1..2, all_distinct([_X,_Y,_Z])), Y = y`: "y",
		"factorial(N, 120)":                                            "5",
		"X in 1..3 \\/ 1000, labeling([down], [X])":                    "1000 | 3 | 2 | 1",
		"length(L, 2), L ins 0..2, sum(L, #=, 3), label(L)":            "[1,2] | [2,1]",
		"element(I, [3,5,9], V), V #> 3, label([I])":                   "2,5 | 3,9",
		"[X,Y] ins 0..5, X+Y #=< 6, once(labeling([max(X*Y)], [X,Y]))": "3,3",

		"{X =< 2}, nat(X)": "0 | 1 | 2",
		"wider(X)":         "A,{A>0}",
		"mixed(X)":         "A,A in 1..sup | A,{A>5}",
		"apart(X, T)":      "A,B,{B>=0},dif(A,a)",
		"doubtful(X)":      "A,{A>0} | A,{A>1}",
		"{_X =< 3}, nat(_X), _X = 0, abolish_table_subgoals(nat(_)), {Y =< 1}, nat(Y)": "0 | 1",
		"setof(_X, (hop(_X), label([_X])), L)":                                         "[0,1,2,3]",
		"c(X)":                                                                         "A,{A>0}",

		// A subgoal that has tested its variables does not answer for their values.
		"( {_X > 0}, notOne(_X) ; X = 2, notOne(X) )":                "2",
		"( {_X > 0}, notOne(_X) ; {X > 1}, notOne(X) )":              "A,{A>1}",
		"( {_X > 0}, whole(_X) ; X = 2, whole(X) )":                  "2",
		"( {_X > 0}, bound(_X, _) ; X = 2, bound(1, X) )":            "2",
		"( {_X > 0}, ( notOne(_X) ; outer(_X) ) ; X = 2, outer(X) )": "2",
	} {
		if got, err := answersOf(t.Context(), e, "abolish_all_tables, "+goal); got != want || err != nil {
			t.Errorf("%s\n got %s (%v)\nwant %s", goal, got, err, want)
		}
	}
}

func TestConstraintErrors(t *testing.T) {
	e := constraintEngine(t, engine.Options{})
	for goal, want := range map[string]string{
		"{X = a}":                       "expected clpq expression, found a",
		"{X}":                           "not sufficiently instantiated",
		"X #= 1r2":                      "expected clpfd expression, found 1r2",
		"X in a..3":                     "expected clpfd domain",
		"X #> 0, label([X])":            "no lower or no upper bound",
		"X*X #= 2*Y*Y, X #> 0":          "cannot decide whether",
		`\+ {X*X = 2}`:                  "cannot decide whether",
		"X #> 0, inf(X, I)":             "only under linear constraints on rationals",
		"X // Y #= 1 #<==> B":           "a divisor must be a number",
		"X #= 2^(10^10)":                "more than 2^24 bits",
		"X = X+1, X #= Y":               "cyclic",
		"{X > 1}, nb_setval(k, X)":      "cannot keep a constraint",
		"dif(X, a), not_exists(nat(X))": "cannot keep a constraint",
		"best(a, X)":                    "a table with modes cannot keep a constraint",
	} {
		if got, err := answersOf(t.Context(), e, goal); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %s (%v), want %q", goal, got, err, want)
		}
	}
}

func TestConstraintsKeepToTheMemoryLimit(t *testing.T) {
	e := constraintEngine(t, engine.Options{Memory: 8 << 20})
	if got, err := answersOf(t.Context(), e, "churn(50000), X = done"); got != "done" {
		t.Errorf("a loop that binds all that it constrains: %v", err)
	}
	if _, err := answersOf(t.Context(), e, "grow(0)"); !errors.Is(err, engine.ErrMemory) {
		t.Errorf("got %v, want the memory limit", err)
	}
}

// outline writes steps with their constraints, each followed in brackets by those that it rests on.
func outline(steps []*engine.Step) string {
	var parts []string
	for _, s := range steps {
		text := string(s.Kind)
		if s.Goal != nil {
			text += syntax.Style{Names: []string{"A", "B"}}.Format(term.List(append([]term.Term{s.Goal}, s.Constraints...)...))
		}
		if s.Steps != nil {
			text += "(" + outline(s.Steps) + ")"
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, " ")
}

func TestExplanationsHaveConstraints(t *testing.T) {
	for goal, want := range map[string]string{
		"either(X), {X < 1}": "clause[either(A),{A<0}](builtin[{A<0}]) builtin[{A<1}]",
		"{X > 5}, {X < 2}":   "false[{A<2},{A>5}]",
		"{X > 1}, either(X), either(7)": "builtin[{A>1}] clause[either(A),{A>5}](builtin[{A>5}]) " +
			"entailed[either(7)](clause[either(A),{A>5}](builtin[{A>5}]))",
		"{X > 1}, below(X)":                "builtin[{A>1}] clause[below(A),{A>1,A<3}](builtin[{A<3}])",
		"( {X > 0}, whole(X) ; whole(2) )": "clause[whole(2)](builtin[integer(2)])",
	} {
		rows, err := constraintEngine(t, engine.Options{Why: true}).Query(t.Context(), goal)
		if err != nil {
			t.Fatal(err)
		}
		rows.Next()
		if steps, err := rows.Why(t.Context()); outline(steps) != want {
			t.Errorf("%s\n got %s (%v)\nwant %s", goal, outline(steps), err, want)
		}
		rows.Close()
	}
}

func TestNamesOfClpfdNeedTheLibrary(t *testing.T) {
	_, err := answersOf(t.Context(), countingEngine(t), "label([])")
	if !strings.Contains(fmt.Sprint(err), "use_module(library(clpfd))") {
		t.Errorf("got %v", err)
	}
}

func TestScanOfAFraction(t *testing.T) {
	rows := atFirstRow(t, countingEngine(t), "X is 1 rdiv 4, Y = X, Z = 2")
	defer rows.Close()
	var x, z *big.Rat
	var y float64
	if err := rows.Scan(&x, &y, &z); err != nil || x.String() != "1/4" || y != 0.25 || z.String() != "2/1" {
		t.Errorf("got %v, %v, %v (%v)", x, y, z, err)
	}
	if rows.Scan(new(int), nil, nil) == nil {
		t.Error("a fraction was stored in an int")
	}
}

func TestConstraintBenchmarksGiveTheirResults(t *testing.T) {
	const folder = "../testdata/bench/"
	table, err := os.ReadFile(folder + "expected.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(table)) {
		row := strings.Split(line, "\t")
		if !strings.HasPrefix(row[0], "constraints/") {
			continue
		}
		e := engine.New(engine.Options{})
		source, err := syntax.Open(folder + row[0])
		if err == nil {
			err = e.Consult(t.Context(), source)
		}
		if got, failure := answersOf(t.Context(), e, "bench(R)"); got != row[1] {
			t.Errorf("%s: got %s (%v), want %s", row[0], got, errors.Join(err, failure), row[1])
		}
		e.Close()
	}
}
