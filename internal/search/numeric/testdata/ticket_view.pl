% The ticket lock as two of its processes see it: two(Next, Serving, P, Q).

:- use_module(library(clpfd)).

two(0, 0, idle, idle).
two(N, S, P, Q) :- two(N0, S0, P0, Q), move(P0, P, N0, S0, N, S).
two(N, S, P, Q) :- two(N0, S0, P, Q0), move(Q0, Q, N0, S0, N, S).
two(N, S, P, Q) :- two(N0, S0, P, Q), two(N0, S0, P, R), two(N0, S0, Q, R), move(R, _, N0, S0, N, S).

move(idle, waiting(N), N, S, N1, S) :- N1 #= N + 1.
move(waiting(T), critical, N, S, N, S) :- T #= S.
move(critical, idle, N, S, N, S1) :- S1 #= S + 1.

:- theorem(mutex, (two(_, _, critical, critical) => false)).
:- theorem(tickets_differ, (two(_, _, waiting(T), waiting(U)) => T #\= U)).
:- theorem(false_in_order, (two(_, _, waiting(T), waiting(U)) => T #< U)).
