% Powers by a loop.
nat(0).  nat(s(X)) :- nat(X).
add(0, Y, Y).  add(s(X), Y, s(Z)) :- add(X, Y, Z).
mul(0, _, 0).  mul(s(X), Y, Z) :- mul(X, Y, P), add(Y, P, Z).
pow(_, 0, s(0)).  pow(X, s(N), P) :- pow(X, N, Q), mul(X, Q, P).
pow_acc(_, 0, A, A).  pow_acc(X, s(N), A, P) :- mul(X, A, B), pow_acc(X, N, B, P).

:- theorem(power, (nat(X), pow_acc(X, N, s(0), P) => pow(X, N, P))).
