package machine

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// sortedAnswers shows the distinct answers of a goal.
func (s *session) sortedAnswers(goal string) string {
	shown := strings.Fields(s.ask("(" + goal + ")-(" + goal + ")"))
	slices.Sort(shown)
	return strings.Join(slices.Compact(shown), " ")
}

// evictOften has the session evict some of its subgoals every few calls.
func (s *session) evictOften(r *rand.Rand) {
	s.Progress = func() {
		s.evict(pick[int64](r, 1, 500, math.MaxInt64))
		s.open[0].fuel = r.Int32N(40)
	}
}

// changingRules read e/2 and f/1 in every way that a table can.
var changingRules = []struct{ table, rules, query string }{
	{"left/2", "left(X,Y) :- e(X,Y).\nleft(X,Y) :- left(X,Z), e(Z,Y).", "left(%s,%s)"},
	{"right/2", "right(X,Y) :- e(X,Y).\nright(X,Y) :- e(X,Z), right(Z,Y).", "right(%s,%s)"},
	{"good/1", "good(X) :- e(X,Y), good(Y).\ngood(X) :- f(X).\ngood(X) :- e(Y,X), lonely(Y).", "good(%s)%.0s"},
	{"lonely/1", "lonely(X) :- node(X), \\+ e(X,_).", "lonely(%s)%.0s"},
	{"early/1", "early(X) :- e(X,Y), late(Y), fail.\nearly(X) :- f(X).", "early(%s)%.0s"},
	{"late/1", "late(X) :- e(X,Y), early(Y), e(Y,Z), late(Z).\nlate(X) :- lonely(X).", "late(%s)%.0s"},
	{"win/1", "win(X) :- node(X), node(Y), e(X,Y), tnot(win(Y)).", "win(%s)%.0s"},
	{"degree/2", "degree(X,N) :- node(X), findall(Y,right(X,Y),L), length(L,N).", "degree(%s,_)%.0s"},
	{"far(_,_,min)", "far(X,Y,1) :- node(X), node(Y), e(X,Y).\nfar(X,Y,N) :- far(X,Z,M), node(Y), e(Z,Y), N is M+1.", "far(%s,%s,_)"},
	{"stated/1", "stated(X) :- node(X), clause(f(X),true).", "stated(%s)%.0s"},
	{"none/1", "none(X) :- node(X), not_exists(left(X,_)).", "none(%s)%.0s"},
	{"throws/1", "throws(X) :- f(X), throw(found).", "catch(throws(%s),found,true)%.0s"},
	{"caught/1", "caught(X) :- node(X), catch(throws(X),found,true).", "caught(%s)%.0s"},
	{"inner/1", "inner(X) :- e(g(X,_),_) ; f(g(b,X)).", "inner(%s)%.0s"},
	{"above/1", "above(N) :- weight(N).\nweight(3) :- f(a).\nweight(5) :- f(b).", "(V #> 2, above(V))%.0s%.0s"},
}

