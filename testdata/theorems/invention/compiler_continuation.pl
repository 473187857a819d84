% The compiler is given the code that follows.
add(0, Y, Y).  add(s(X), Y, s(Z)) :- add(X, Y, Z).
eval(num(N), N).
eval(plus(A, B), V) :- eval(A, X), eval(B, Y), add(X, Y, V).
run([], S, S).
run([push(N)|Code], S, T) :- run(Code, [N|S], T).
run([add|Code], [Y, X|S], T) :- add(X, Y, Z), run(Code, [Z|S], T).
compile(num(N), K, [push(N)|K]).
compile(plus(A, B), K, Code) :- compile(B, [add|K], CB), compile(A, CB, Code).

:- theorem(compiler_continuation, (compile(E, [], Code), eval(E, V) => run(Code, [], [V]))).
