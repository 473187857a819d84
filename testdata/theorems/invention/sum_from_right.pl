% The accumulator hides behind a wrapper, and the two results are compared.
nat(0).  nat(s(X)) :- nat(X).
nats([]).  nats([X|Xs]) :- nat(X), nats(Xs).
add(0, Y, Y).  add(s(X), Y, s(Z)) :- add(X, Y, Z).
sum([], 0).  sum([X|Xs], S) :- sum(Xs, T), add(X, T, S).
total(Xs, S) :- total(Xs, 0, S).
total([], A, A).  total([X|Xs], A, S) :- add(X, A, B), total(Xs, B, S).

:- theorem(sum_from_right, (nats(Xs), total(Xs, S), sum(Xs, T) => S = T)).
