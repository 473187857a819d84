% A read-write lock. Its properties say what is good, and positions are counted up from 1.
:- property(safe, ag(safe)).
:- property(count_right, ag(count_right)).

init(lock(0, none, Ts)) :- length(Ts, N), N > 0, maplist(=(idle), Ts).
trans(lock(R, none, Ts), rlock(I), lock(R1, none, Us)) :- set(1, I, Ts, idle, reading, Us), R1 is R + 1.
trans(lock(R, W, Ts), runlock(I), lock(R1, W, Us)) :- set(1, I, Ts, reading, idle, Us), R1 is R - 1.
trans(lock(R, none, Ts), announce(I), lock(R, writer(I), Us)) :- set(1, I, Ts, idle, pending, Us).
trans(lock(0, writer(I), Ts), lock(I), lock(0, writer(I), Us)) :- set(1, I, Ts, pending, writing, Us).
trans(lock(R, _, Ts), unlock(I), lock(R, none, Us)) :- set(1, I, Ts, writing, idle, Us).
set(I, I, [X|T], X, Y, [Y|T]).
set(K, I, [H|T], X, Y, [H|U]) :- K1 is K + 1, set(K1, I, T, X, Y, U).
safe(lock(_, _, Ts)) :- forall(nth1(I, Ts, writing), forall((nth1(J, Ts, T), J \== I), T == idle)).
count_right(lock(R, _, Ts)) :- include(==(reading), Ts, Rs), length(Rs, R).
