% Code is a chain of instructions for a machine with one register and a stack.
add(0, Y, Y).  add(s(X), Y, s(Z)) :- add(X, Y, Z).
eval(val(N), N).
eval(succ(A), s(V)) :- eval(A, V).
eval(plus(A, B), V) :- eval(A, X), eval(B, Y), add(X, Y, V).
comp(val(N), K, load(N, K)).
comp(succ(A), K, C) :- comp(A, inc(K), C).
comp(plus(A, B), K, C) :- comp(B, add(K), D), comp(A, save(D), C).
exec(halt, R, _, R).
exec(load(N, K), _, S, V) :- exec(K, N, S, V).
exec(inc(K), R, S, V) :- exec(K, s(R), S, V).
exec(save(K), R, S, V) :- exec(K, R, [R|S], V).
exec(add(K), R, [X|S], V) :- add(X, R, Z), exec(K, Z, S, V).

:- theorem(compiler_accumulator, (comp(E, halt, C), eval(E, V) => exec(C, 0, [], V))).
