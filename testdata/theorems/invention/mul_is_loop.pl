% Multiplication by a loop, from the recursive definition to the loop.
nat(0).  nat(s(X)) :- nat(X).
add(0, Y, Y).  add(s(X), Y, s(Z)) :- add(X, Y, Z).
mul(0, _, 0).  mul(s(X), Y, Z) :- mul(X, Y, P), add(Y, P, Z).
mul_acc(0, _, A, A).  mul_acc(s(X), Y, A, Z) :- add(A, Y, B), mul_acc(X, Y, B, Z).

:- theorem(mul_is_loop, (nat(Y), mul(X, Y, Z) => mul_acc(X, Y, 0, Z))).
