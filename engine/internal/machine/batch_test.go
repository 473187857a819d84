package machine

import (
	"fmt"
	"testing"
)

// Answers that wait in a batch must reach their consumers, also when other subgoals, other kinds of answer and errors come between.
func TestBatchedAnswers(t *testing.T) {
	const n = 30_000 // each makes four or five stored terms, so the table is batched from less than half way
	s := consulted(t, 0, fmt.Sprintf(`:- table reach/2, twice/2, broken/1.
		state(I, [f(I), I, g(I, [I])|I]).
		next(I, J) :- ( J is 2 * I + 1 ; J is 2 * I + 2 ; J is I // 3 ), J < %[1]d.
		twice(I, J) :- J is 2 * I.
		reach(_, S) :- state(0, S).
		reach(Then, T) :- flag(thrown, 0, 0), reach(Then, [_, I|_]), next(I, J), state(J, S), ( J mod 1000 =:= 999 -> call(Then, J, S, T) ; T = S ).
		same(_, S, S).
		nested(J, S, S) :- twice(J, _), catch(broken(J), _, true).
		broken(_) :- throw(oops).
		unbound(J, S, T) :- ( J > 25000 -> ( T = S ; T = [_, J] ) ; T = S ).
		doubtful(J, S, T) :- ( J > 25000 -> ( T = S ; T = [u, J], undefined ; T = S, undefined ) ; T = S ).
		fatal(J, S, S) :- ( J > 25000 -> flag(thrown, _, 1), throw(oops) ; true ).`, n))
	defer s.Close()
	for _, c := range []struct {
		then string
		want int
	}{{"same", n}, {"nested", n}, {"unbound", n + 5}, {"doubtful", n + 5}, {"fatal", 1}} {
		query := fmt.Sprintf("N-(catch(reach(%[1]s, _), oops, true) -> aggregate_all(count, call_delays(reach(%[1]s, _), _), N))", c.then)
		if got := s.ask(query); got != fmt.Sprint(c.want) {
			t.Errorf("%s gives %s answers, want %d", c.then, got, c.want)
		}
	}
	if got := s.ask("N-aggregate_all(count, (call_delays(reach(doubtful, _), D), D \\== true), N)"); got != "5" {
		t.Errorf("%s answers are undefined, want 5", got)
	}
	if g := at[subgoal](*s.tables[0].subgoals.At(0)); !g.is(batched) {
		t.Error("no answer was batched")
	}
}

// The error comes while answers wait, and the subgoal is then evaluated afresh, to other answers.
func TestBatchIsGivenUpWithItsSubgoal(t *testing.T) {
	s := consulted(t, 0, `:- table p/1.
		p(X) :- flag(tries, N, N + 1), N = 0, between(1, inf, I), ( I > 20_000 + 5 -> throw(oops) ; X = [f(I), g(I), h(I)] ).
		p(again).`)
	defer s.Close()
	if got := s.ask("Xs-(catch(p(_), oops, true), findall(X, p(X), Xs))"); got != "[again]" {
		t.Errorf("the answers are %s, want [again]", got)
	}
}

// A checker's jobs have stores of other sizes, and must all get the answers in one order.
func TestOrderIsKeptWithoutChance(t *testing.T) {
	s := consulted(t, 0, `:- table p/1, pair/1.
		pair(a). pair(b).
		p(X) :- between(1, 20_000, I), X = [f(I), g(I), h(I)].
		p(last_but_two).
		p(X) :- pair(X).`)
	defer s.Close()
	s.Forbid(Chance)
	if got := s.ask("X-(once(pair(_)), offset(20_000, p(X)))"); got != s.ask("X-member(X, [last_but_two, a, b])") {
		t.Errorf("the last answers are %s", got)
	}
}
