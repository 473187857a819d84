% Expressions with variables, whose values the machine finds in an environment.
add(0, Y, Y).  add(s(X), Y, s(Z)) :- add(X, Y, Z).
app([], Ys, Ys).  app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).
lookup(0, [V|_], V).  lookup(s(I), [_|Vs], V) :- lookup(I, Vs, V).
eval(num(N), _, N).
eval(var(I), Env, V) :- lookup(I, Env, V).
eval(plus(A, B), Env, V) :- eval(A, Env, X), eval(B, Env, Y), add(X, Y, V).
compile(num(N), [push(N)]).
compile(var(I), [load(I)]).
compile(plus(A, B), Code) :- compile(A, CA), compile(B, CB), app(CA, CB, Both), app(Both, [add], Code).
run([], _, S, S).
run([push(N)|Code], Env, S, T) :- run(Code, Env, [N|S], T).
run([load(I)|Code], Env, S, T) :- lookup(I, Env, V), run(Code, Env, [V|S], T).
run([add|Code], Env, [Y, X|S], T) :- add(X, Y, Z), run(Code, Env, [Z|S], T).

:- theorem(compiler_variables, (compile(E, Code), run(Code, Env, [], [V]) => eval(E, Env, V))).
