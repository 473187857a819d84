package machine

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// A script is a program, then queries for session.ask, each followed by what it must show.
type script struct {
	name, text string
	steps      []string
}

func runScripts(t *testing.T, scripts []script) {
	for _, c := range scripts {
		t.Run(c.name, func(t *testing.T) {
			for _, stress := range []bool{false, true} {
				s := consulted(t, 0, c.text)
				defer s.Close()
				s.stress = stress
				for step := range slices.Chunk(c.steps, 2) {
					if got := s.ask(step[0]); got != step[1] {
						t.Errorf("%s shows %q, want %q", step[0], got, step[1])
					}
				}
			}
		})
	}
}

// SWI-Prolog 9.0.4 gives the same answers, but for the two marked.
func TestModes(t *testing.T) {
	const values = "p(K,V) :- v(K,V). v(a,2). v(a,3). v(b,7). v(a,1). v(a,2). v(b,5).\n"
	const all = "L-(findall(K-V,p(K,V),U), msort(U,L))"
	const graph = "e(a,b,1). e(b,c,1). e(a,c,5). e(c,a,1). e(c,d,2).\n"
	runScripts(t, []script{
		{"min", ":- table p(_,min).\n" + values, []string{all, "[a-1,b-5]"}},
		{"max", ":- table p(_,max).\n" + values, []string{all, "[a-3,b-7]"}},
		{"first", ":- table p(_,first).\n" + values, []string{all, "[a-2,b-7]"}},
		{"last", ":- table p(_,last).\n" + values, []string{all, "[a-2,b-5]"}},
		{"sum", ":- table p(_,sum).\n" + values, []string{all, "[a-8,b-12]"}},
		{"po", ":- table p(_,po('<'/2)).\n" + values, []string{all, "[a-1,b-5]"}},
		{"lattice", ":- table p(_,lattice(join/3)).\njoin(A,B,C) :- C is A \\/ B.\n" + values, []string{all, "[a-3,b-7]"}},
		{"two modes", ":- table p(min,max).\np(2,2). p(1,0). p(3,5).", []string{"X/Y-p(X,Y)", "1/5"}},
		{"cheapest path", ":- table d(_,_,min).\nd(X,Y,C) :- e(X,Y,C).\nd(X,Y,C) :- e(X,Z,A), d(Z,Y,B), C is A+B.\n" + graph,
			[]string{"L-(findall(Y-C,d(a,Y,C),U), msort(U,L))", "[a-3,b-1,c-2,d-4]"}},
		{"shortest route", ":- table r(_,_,lattice(shorter/3)).\nshorter(A,B,C) :- length(A,M), length(B,N), (M =< N -> C = A ; C = B).\n" +
			"r(X,Y,[X,Y]) :- e(X,Y,_).\nr(X,Y,P) :- r(X,Z,Q), e(Z,Y,_), append(Q,[Y],P).\n" + graph, []string{"P-r(a,d,P)", "[a,c,d]"}},
		{"marked: a bound argument is compared", ":- table p(_,min).\n" + values, []string{"y-p(a,1)", "y", "y-p(a,2)", ""}},
		{"marked: no negation", ":- table p(_,min).\n" + values, []string{"y-tnot(p(a,1))", "throws permission_error(tnot,mode_directed_procedure,p/2)"}},
	})
}

func TestCheapestPathsAgainstFloydWarshall(t *testing.T) {
	eachSeed(t, *programCount/10, func(r *rand.Rand) {
		const none = 1 << 20
		n := 2 + r.IntN(14)
		cost := slices.Repeat([]int{none}, n*n)
		text := ":- table d(_,_," + pick(r, "min", "lattice(least/3)", "po('<'/2)") + ").\nleast(A,B,C) :- C is min(A,B).\nd(X,Y,C) :- e(X,Y,C).\n" +
			"d(X,Y,C) :- " + pick(r, "e(X,Z,A), d(Z,Y,B)", "d(X,Z,A), e(Z,Y,B)", "d(X,Z,A), d(Z,Y,B)") + ", C is A+B.\n"
		for range 1 + r.IntN(3*n) {
			x, y, c := r.IntN(n), r.IntN(n), r.IntN(20)
			cost[x*n+y] = min(cost[x*n+y], c)
			text += fmt.Sprintf("e(%d,%d,%d).\n", x, y, c)
		}
		for k := range n {
			for i := range cost {
				cost[i] = min(cost[i], cost[i/n*n+k]+cost[k*n+i%n])
			}
		}
		s := consulted(t, 0, text)
		defer s.Close()
		for range 4 {
			var want []string
			from := r.IntN(n+1) - 1
			for i, c := range cost {
				if c < none && (from < 0 || i/n == from) {
					want = append(want, fmt.Sprintf("%d/%d/%d", i/n, i%n, c))
				}
			}
			query := fmt.Sprintf("L-((%d >= 0 -> X = %[1]d ; true), findall(X/Y/C,d(X,Y,C),U), msort(U,L))", from)
			if got := s.ask(query); got != "["+strings.Join(want, ",")+"]" {
				t.Errorf("from %d: got %s, want %v in\n%s", from, got, want, text)
			}
		}
	})
}

