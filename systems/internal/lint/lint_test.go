package lint_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems/internal/lint"
	"github.com/pleat/pleat/transform/statement"
)

// The cases are added to this line.
const model = "init(s(idle, 0)). trans(s(idle, N), enter(N), s(inside, N)). p(s(idle, _)). q(s(inside, _)). at(P, s(P, _)). " +
	"nat(0). nat(s(X)) :- nat(X). le(0, _). le(s(X), s(Y)) :- le(X, Y).\n"

func read(t *testing.T, text string) *statement.File {
	t.Helper()
	file, err := statement.Read(syntax.Source{Name: "m.pl", Data: []byte(model + text)})
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func ambiguous(t *testing.T, text string) bool {
	file := read(t, text)
	return lint.Read(file).Ambiguity(file.Claims) != nil
}

func TestEveryOperatorCanClash(t *testing.T) {
	for _, form := range []string{
		"true", "false", "deadlock", "not(p)", "and(p, q)", "or(p, q)", "implies(p, q)", "ex(p)", "ax(p)", "ef(p)", "af(p)", "eg(p)", "ag(p)",
		"eu(p, q)", "au(p, q)", "ltl(p)", "mu(Z, p)", "nu(Z, p)", "box(a, p)", "dia(a, p)", "x(p)", "f(p)", "g(p)", "u(p, q)", "r(p, q)",
	} {
		own := strings.Replace(form, ")", ", _)", 1)
		if own == form {
			own += "(_)"
		}
		if claim := ":- property(c, ltl(" + form + "))."; ambiguous(t, claim) || !ambiguous(t, own+". "+claim) {
			t.Errorf("%s must be refused with %s, and only then", form, own)
		}
	}
}

func TestAmbiguity(t *testing.T) {
	for text, want := range map[string]bool{
		"deadlock(stuck). :- fair(deadlock). :- property(c, af(p)).":                                     true,
		":- dynamic deadlock/1. :- property(c, ag(deadlock)).":                                           true,
		"go :- assertz(deadlock(a)). :- property(c, ag(deadlock)).":                                      true,
		"r(q, p, _). :- property(c, ltl(r(p, q))).":                                                      true,
		"r(A, B, S) :- call(A, S), call(B, S). h(S) :- r(p, p, S). :- property(c, ltl(r(p, q))).":        true,
		"r(A, B, S) :- member(A-B, S). h(S) :- r(p, q, S). :- property(c, ltl(r(p, q))).":                true,
		"deadlock(stuck). :- property(c, ag(p)).":                                                        false,
		"deadlock(_, _). :- property(c, ag(deadlock)).":                                                  false,
		"r(p, q, _). :- property(c, ag(r(p, q))).":                                                       false,
		"f(X, Y) :- Y is X + 1. :- property(c, ltl(f(p))).":                                              false,
		"x(1, 2). :- property(c, ltl(and(x(p), ex(x(1))))).":                                             false,
		"g(X, s(X)). h(X, Y) :- g(X, Y). :- property(c, ltl(g(implies(p, q)))).":                         false,
		"and(0, _, 0). and(1, X, X). :- property(c, ag(and(p, q))).":                                     false,
		"forall(_, _, _). exists(_, _, _). :- property(c, and(forall(p, q), ltl(exists(p, deadlock)))).": false,
	} {
		if ambiguous(t, text) != want {
			t.Errorf("%s\nwant ambiguous = %v", text, want)
		}
	}
}

func TestWarnings(t *testing.T) {
	for text, want := range map[string][]string{
		":- theorem(c, (nat(Num) => le(Num, Nun))).":                                            {"c 2: Nun occurs once"},
		":- theorem(c, (le(Num, Num) => le(Nun, Nun))).":                                        {"c 2: Nun is on one side of c only, so any value will do for it: did you mean Num?"},
		":- theorem(c, (le(X, Y) <=> nat(X))).":                                                 {"c 2: Y occurs once"},
		":- theorem(c, (nat(X) => le(X, _Y), le(X, Z), nat(Z))).":                               nil,
		":- theorem(c, (le(Xs1, Xs1) => le(Xs2, Xs2))).":                                        nil,
		":- theorem(c, (nat(zero) => nat(0))).":                                                 {"c 2: the left side of c has no answer"},
		":- theorem(c, (le(s(0), 0) => false)).":                                                nil,
		":- assume(a, (le(X, Y) => nat(X))).\n:- property(c, p).":                               {"c 2: Y occurs once in a"},
		":- property(c, ltl(g(u(at(X-Y), x(at(Y-X)))))).":                                       {"c 2: in c, each state predicate has its own X", "c 2: in c, each state predicate has its own Y"},
		":- property(c, ag(and(at(X-X), and(at(_), at(_Any))))).":                               nil,
		":- property(c, ag(at(P))).":                                                            {"c 2: in c, P stands for some value"},
		":- property(c, nu(Z, and(box(_, Z), dia(enter(_), Z)))).":                              nil,
		":- property(c, nu(_Z, box(entre(_), dia(enter, true)))).":                              {"c 2: in c, nu does not use", "c 2: no transition has an action that matches enter,", "c 2: no transition has an action that matches entre(_)"},
		":- property(c, ag(not(at(insde)))).":                                                   {"c 2: neither init nor trans mentions insde: did you mean inside?"},
		":- property(c, ag(not(at(broken)))).":                                                  nil,
		"bad(s(isnide, _)).\n:- property(c, ag(not(bad))).":                                     {"c 2: neither init nor trans mentions isnide"},
		"bad(s(inside, _, _)).\n:- property(c, ag(not(bad))).":                                  {"c 2: neither init nor trans mentions s/3"},
		"f(1, 2).\n:- property(c, ag(f(p))).":                                                   {"c 3: no state can satisfy f(p)"},
		":- fair(at(P)).\n:- property(b, ag(p)). :- property(c, af(p)). :- property(d, eg(p)).": {"c 2: this is one fairness condition", "d 2: this is one"},
		":- fair(at(_)).\n:- property(c, ag(p)).":                                               {"c 2: this is one fairness condition"},
		"h(S) :- p(T).\n:- property(b, p). :- property(c, h).":                                  {"c 2: singleton variables S, T"},
		"h(S).\n:- property(b, p). :- property(c, q).":                                          {"b 2: singleton variable S"},
		":- style_check(-singleton). h(S).\n:- property(c, h).":                                 nil,
		"p(a).\n:- property(b, q). :- property(c, p).":                                          {"c 2: the clauses of p/1 are not together"},
		":- discontiguous h/1. h(a). k(a). h(b). :- property(c, h).":                            nil,
		"wrong(a).\nworng(b).\n:- property(c, ag(not(wrong))).":                                 {"c 3: nothing calls worng/1: did you mean wrong/1?"},
		"bad(a).\nbad(b, c).\n:- property(c, ag(not(bad))).":                                    {"c 3: nothing calls bad/2: did you mean bad/1?"},
		"wrong1(a). wrong2(b). :- property(c, ag(not(wrong1))).":                                nil,
	} {
		file := read(t, text)
		var got []string
		for i, warnings := range lint.Read(file).Warnings(file.Claims) {
			for _, w := range warnings {
				got = append(got, fmt.Sprintf("%s %d: %s", file.Claims[i].Name, w.Pos.Line, w.Message))
			}
		}
		if !slices.EqualFunc(got, want, strings.HasPrefix) {
			t.Errorf("%s\ngot %q, want %q", text, got, want)
		}
	}
}
