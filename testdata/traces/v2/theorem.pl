% A theorem with a product, by induction on an integer.
triangle(0, 0).
triangle(N, S) :- N > 0, M is N - 1, triangle(M, S0), S is S0 + N.

:- theorem(gauss, (triangle(N, S) => 2 * S =:= N * (N + 1))).
