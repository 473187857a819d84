% The sum of the numbers up to one.
nat(0).  nat(s(X)) :- nat(X).
add(0, Y, Y).  add(s(X), Y, s(Z)) :- add(X, Y, Z).
tri(0, 0).  tri(s(N), T) :- tri(N, U), add(s(N), U, T).
tri_acc(0, A, A).  tri_acc(s(N), A, T) :- add(s(N), A, B), tri_acc(N, B, T).

:- theorem(triangle, (tri_acc(N, 0, T) => tri(N, T))).
