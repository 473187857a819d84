package statement

import (
	"slices"
	"strings"
	"testing"
)

// stepping makes a system of the body of trans(S, T), and of more clauses.
func stepping(text string) string {
	return ":- use_module(library(clpfd)). init(a). bad(b). trans(S, T) :- " + text + "\n:- property(c, ag(not(bad)))."
}

func TestGroundness(t *testing.T) {
	for text, unbound := range map[string]string{
		`S \== T, T = S.`:                   "T",
		`T = S, S \== T.`:                   "",
		`dif(S, T), T = a.`:                 "",
		`S \= f(_), T = S.`:                 "",
		`S \== f(_), T = S.`:                "_",
		`\+ member(X, S), \+ member(X, S).`: "",
		`\+ member(X, S), X = a.`:           "X",
		`call(\+ member(X, S)).`:            "X",
		`T @< S.`:                           "T",
		`integer(T).`:                       "T",

		`memberchk(f(_), S).`:                              "",
		`memberchk(T, S).`:                                 "T",
		`memberchk(X, S), \+ member(X, S).`:                "X",
		`once(member(T, S)).`:                              "T",
		`( member(X, S) -> T = X ; T = a ).`:               "X",
		`( member(X, S) -> T = a ; member(X, S), T = X ).`: "",
		`( T = a -> true ; true ).`:                        "T",
		`( S = f(X), X > 0 -> T = X ; T = S ).`:            "",
		`( S = f(X), member(Y, X) -> T = Y ; T = S ).`:     "Y",
		`forall(member(X, S), X > T).`:                     "T",

		`T is S + 1, T > 0.`:                            "",
		`S is T + 1.`:                                   "T",
		`succ(T, S), T > 0.`:                            "",
		`succ(T, _).`:                                   "T",
		`plus(T, 1, S), T > 0.`:                         "",
		`plus(T, _, S).`:                                "T",
		`between(1, T, S).`:                             "T",
		`T #= S + 1, T > 0.`:                            "",
		`T #> S, T > 0.`:                                "T",
		`{T = S + _}, \+ {T > 0}.`:                      "T",
		`length(T, N), N > 0.`:                          "",
		`length(T, 2), sort(T, _).`:                     "T",
		`ord_add_element(S, T, _).`:                     "T",
		`selectchk(f(_), S, T).`:                        "_",
		`include(=(f(_)), S, T).`:                       "_",
		`maplist(succ, T, S).`:                          "",
		`maplist(<(0), T).`:                             "_",
		`findall(X, member(X, T), _).`:                  "T",
		`findall(X, member(X-T, S), _).`:                "T",
		`findall(X-_, member(X, S), T), T == S.`:        "T",
		`aggregate_all(count, member(_, S), T), T > 0.`: "",

		// What is known goes through calls, into parts of terms, and back to earlier goals.
		`q(f(S, T)). q(f(X, Y)) :- Y is X.`:                 "",
		`q(f(T, S)). q(f(X, Y)) :- Y is X.`:                 "X",
		`select(p(X), S, p(Y), T), Y is X + 1, sort(T, _).`: "",
		`select(p(_), S, p(_), T), sort(T, _).`:             "T",
		`q(T), T > 0. q(1). q(X) :- q(X).`:                  "",
		`q(T), T > 0. q(1). q(f(X, _)) :- q(X).`:            "T",
		`( T = 1 ; true ), T > 0.`:                          "T",
		`memberchk(a, S), not(X), \+ member(X, S). not(_).`: "X",
	} {
		_, err := problem(stepping(text))
		if (err == nil) != (unbound == "") || err != nil && !strings.Contains(err.Error(), "before "+unbound+" has a value") {
			t.Errorf("%s\n got %v\nwant %q to be unbound", text, err, unbound)
		}
	}
}

