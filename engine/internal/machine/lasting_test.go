package machine

import (
	"flag"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

var queryCount = flag.Int("queries", 200, "how many distinct queries of each kind must leave a program as it was")

const lastingProgram = `
	:- dynamic fact/1, rule/2.
	:- table path/2, count/2, deeper/1.
	path(X, f(X)).
	path(X, Y) :- path(X, Z), Z = f(W), Y = g(W).
	count(_, 0).
	count(K, s(K, N)) :- count(K, N).
	deeper(X) :- deeper(s(X)).
	recurse(N) :- M is N + 1, recurse(M), fact(M).
	gather(N, As) :- atom_concat(some_long_name_, N, A), M is N + 1, gather(M, [A|As]).
	kept(name(of, "something"), 123456789012345678901234567890).`

// Each makes garbage of one kind from a number N and an atom A, and gives Y the value A.
var garbageGoals = map[string]string{
	"atoms":      "atom_concat(A, x, B), atom_concat(Y, x, B)",
	"facts":      "retractall(fact(_)), B is N << 80, atom_string(A, S), assertz(fact(f(A, [B, S]))), fact(f(Y, _))",
	"rules":      "retractall(rule(_, _)), assertz((rule(N, X) :- atom(A), ( X = A -> true ; X = g(N) ))), rule(N, Y)",
	"shapes":     "G =.. [A, N], call((true ; G)) -> Y = A",
	"unknown":    "catch(A, error(existence_error(_, Y/0), _), true)",
	"properties": "\\+ predicate_property(A, defined), \\+ catch(_ is A, _, fail), Y = A",
	"globals":    "nb_setval(last, v(A, _)), nb_getval(last, v(Y, _))",
	"tables":     "abolish_all_tables, path(A, g(Y))",
	"abolished":  "G =.. [A, X], assertz((G :- X = A)), assertz(G, R), call(A, Y), !, abolish(A/1), \\+ erase(R)",
	"untabled":   "G =.. [A, A], table(A/1), assertz(G), call(A, Y), untable(A/1), abolish(A/1)",
	"modules":    "assertz(A:(p(X) :- atom_length(A, _), X = A)), A:p(Y), A:append([], [], _), abolish(A:p/1)",
	"variables":  "nb_setval(A, A), nb_getval(A, Y), nb_delete(A), \\+ \\+ b_setval(A, 1), flag(A, _, 1), flag(A, _, 0)",
	"sets":       "once(distinct(X, member(X, [f(A), f(A)]))), X = f(Y)",
}

func goBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestDistinctQueriesLeaveNothing(t *testing.T) {
	for name, goal := range garbageGoals {
		s := consulted(t, 64<<20, lastingProgram)
		run := func(from, to int) (held, charged, onGoHeap int64) {
			for n := from; n < to; n++ {
				// The program's own reader would remember the text.
				c, _ := syntax.Parse(syntax.Pos{}, fmt.Sprintf("Y - (N = %d, A = name%d, (%s))", n, n, goal), nil)
				query := term.Args(c.Term)
				if got := showOutcome(s.solve(t.Context(), query[1], query[0])); got != fmt.Sprint("name", n) {
					t.Fatalf("%s, query %d: got %s", name, n, got)
				}
			}
			s.Shrink()
			return s.holdings(), s.budget.Used(), goBytes()
		}
		held, charged, onGoHeap := run(0, 40)
		// Up to sixteen erased clauses wait for a sweep.
		if h, c, g := run(40, 40+*queryCount); h > held+10_000 || c > charged+256<<10 || g > onGoHeap+256<<10 {
			t.Errorf("%s: holdings went from %d to %d, charges from %d to %d, Go's heap from %d to %d", name, held, h, charged, c, onGoHeap, g)
		}
		if s.Close(); s.budget.Used() != 0 {
			t.Errorf("%s: %d bytes are charged after Close", name, s.budget.Used())
		}
	}
}

func TestOneLongQueryIsCollectedBesideAnOpenOne(t *testing.T) {
	for name, goal := range garbageGoals {
		s := consulted(t, 2<<20, lastingProgram)
		// Only the open query refers to these atoms, terms and clauses.
		open, err := s.Acquire(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		query := s.parse(`X - (atom_concat(wait, ing, A), assertz((here(Y) :- member(Z, [1, 2]), Y = got(A, h(A), Z))),
			here(X), abolish(here/1))`)
		if err := open.Start(term.Args(query)[1], term.Args(query)[:1]); err != nil {
			t.Fatal(err)
		}
		next := func() string {
			found, err := open.Next()
			if !found {
				return showOutcome(nil, err)
			}
			a, err := open.Answer()
			return showOutcome([]Answer{a}, err)
		}
		got := []string{next()}
		got = append(got, s.ask("done - forall(between(1, 800, N), (format(atom(A), '~`xt~d~2000|', N), ("+goal+"), Y == A))"))
		got = append(got, next(), s.ask("A/B - kept(A, B)"))
		const want = "got(waiting,h(waiting),1) done got(waiting,h(waiting),2) name(of,something)/123456789012345678901234567890"
		if strings.Join(got, " ") != want || s.events.Collections == 0 {
			t.Errorf("%s: got %q, with %d collections", name, got, s.events.Collections)
		}
		s.Close()
	}
}

func TestMemoryReturnsAfterTheLimit(t *testing.T) {
	s := consulted(t, 4<<20, lastingProgram)
	defer s.Close()
	before := s.budget.Used()
	for _, goal := range []string{
		"recurse(0)", "gather(0, [])", "count(k, _)", "deeper(0)", "findall(f(X), repeat, _)",
		"distinct(f(X), between(1, inf, X)), fail", "gather(0, [])",
	} {
		s.events.Collections = 0
		if got := s.ask("x - (" + goal + ")"); got != "stops: out of memory" || s.events.Collections > 10 {
			t.Fatalf("%s: got %s, after %d collections", goal, got, s.events.Collections)
		}
		if after := s.budget.Used(); after > before+256<<10 {
			t.Errorf("%s: charges went from %d to %d", goal, before, after)
		}
		if got := s.ask("N - (numlist(1, 50000, L), length(L, N), path(a, g(a)))"); got != "50000" {
			t.Fatalf("after %s: got %s", goal, got)
		}
	}
}

func TestTablesMakeWayForEachOther(t *testing.T) {
	s := consulted(t, 4<<20, lastingProgram)
	defer s.Close()
	const goal = "done - forall(between(1, 30000, N), (atom_concat(key, N, A), findall(Y, path(A, Y), [f(A), g(A)])))"
	if got := s.ask(goal); got != "done" {
		t.Errorf("got %s", got)
	}
}

func TestStacksMakeWayForEachOther(t *testing.T) {
	s := consulted(t, 8<<20, "down(0) :- !. down(N) :- M is N - 1, down(M), atom(a).\n"+
		"deep(0) :- !. deep(N) :- M is N - 1, deep(M), down(0).\n"+
		"wide(0) :- !. wide(N) :- M is N - 1, either, wide(M). either. either.")
	defer s.Close()
	if got := s.ask(`done - (\+ \+ deep(300000), \+ \+ wide(40000), \+ \+ deep(300000))`); got != "done" {
		t.Errorf("got %s", got)
	}
}

func TestExportedAtomsOutlastTheirProgram(t *testing.T) {
	s := consulted(t, 64<<20, "")
	query := term.Args(s.parse("A - (between(1, 2000, N), atom_concat(name, N, A))"))
	answers, err := s.solve(t.Context(), query[1], query[0])
	s.Shrink()
	if got := s.ask("A - atom_concat(other, 1, A)"); got != "other1" || err != nil || len(answers) != 2000 {
		t.Fatalf("got %s, and %d answers with the error %v", got, len(answers), err)
	}
	s.Close()
	for i, a := range answers {
		if a.Values[0] != term.Atom(fmt.Sprint("name", i+1)) {
			t.Fatalf("answer %d is now %v", i+1, a.Values[0])
		}
	}
}

func TestQueuesRunInConstantSpace(t *testing.T) {
	for _, step := range []string{
		"once(retract(job(_))), assertz(job(N))",
		"retract(job(_)), assertz(job(N))",
		"clause(job(_), true, R), erase(R), assertz(job(N))",
		"job(X), retract(job(X)), job(_), assertz(job(N))",
	} {
		s := consulted(t, 1<<20, ":- dynamic job/1.\njob(a). job(b). job(c). job(d).")
		if got := s.ask("X - (forall(between(1, 1000, N), (" + step + ")), job(X))"); got != "997 998 999 1000" {
			t.Errorf("%s: got %s", step, got)
		}
		if kept := s.user[functor(s.atoms.word("job"), 1)].clauses.len(); kept > 50 {
			t.Errorf("%s: %d clauses are kept", step, kept)
		}
		s.Close()
	}
}

func TestErasedClausesMakeWay(t *testing.T) {
	s := consulted(t, 4<<20, ":- forall(between(1, 100, N), assertz(setting(N, N))).")
	defer s.Close()
	if got := s.ask("done - forall(between(1, 80, N), (numlist(1, 4000, L), reverse([N|L], R), retractall(setting(k, _)), assertz(setting(k, R))))"); got != "done" {
		t.Errorf("got %s", got)
	}
}

func TestModesRunInConstantSpace(t *testing.T) {
	s := consulted(t, 1<<20, ":- table total(_, sum), best(max). total(K, N) :- between(1, 60000, N), K is N mod 2. best(f(N)) :- between(1, 60000, N).")
	defer s.Close()
	if got, want := s.ask("[S, B] - (findall(K-N, total(K, N), L), msort(L, S), best(B))"), "[[0-900030000,1-900000000],f(60000)]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAggregatesRunInConstantSpace(t *testing.T) {
	s := consulted(t, 1<<20, "n(X) :- between(1, 60000, N), X is N * 7919 mod 60001.")
	defer s.Close()
	for spec, want := range map[string]string{
		"sum(X)":                      "1800030000",
		"sum(X rdiv 2)":               "900015000",
		"max(X - 1)":                  "59999",
		"max(X // 30000, w(X, _))":    "max(2,w(60000,A))",
		"min(X mod 2, X)":             "min(0,15838)", // the first of the least
		"r(count, min(X), max(f(X)))": "r(60000,1,f(60000))",
	} {
		if got := s.ask("R - aggregate_all(" + spec + ", n(X), R)"); got != want {
			t.Errorf("%s: got %s, want %s", spec, got, want)
		}
	}
}
