% Fischer's protocol for any delays 0 < A < B, as the processes at positions I and J
% see it: two(A, B, Now, Lock, I, P, J, Q).

:- use_module(library(clpq)).

two(A, B, 0, nobody, I, asleep, J, asleep) :- { 0 < A, A < B, I < J }.
two(A, B, Later, L, I, P, J, Q) :-
    two(A, B, Now, L, I, P, J, Q), { Later > Now }, in_time(P, Later), in_time(Q, Later).
two(A, B, Now, L, I, P, J, Q) :- two(A, B, Now, L0, I, P0, J, Q), step(P0, P, id(I), A, B, Now, L0, L).
two(A, B, Now, L, I, P, J, Q) :- two(A, B, Now, L0, I, P, J, Q0), step(Q0, Q, id(J), A, B, Now, L0, L).
two(A, B, Now, L, I, P, J, Q) :-
    two(A, B, Now, L0, I, P, J, Q), two(A, B, Now, L0, K, R, I, P), two(A, B, Now, L0, K, R, J, Q),
    step(R, _, id(K), A, B, Now, L0, L).
two(A, B, Now, L, I, P, J, Q) :-
    two(A, B, Now, L0, I, P, J, Q), two(A, B, Now, L0, I, P, K, R), two(A, B, Now, L0, K, R, J, Q),
    step(R, _, id(K), A, B, Now, L0, L).
two(A, B, Now, L, I, P, J, Q) :-
    two(A, B, Now, L0, I, P, J, Q), two(A, B, Now, L0, I, P, K, R), two(A, B, Now, L0, J, Q, K, R),
    step(R, _, id(K), A, B, Now, L0, L).

in_time(write_by(T), Time) :- { Time =< T }.
in_time(asleep, _).
in_time(read_after(_), _).
in_time(critical, _).

step(asleep, write_by(T), _, A, _, Now, nobody, nobody) :- { T = Now + A }.
step(write_by(_), read_after(T), Me, _, B, Now, _, Me) :- { T = Now + B }.
step(read_after(T), critical, Me, _, _, Now, Me, Me) :- { Now >= T }.
step(read_after(_), asleep, Me, _, _, _, Lock, Lock) :- dif(Lock, Me).
step(critical, asleep, _, _, _, _, _, nobody).

:- theorem(mutex, (two(_, _, _, _, _, critical, _, critical) => false)).
