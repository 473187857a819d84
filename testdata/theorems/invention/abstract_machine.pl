% A machine with a stack of frames.
add(0, Y, Y).  add(s(X), Y, s(Z)) :- add(X, Y, Z).
eval(num(N), N).
eval(plus(A, B), V) :- eval(A, X), eval(B, Y), add(X, Y, V).
down(num(N), K, V) :- up(K, N, V).
down(plus(A, B), K, V) :- down(A, [right(B)|K], V).
up([], V, V).
up([right(B)|K], X, V) :- down(B, [left(X)|K], V).
up([left(X)|K], Y, V) :- add(X, Y, Z), up(K, Z, V).

:- theorem(abstract_machine, (eval(E, V) <=> down(E, [], V))).