// Rows that pack into a hash are not compared, until one arrives that does not.
func TestAnswersAtTheEdgeOfPacking(t *testing.T) {
	runScripts(t, []script{{"each answer once", `
:- table t/2.
v(small, X) :- member(X, [0, 1, 2, 127, a, b, [], true, 64]).
v(mixed, X) :- v(small, X) ; member(X, [128, 511, 512, 32767, 32768, 2147483647, 2147483648, -1, f(a), 1.0]).
t(Kind-Width, Row) :- length(Row, Width), member(K, [small, Kind, small]), maplist(v(K), Row).
count(Kind, Width, N) :- length(Row, Width), findall(x, t(Kind-Width, Row), L), length(L, N).`,
		[]string{"N-(between(1,4,W), count(small,W,N))", "9 81 729 6561", "N-(between(1,3,W), count(mixed,W,N))", "19 361 6859"}}})
}

func TestControlAcrossTables(t *testing.T) {
	const count = ":- table n/1.\nn(0).\nn(X) :- n(Y), Y < 3, X is Y+1.\n"
	const suspends = "throws permission_error(suspend,incomplete_table,p(A))"
	recursive := func(name, body string) script {
		return script{name, ":- table p/1.\np(0).\np(1) :- " + body + ".", []string{"X-p(X)", suspends, "X-p(X)", suspends}}
	}
	runScripts(t, []script{
		{"cut leaves a whole table", count, []string{"X-once(n(X))", "0", "X-n(X)", "0 1 2 3"}},
		{"negation leaves a whole table", count, []string{`y-(\+ \+ n(_))`, "y", "X-n(X)", "0 1 2 3"}},
		{"a table uses a lower one", count + ":- table q/1.\nq(L) :- findall(X,n(X),L).\nq(X) :- n(X), X > 1, !.\nq(no).", []string{"X-q(X)", "[0,1,2,3] 2"}},
		{"cut before recursion", ":- table f/2.\nf(N,1) :- N < 2, !.\nf(N,F) :- A is N-1, B is N-2, f(A,G), f(B,H), F is G+H.", []string{"F-f(100,F)", "573147844013817084101"}},
		recursive("cut over recursion", "p(_), !"),
		recursive("negation over recursion", `\+ p(_)`),
		recursive("findall over recursion", "findall(X,p(X),_)"),
		recursive("condition over recursion", "(p(_) -> true ; true)"),
		recursive("soft condition over recursion", "(p(_) *-> true ; true)"),
		recursive("called condition over recursion", "G = once(p(_)), G"),
		recursive("the refusal cannot be caught within", "catch(once(p(_)), _, true)"),
		{"an exception leaves no table", ":- table p/1, q/1.\n:- dynamic(bad/0).\nbad.\np(0).\np(X) :- q(X).\nq(X) :- p(Y), Y < 2, X is Y+1.\nq(_) :- bad, throw(oops).",
			[]string{"X-p(X)", "throws oops", "X-q(X)", "throws oops", "E-catch(p(_),E,true)", "oops", "y-retract(bad)", "y", "X-p(X)", "0 1 2", "X-q(X)", "1 2"}},
		{"a table catches a lower one's exception", ":- table p/1, q/1.\np(X) :- catch(q(X),oops,X = caught).\np(s(X)) :- p(X), atom(X).\nq(1).\nq(_) :- throw(oops).",
			[]string{"X-p(X)", "caught s(caught)", "X-q(X)", "throws oops"}},
		{"a catch does not split a component", ":- table p/1, q/1.\np(X) :- catch(q(X),_,fail).\np(0).\nq(X) :- p(X).\nq(_) :- throw(oops).",
			[]string{"X-catch(p(X),oops,true)", "throws permission_error(catch,incomplete_table,q(A))"}},
		{"abolishing while incomplete", ":- table p/1.\np(1) :- abolish_all_tables.", []string{"X-p(X)", "throws permission_error(abolish,incomplete_table,p(A))"}},
		{"abolishing while reading", count, []string{"X/Y-(n(X), abolish_all_tables, n(Y), Y > 2)", "0/3 1/3 2/3 3/3"}},
		{"floundering", count, []string{"X-tnot(n(X))", "throws instantiation_error"}},
		{"tnot of an untabled predicate", "p.", []string{"y-tnot(p)", "throws permission_error(tnot,non_tabled_procedure,p/0)"}},
		{"undefined", ":- table p/0, q/0.\np :- undefined.\nq :- \\+ p.",
			[]string{"y-p", "y?", "y-tnot(p)", "y?", "y-(p -> true ; fail)", "y", "y-q", "throws permission_error(commit,undefined_answer,p)"}},
		{"not_exists", ":- table win/1.\nwin(X) :- pos(X), not_exists((move(X,Y), win(Y))).\npos(a). pos(b). pos(c).\nmove(a,b). move(c,c).",
			[]string{"X-(pos(X), win(X))", "b c?", "y-not_exists(move(X,X))", "", "y-not_exists(move(b,_))", "y"}},
		{"non-ground answers", ":- table p/2.\np(X,X). p(_,_). p(Y,Y). p(f(X),Y) :- p(X,Y), var(X), X == Y.", []string{"X/Y-p(X,Y)", "A/A A/B f(A)/A"}},
		{"non-terminal", ":- table e//0.\ne --> e, [+], e.\ne --> [n].", []string{"R-e([n,+,n],R)", "[+,n] []"}},
	})
}

