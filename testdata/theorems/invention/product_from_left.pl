% A product by a loop.
nat(0).  nat(s(X)) :- nat(X).
nats([]).  nats([X|Xs]) :- nat(X), nats(Xs).
add(0, Y, Y).  add(s(X), Y, s(Z)) :- add(X, Y, Z).
mul(0, _, 0).  mul(s(X), Y, Z) :- mul(X, Y, P), add(Y, P, Z).
product([], s(0)).  product([X|Xs], P) :- product(Xs, Q), mul(X, Q, P).
product([], A, A).  product([X|Xs], A, P) :- mul(A, X, B), product(Xs, B, P).

:- theorem(product_from_left, (nats(Xs), product(Xs, P) => product(Xs, s(0), P))).
