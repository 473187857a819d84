% Code is built in front of what follows, behind a wrapper, and the claim is an equivalence.
add(0, Y, Y).  add(s(X), Y, s(Z)) :- add(X, Y, Z).
app([], Ys, Ys).  app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).
eval(num(N), N).
eval(plus(A, B), V) :- eval(A, X), eval(B, Y), add(X, Y, V).
run([], S, S).
run([push(N)|Code], S, T) :- run(Code, [N|S], T).
run([add|Code], [Y, X|S], T) :- add(X, Y, Z), run(Code, [Z|S], T).
compile(E, Code) :- emit(E, Code, []).
emit(num(N), [push(N)|K], K).
emit(plus(A, B), C, K) :- emit(A, C, D), emit(B, D, [add|K]).
machine(E, V) :- compile(E, Code), run(Code, [], [V]).

:- theorem(compiler_both_ways, (eval(E, V) <=> machine(E, V))).
