% A sum from the right is a sum from the left.
nat(0).  nat(s(X)) :- nat(X).
nats([]).  nats([X|Xs]) :- nat(X), nats(Xs).
add(0, Y, Y).  add(s(X), Y, s(Z)) :- add(X, Y, Z).
sum([], 0).  sum([X|Xs], S) :- sum(Xs, T), add(X, T, S).
total([], A, A).  total([X|Xs], A, S) :- add(A, X, B), total(Xs, B, S).

:- theorem(sum_from_left, (nats(Xs), sum(Xs, S) => total(Xs, 0, S))).