func TestIncrementalTables(t *testing.T) {
	const path = ":- table p/1 as incremental.\np(a).\np(Y) :- p(X), link(X,Y).\n"
	changes := []string{"X-p(X)", "a", "y-assertz(e(a,b))", "y", "X-p(X)", "a b", "y-asserta(e(b,c))", "y", "X-p(X)", "a b c", "y-retractall(e(a,_))", "y", "X-p(X)", "a"}
	runScripts(t, []script{
		{"direct", ":- dynamic e/2 as incremental.\nlink(X,Y) :- e(X,Y).\n" + path, changes},
		{"undeclared source", ":- dynamic e/2.\nlink(X,Y) :- e(X,Y).\n" + path, changes},
		{"through a plain table", ":- dynamic e/2 as incremental.\n:- table link/2.\nlink(X,Y) :- e(X,Y).\n" + path, changes},
		{"through clause/2", ":- dynamic e/2 as incremental.\nlink(X,Y) :- clause(e(X,Y),true).\n" + path, changes},
		{"negation", ":- dynamic e/0 as incremental.\n:- table (p/0, q/0) as incremental.\np :- tnot(q).\nq :- e.", []string{"y-p", "y", "y-(assertz(e), p)", ""}},
		{"while reading", ":- dynamic e/1 as incremental.\n:- table p/1 as incremental.\np(X) :- e(X).\ne(1). e(2).",
			[]string{"X-(p(X), Y is X+2, assertz(e(Y)))", "1 2", "X-p(X)", "1 2 3 4"}},
		{"while incomplete", ":- dynamic e/1 as incremental.\n:- table p/1 as incremental.\np(X) :- e(X), assertz(e(2)).\ne(1).",
			[]string{"X-p(X)", "throws permission_error(modify,incomplete_table,p(A))"}},
		{"changed by another table", ":- dynamic e/1.\n:- table (p/1, q/0) as incremental.\np(X) :- e(X).\nq :- e(1), assertz(e(2)).\ne(1).",
			[]string{"X-p(X)", "1", "y-q", "y", "X-p(X)", "1 2"}},
		{"a plain table keeps its answers", ":- dynamic e/1.\n:- table p/1.\np(X) :- e(X).", []string{"X-p(X)", "", "X-(assertz(e(1)), p(X))", "", "X-(abolish_all_tables, p(X))", "1"}},
	})
}

