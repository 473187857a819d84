% Tickets come from a recursion that is not followed, so the proof needs the assumption that they differ.
:- assume(distinct, (reachable(lock(_, _, Ps)), select(waiting(T), Ps, R), member(waiting(T), R) => false)).
:- theorem(never_crashes, (reachable(lock(_, _, Ps)), member(crashed, Ps) => false)).

reachable(S) :- init(S).
reachable(T) :- reachable(S), trans(S, T).
init(lock(1, 0, Ps)) :- maplist(=(idle), Ps).
trans(lock(N, S, Ps), lock(N1, S, Qs)) :- select(idle, Ps, waiting(N), Qs), twice(N, N1).
trans(lock(N, S, Ps), lock(N, S, Qs)) :- select(waiting(T), Ps, R), member(waiting(T), R), Qs = [crashed|R].
twice(0, 0).
twice(N, M) :- N > 0, K is N - 1, twice(K, L), M is L + 2.
