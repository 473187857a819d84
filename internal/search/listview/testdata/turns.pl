% A turn goes round a ring. The theorem is about a reachability predicate of the file.
:- property(mutex, ag(not(bad))).
:- theorem(turn_in_range, (reachable(ring(T, Ps)), length(Ps, N) => T < N)).
reachable(S) :- init(S).
reachable(T) :- reachable(S), trans(S, T).

init(ring(0, [idle|Ps])) :- maplist(=(idle), Ps).
trans(ring(T, Ps), ring(T, Qs)) :- nth0(T, Ps, idle, R), nth0(T, Qs, busy, R).
trans(ring(_, Ps), ring(T1, Qs)) :- nth0(I, Ps, busy, R), nth0(I, Qs, idle, R), length(Ps, N), T1 is (I + 1) mod N.
bad(ring(_, Ps)) :- append(_, [busy|R], Ps), member(busy, R).