func TestChangesAgainstEvaluationFromScratch(t *testing.T) {
	nodes := []string{"a", "b", "1", "2.5", `"s"`, "g(a,b)", "g(b,a)", "g(b,b)"}
	eachSeed(t, *programCount/60, func(r *rand.Rand) {
		incremental, option := r.IntN(3) == 0, pick(r, "variant", "variant", "subsumptive")
		if incremental {
			option = "incremental"
		}
		text := ":- use_module(library(clpfd)).\n:- dynamic e/2, f/1.\nnode(" + strings.Join(nodes, "). node(") + ").\n"
		for _, c := range changingRules {
			text += fmt.Sprintf(":- table %s as %s.\n%s\n", c.table, option, c.rules)
		}
		s, fresh := consulted(t, 0, text), consulted(t, 0, strings.ReplaceAll(text, "subsumptive", "variant"))
		defer s.Close()
		defer fresh.Close()
		if r.IntN(2) == 0 {
			s.evictOften(r)
		}
		var history []string
		for range 60 {
			x, y := pick(r, nodes...), pick(r, nodes...)
			clause := pick(r, "e("+x+","+y+")", "e("+x+","+y+")", "e("+x+","+y+")", "f("+x+")")
			if r.IntN(15) == 0 {
				clause = pick(r, "(e("+x+",Y) :- f(Y))", "(e(g(b,Y),"+y+") :- member(Y,[a,b]))", "(e(X,"+y+") :- f(X))")
			}
			change := pick(r, "assertz("+clause+")", "asserta("+clause+")", "retractall(e("+x+",_))", "retractall(f("+x+"))", "ignore(retract("+clause+"))")
			history = append(history, change)
			s.ask("y-" + change)
			fresh.ask("y-(" + change + ", abolish_all_tables)")
			if !incremental {
				s.Refresh()
			}
			for range 6 {
				query := fmt.Sprintf(pick(r, changingRules...).query, pick(r, "X", pick(r, nodes...), pick(r, nodes...)), pick(r, "Y", pick(r, nodes...)))
				history = append(history, query)
				if got, want := s.sortedAnswers(query), fresh.sortedAnswers(query); got != want {
					t.Fatalf("as %s, got %s, want %s, after\n%s", option, got, want, strings.Join(history, "\n"))
				}
			}
		}
	})
}

// subgoalsAfter runs some goals, each a query that commits, and shows the subgoals that are left.
func (s *session) subgoalsAfter(goals ...string) string {
	for _, goal := range goals {
		if got := s.ask("y-(" + goal + ")"); strings.Contains(got, "throws") {
			s.t.Fatalf("%s %s", goal, got)
		}
		s.Refresh()
	}
	return s.ask("L-(findall(G,current_table(G,_),U), msort(U,L))")
}

func TestUnrelatedSubgoalsAreKept(t *testing.T) {
	const text = `:- table may/2, in/2, fixed/1, known/1, fib/2, wide/0.
:- dynamic member_of/2, grant/2, count/1.
in(U,U).
in(U,G) :- in(U,H), member_of(H,G).
may(U,D) :- in(U,G), grant(G,doc(D)).
member_of(ann,staff). member_of(bob,guests). grant(staff,doc(1)).
fixed(1).
known(X) :- catch(later(X),_,fail).
count(0).
fib(N,F) :- retract(count(C)), D is C+1, assertz(count(D)), (N < 2 -> F = 1 ; A is N-1, fib(A,G), F is G+N).
wide :- between(1,10000,N), grant(N,_).
`
	const checks = "may(ann,1) ; may(ann,2) ; may(bob,1) ; fixed(_)"
	for _, c := range []struct{ first, change, want string }{
		{checks, "assertz(grant(staff,doc(3))), assertz(other(1))", "[fixed(A),in(ann,B),in(bob,C),may(ann,1),may(ann,2),may(bob,1)]"},
		{checks, "assertz(grant(staff,doc(2)))", "[fixed(A),in(ann,B),in(bob,C),may(ann,1),may(bob,1)]"},
		{checks, "retract(member_of(ann,_))", "[fixed(A),in(bob,B),may(bob,1)]"},
		{checks, "assertz(grant(guests,_))", "[fixed(A),in(ann,B),in(bob,C),may(ann,1),may(ann,2)]"},
		{"known(1) ; fixed(1)", "assertz(later(1))", "[fixed(1)]"},
		{"fib(1,_)", "fib(2,_)", "[fib(1,A),fib(2,B)]"},
		{"fib(1,_)", "retract(count(_))", "[]"},
		{"wide", "assertz(member_of(cy,staff))", "[wide]"},
		{"wide", "assertz(grant(1,doc(1)))", "[]"},
	} {
		s := consulted(t, 0, text)
		// The first clause with a variable there invalidates all the readers of grant/2.
		s.subgoalsAfter("may(cy,1)", "assertz(grant(cy,_))", "abolish_all_tables")
		if got := s.subgoalsAfter(c.first, c.change); got != c.want {
			t.Errorf("after %s and then %s: got %s, want %s", c.first, c.change, got, c.want)
		}
		s.Close()
	}
}

