% The greatest element by a loop.
nat(0).  nat(s(X)) :- nat(X).
nats([]).  nats([X|Xs]) :- nat(X), nats(Xs).
max(0, Y, Y).  max(s(X), 0, s(X)).  max(s(X), s(Y), s(Z)) :- max(X, Y, Z).
top([], 0).  top([X|Xs], M) :- top(Xs, N), max(X, N, M).
top([], A, A).  top([X|Xs], A, M) :- max(A, X, B), top(Xs, B, M).

:- theorem(maximum_from_left, (nats(Xs), top(Xs, 0, M), top(Xs, N) => M = N)).
