% The code is a witness: there is some, and it leaves the value on the stack.
add(0, Y, Y).  add(s(X), Y, s(Z)) :- add(X, Y, Z).
app([], Ys, Ys).  app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).
eval(num(N), N).
eval(plus(A, B), V) :- eval(A, X), eval(B, Y), add(X, Y, V).
compile(num(N), [push(N)]).
compile(plus(A, B), Code) :- compile(A, CA), compile(B, CB), app(CB, [add], Rest), app(CA, Rest, Code).
run([], S, S).
run([push(N)|Code], S, T) :- run(Code, [N|S], T).
run([add|Code], [Y, X|S], T) :- add(X, Y, Z), run(Code, [Z|S], T).

:- theorem(compiler_total, (eval(E,V) <=> compile(E,C), run(C,[],[V]))).
