% Only one side is assumed, so the loop has to be shown to end.
add(0, Y, Y).  add(s(X), Y, s(Z)) :- add(X, Y, Z).
mul(0, _, 0).  mul(s(X), Y, Z) :- mul(X, Y, P), add(Y, P, Z).
fact(0, s(0)).  fact(s(N), F) :- fact(N, G), mul(s(N), G, F).
fact_acc(0, A, A).  fact_acc(s(N), A, F) :- mul(A, s(N), B), fact_acc(N, B, F).

:- theorem(factorial_loop, (fact(N,F) => fact_acc(N,s(0),F))).