func TestTheoremsHaveGroundCalls(t *testing.T) {
	for text, refused := range map[string]bool{
		`p(X) :- X > 0. :- theorem(c, (p(X) => \+ X = 0, p(Y), Y > X)).`: false,
		`p :- X > 0, X = 1. :- theorem(c, (p => false)).`:                true,
		`p(X) :- X > 0. :- theorem(c, (true => \+ p(_))).`:               true,
	} {
		if _, err := problem(text); (err != nil) != refused {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestProvisos(t *testing.T) {
	for text, subjects := range map[string][]string{
		stepping(`T is S + 1.`):                                   {"trans/2"},
		stepping(`integer(S), T is S // 2.`):                      nil,
		stepping(`integer(S), T is 2 // S.`):                      {"trans/2"},
		stepping(`integer(S), succ(S, T).`):                       {"trans/2"},
		stepping(`nth1(I, S, X), T is I, nth1(T, S, X).`):         nil,
		stepping(`nth1(S, [a], T).`):                              {"trans/2"},
		stepping(`q(X), r(X, T). q(1). q(2). r(X, Y) :- Y is X.`): nil,
		stepping(`T #= S + 1.`):                                   nil,
		stepping(`S = f(N), T = f(N + 1), N #> 0.`):               {"trans/2"},
		stepping(`member(_ - N, S), M #= N + 1, T = [a - M].`):    nil,
		stepping(`length(S, T).`):                                 {"trans/2"},
		`init(X) :- q(Y), X is Y. q(a). trans(S, S). p(X) :- X > 0. :- property(c, ag(or(p, not(p)))).`: {"init/1", "the state predicate p"},
	} {
		p, err := problem(text)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, proviso := range p.Provisos {
			got = append(got, proviso.Subject)
		}
		if !slices.Equal(got, subjects) || (p.Refutable == nil) != (subjects == nil) {
			t.Errorf("%s: got %q and %v", text, got, p.Refutable)
		}
	}
}

func TestTwins(t *testing.T) {
	p, err := problem(`init(0). trans(N, M) :- q(N), M is 6 // N. q(N) :- \+ N < 0. bad(a). :- property(c, ag(not(bad))).`)
	if err != nil {
		t.Fatal(err)
	}
	twins := slices.DeleteFunc(strings.Fields(show(p.Provisos[0].Clauses()...)), func(c string) bool { return !strings.HasPrefix(c, "$wrong") })
	want := []string{
		`$wrong(trans)(A):-$wrong(trans/2)(A,B)`,
		`$wrong(trans/2)(A,B):-$wrong(q/1)(A)`,
		`$wrong(trans/2)(A,B):-q(A),\+integer(A)`,
		`$wrong(trans/2)(A,B):-q(A),integer(A),A=:=0`,
		`$wrong(q/1)(A):-$wrong($not(q/1)/1)(A)`,
		`$wrong($not(q/1)/1)(A):-\+integer(A)`,
	}
	if !slices.Equal(twins, want) {
		t.Errorf("got\n%s", strings.Join(twins, "\n"))
	}
	if got := show(p.Refutable[0].Clause); got != "false:-$run(A),bad(A)" {
		t.Errorf("a refutation must meet %s", got)
	}
}

func TestEveryRefusalInOneRun(t *testing.T) {
	_, err := problem(`:- property(c, ag(not(bad))).
init(s(0, [])).
trans(A, B) :- A \== B, B = A.
trans(s(N, L), s(M, L)) :-
    write(N), nl,
    M is N / 2, !,
    findall(Z, (member(Z, L), r(Z)), _),
    nl.
bad(S) :- S =.. [_|_], p.
p :- \+ q.
q :- r(_), p.
r(1).
unused :- !.`)
	want := []string{
		"f.pl:3:16: trans/2 may reach A\\==B", "f.pl:5:5: trans/2 uses write/1", "f.pl:5:15: trans/2 uses nl/0",
		"f.pl:6:5: trans/2 computes with N/2", "f.pl:6:17: trans/2 uses !/0", "f.pl:7:31: trans/2 collects from r(Z)",
		"f.pl:8:5: trans/2 uses nl/0", "f.pl:9:11: bad/1 uses =../2", "f.pl:10:6: p/0 depends on itself through the negation in \\+q",
	}
	if err == nil || !slices.EqualFunc(strings.Split(err.Error(), "\n"), want, strings.HasPrefix) {
		t.Errorf("got\n%v", err)
	}
}
