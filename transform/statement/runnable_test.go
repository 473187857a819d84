package statement_test

import (
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// writeBack translates a file, and writes the kernel's program for p as Prolog again.
func writeBack(t *testing.T, text string, p term.Functor) string {
	t.Helper()
	file, err := statement.Read(syntax.Source{Name: "f.pl", Data: []byte(text)})
	if err != nil {
		t.Fatal(err)
	}
	theory, err := file.Theory(nil)
	if err != nil {
		t.Fatal(err)
	}
	kernel, err := theory.Root().Start(nil, func(int) error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	program, err := kernel.Program(p)
	if err != nil {
		t.Fatal(err)
	}
	use, err := file.UseOf(p)
	if err != nil {
		t.Fatal(err)
	}
	runnable, err := statement.Write(p, program.Clauses(), use)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	var lines []string
	if runnable.Library != "" {
		lines = append(lines, ":- use_module(library("+string(runnable.Library)+")).")
	}
	for _, rule := range runnable.Rules {
		clause := rule.Head
		if n := len(rule.Body); n > 0 {
			clause = term.New(":-", clause, term.Chain(",", rule.Body[:n-1], rule.Body[n-1]))
		}
		lines = append(lines, syntax.Style{Quoted: true, Names: strings.Split("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "")}.Format(clause)+" .")
	}
	return strings.Join(lines, "\n")
}

func TestWrite(t *testing.T) {
	const clpfd = ":- use_module(library(clpfd)). "
	for text, want := range map[string]string{
		"p(X, Y) :- Y is X + 1.":                           "p(A,B):-B is A+1 .",
		"p(X, Y) :- length(X, Y), Y > 1.":                  "p(A,B):-length(A,B),B>1 .",
		"p(X, Y) :- between(1, X, Y).":                     "p(A,B):-between(1,A,B) .",
		"p(X, Y) :- X \\== Y.":                             "p(A,B):-A\\==B .",
		"p(X, Y) :- dif(X, Y).":                            "p(A,B):-dif(A,B) .",
		"p(X, Y) :- integer(X), Y is X.":                   "p(A,B):-integer(A),B is A .",
		"p(X, _) :- integer(X), 1 =< X, X =< 3.":           "p(A,B):-integer(A),1=<A,A=<3 .",
		"p(X, Y) :- between(1, X, Y). q(X) :- integer(X).": "p(A,B):-between(1,A,B) .",
		clpfd + "p(X, Y) :- Y #= X + 1.":                   "p(A,B):- #=(B,A+1) .",
		"p(X, Y) :- {Y = X / 2}.":                          "p(A,B):-{B=:=1r2*A} .",
		"p(X, Y) :- q(X), \\+ q(Y). :- table q/1.":         "p(A,B):-q(A),\\+q(B) .\nq(A):-fail .",
	} {
		if got := writeBack(t, text, term.Functor{Name: "p", Arity: 2}); !strings.HasSuffix(got, want) {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

// Folding and restating can put a negation before the goal that binds its variable.
func TestWriteRefusesGoalsOutOfOrder(t *testing.T) {
	p, x := term.Functor{Name: "p"}, term.Var(0)
	facts := []transform.Clause{{Head: term.New("q", term.Atom("a"))}, {Head: term.New("r", term.Atom("b"))}}
	test, generator := transform.Negate(term.New("q", x)), term.New("r", x)
	if _, err := statement.Write(p, append(facts, transform.Clause{Head: p.Name, Body: []term.Term{generator, test}}), statement.Use{}); err != nil {
		t.Errorf("in order: %v", err)
	}
	if _, err := statement.Write(p, append(facts, transform.Clause{Head: p.Name, Body: []term.Term{test, generator}}), statement.Use{}); err == nil {
		t.Error("out of order: accepted")
	}
}
