% Two accumulators.
add(0, Y, Y).  add(s(X), Y, s(Z)) :- add(X, Y, Z).
fib(0, 0).  fib(s(0), s(0)).
fib(s(s(N)), F) :- fib(s(N), A), fib(N, B), add(B, A, F).
fib_acc(0, A, _, A).  fib_acc(s(N), A, B, F) :- add(A, B, C), fib_acc(N, B, C, F).

:- theorem(fibonacci, (fib(N, F), fib_acc(N, 0, s(0), G) => F = G)).