func TestRecordsAreFreedWithTheirSubgoals(t *testing.T) {
	s := consulted(t, 0, ":- table p/1, q/1.\n:- dynamic e/1.\np(X) :- q(X).\nq(X) :- e(X).")
	defer s.Close()
	for i := range 300 {
		s.subgoalsAfter("p(0)", fmt.Sprintf("p(%d) ; assertz(e(%[1]d))", i+1))
	}
	if n := s.records.Len() + s.readers.links.Len(); n > 30 {
		t.Errorf("%d records and links are left for two subgoals", n)
	}
}

func TestEvictionKeepsWhatIsCalledOften(t *testing.T) {
	s := consulted(t, 0, ":- table p/1, q/1.\n:- dynamic e/1.\np(X) :- q(X).\nq(X) :- e(X).")
	defer s.Close()
	s.subgoalsAfter("p(1) ; between(2,100,N), p(N) ; p(1)")
	for s.TableSizes()[0].Subgoals > 1 {
		s.evict(50)
		s.ask("y-p(1)")
	}
	if got := s.subgoalsAfter(); !strings.HasPrefix(got, "[p(1)") || strings.Contains(got, "q(1)") {
		t.Fatalf("%s are left", got)
	}
	s.subgoalsAfter("assertz(e(1))")
	if s.ask("y-p(1)") != "y" {
		t.Error("p(1) has forgotten what the evicted q(1) read")
	}
}

func TestEvictionStopsWhenItThrashes(t *testing.T) {
	s := consulted(t, 0, ":- table fib/2.\nfib(N,F) :- N < 2 -> F = 1 ; A is N-1, B is N-2, fib(A,G), fib(B,H), F is G+H.")
	defer s.Close()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	rounds := 0
	s.Progress = func() {
		s.evict(math.MaxInt64)
		s.open[0].fuel = 0
		if rounds++; rounds > 20000 {
			cancel()
		}
	}
	m, _ := s.Acquire(ctx)
	defer m.Release()
	if err := m.Start(s.parse("fib(80,_)"), nil); err != nil {
		t.Fatal(err)
	}
	m.fuel = 0
	if found, err := m.Next(); !found {
		t.Errorf("after %d evictions: %v", rounds, err)
	}
}

func TestAssignmentsStayInTheirQuery(t *testing.T) {
	const text = ":- table who/1, above/1.\nwho(X) :- nb_current(user,X).\nabove(X) :- who(X)."
	runScripts(t, []script{
		{"one after another", text, []string{"X-(b_setval(user,ann), above(X))", "ann", "X-(b_setval(user,bob), above(X))", "bob", "X-above(X)", ""}},
		{"after a query without one", text, []string{"X-above(X)", "", "X-(b_setval(user,bob), above(X))", "bob"}},
	})
}

func TestUndefinedAnswersMakeWayDuringAnEvaluation(t *testing.T) {
	s := consulted(t, 4<<20, `:- table outer/1, inner/2.
		inner(K, f(K, I)) :- between(1, 300, I), ( I = 7 -> undefined ; true ).
		outer(K) :- between(1, 1000, K), inner(K, X), X = f(1, 7).
		outer(K) :- outer(K).`)
	defer s.Close()
	if got := s.ask("K - outer(K)"); got != "1?" {
		t.Errorf("got %s", got)
	}
}

func TestWhatWasNotDynamicCanInvalidate(t *testing.T) {
	for _, c := range []struct{ body, change, want string }{
		{"clause(p(X),true)", "dynamic(p/1), assertz(p(2))", "t(1) t(2)"},
		{"current_op(X,xfx,foo)", "op(200,xfx,foo)", "t(200)"},
	} {
		s := consulted(t, 0, ":- table t/1.\np(1).\nt(X) :- "+c.body+".")
		s.subgoalsAfter("t(_)", c.change)
		if got := s.sortedAnswers("t(X)"); got != c.want {
			t.Errorf("after %s: got %s, want %s", c.change, got, c.want)
		}
		s.Close()
	}
}
