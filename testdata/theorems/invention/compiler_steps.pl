% A machine that takes one step at a time, with two operators. The two results are compared.
add(0, Y, Y).  add(s(X), Y, s(Z)) :- add(X, Y, Z).
mul(0, _, 0).  mul(s(X), Y, Z) :- mul(X, Y, P), add(Y, P, Z).
app([], Ys, Ys).  app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).
eval(num(N), N).
eval(plus(A, B), V) :- eval(A, X), eval(B, Y), add(X, Y, V).
eval(times(A, B), V) :- eval(A, X), eval(B, Y), mul(X, Y, V).
compile(num(N), [push(N)]).
compile(plus(A, B), Code) :- compile(A, CA), compile(B, CB), app(CA, CB, Both), app(Both, [add], Code).
compile(times(A, B), Code) :- compile(A, CA), compile(B, CB), app(CA, CB, Both), app(Both, [mul], Code).
step(push(N), S, [N|S]).
step(add, [Y, X|S], [Z|S]) :- add(X, Y, Z).
step(mul, [Y, X|S], [Z|S]) :- mul(X, Y, Z).
run([], S, S).  run([I|Code], S, U) :- step(I, S, T), run(Code, T, U).

:- theorem(compiler_steps, (compile(E, Code), run(Code, [], Stack), eval(E, V) => Stack = [V])).