func TestCyclicTermsAreErrors(t *testing.T) {
	s := consulted(t, 0, ":- table t/1, u/1.\nt(_).\nu(X) :- X = f(X).\nwalk([_|T]) :- walk(T).")
	defer s.Close()
	for _, goal := range []string{
		"R = X", "X = Y", "X == Y", "X @< Y", "t(X)", "u(_)", "assertz(d(X))", "copy_term(X,_)", "findall(X,true,_)",
		"throw(X)", "ground(X)", "length(L,_)", "msort(L,_)", "walk(L)", "E = E+1, _ is E", "G = (G,true), G", "G = m:G, G",
	} {
		if got := s.ask("R-(X = f(X,a), Y = f(Y,a), L = [a|L], " + goal + ")"); got != "throws representation_error(acyclic_term)" {
			t.Errorf("%s shows %q", goal, got)
		}
	}
}

// interruptible has every kind of table, and a component that negation keeps open.
const interruptible = `
:- table path/2, win/1, cost(_,_,min).
:- dynamic(seen/1).
move(X,Y) :- between(1,2,K), Y is (X*7+K*K) mod 41, X mod 5 > 0.
path(X,f(Y)) :- move(X,Y).
path(X,Y) :- move(X,Z), path(Z,Y).
win(X) :- move(X,Y), tnot(win(Y)), move(X,_).
cost(X,Y,1) :- move(X,Y).
cost(X,Y,C) :- cost(X,Z,A), move(Z,Y), C is A+1.
all(L) :- findall(R, (between(0,40,X), (path(X,R) ; win(X), R = w(X) ; cost(X,Y,C), R = c(Y,C)), assertz(seen(R))), U), msort(U,L).
`

func TestCancellationAtAnyCall(t *testing.T) {
	s := consulted(t, 0, interruptible)
	defer s.Close()
	want, goal := s.ask("L-all(L)"), s.parse("all(_)")
	for calls := 1; ; calls += 1 + calls/30 {
		s.abolishTables()
		ctx, cancel := context.WithCancel(context.Background())
		m, _ := s.Acquire(ctx)
		if err := m.Start(goal, nil); err != nil {
			t.Fatal(err)
		}
		cancel()
		m.fuel = int32(calls)
		found, err := m.Next()
		m.Release()
		if found && calls > 1000 {
			return
		}
		if stopped, ok := err.(*Stopped); !ok || stopped.Cause != context.Canceled {
			t.Fatalf("after %d calls: %v", calls, err)
		}
		if s.ask("L-all(L)") != want {
			t.Fatalf("wrong answers after stopping at call %d", calls)
		}
	}
}

func TestMemoryRunsOutAtAnyPoint(t *testing.T) {
	const limit = 64 << 20
	const query = "N/S-(all(L), findall(X,(between(1,300,I),chain(I,X)),M), length(M,N), sort(L,S))"
	const text = interruptible + ":- table chain/2.\nchain(N,g(N)).\nchain(N,X) :- N < 300, M is N+1, chain(M,X).\nchain(300,X) :- chain(200,X)."
	first := consulted(t, limit, text)
	defer first.Close()
	want, stops := first.ask(query), 0
	for room := int64(0); ; room += 48 << 10 {
		s := consulted(t, limit, text)
		ballast := uintptr(limit - s.budget.Used() - room)
		s.budget.Charge(ballast)
		got := s.ask(query)
		s.budget.Refund(ballast)
		if got != want && got != "stops: out of memory" || s.ask(query) != want {
			t.Fatalf("with room for %d bytes: %.80s", room, got)
		}
		s.Close()
		if got == want {
			break
		}
		stops++
	}
	if stops < 10 {
		t.Errorf("only %d runs were stopped", stops)
	}
}

func TestLongLoopsNeedNoMemory(t *testing.T) {
	s := consulted(t, 4<<20, `
:- dynamic(count/1).
count(0).
loop(0, _) :- !.
loop(N, G) :- call(G, N), M is N-1, loop(M, G).
garbage(N) :- length(L, 5), member(X, [f(N,L), g]), nonvar(X), !.
caught(N) :- catch(true, _, true), findall(N, true, _).
counter(N) :- retract(count(_)), assertz(count(N)).
`)
	defer s.Close()
	for _, body := range []string{"garbage", "caught", "counter"} {
		if got := s.ask("y-loop(400000," + body + ")"); got != "y" {
			t.Errorf("%s shows %q", body, got)
		}
	}
}
