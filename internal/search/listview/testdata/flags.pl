% Mutual exclusion by flags, which are in a list of their own.
:- property(mutex, ag(not(bad))).

init(s(Pcs, Flags)) :- same_length(Pcs, Flags), maplist(=(idle), Pcs), maplist(=(down), Flags).
set(I, L, X, Y, M) :- nth0(I, L, X, R), nth0(I, M, Y, R).
trans(s(P, F), s(P1, F1)) :- set(I, P, idle, trying, P1), set(I, F, _, up, F1).
trans(s(P, F), s(P1, F)) :- set(I, P, trying, Next, P1), ( nth0(J, F, up), J =\= I -> Next = backing ; Next = critical ).
trans(s(P, F), s(P1, F1)) :- member(Pc, [backing, critical]), set(I, P, Pc, idle, P1), set(I, F, _, down, F1).
bad(s(P, _)) :- select(critical, P, R), memberchk(critical, R).
