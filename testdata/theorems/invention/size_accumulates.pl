% The accumulator is threaded through both branches of a tree.
add(0, Y, Y).  add(s(X), Y, s(Z)) :- add(X, Y, Z).
size(leaf, 0).  size(node(L, _, R), s(N)) :- size(L, A), size(R, B), add(A, B, N).
count(leaf, A, A).  count(node(L, _, R), A, N) :- count(L, s(A), B), count(R, B, N).

:- theorem(size_accumulates, (size(T, N) <=> count(T, 0, N))).
