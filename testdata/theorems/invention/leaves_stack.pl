% The leaves of a tree are collected with a stack of trees to visit.
app([], Ys, Ys).  app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).
leaves(leaf(X), [X]).
leaves(fork(L, R), Xs) :- leaves(L, Ls), leaves(R, Rs), app(Ls, Rs, Xs).
visit([], []).
visit([leaf(X)|Ts], [X|Xs]) :- visit(Ts, Xs).
visit([fork(L, R)|Ts], Xs) :- visit([L, R|Ts], Xs).

:- theorem(leaves_stack, (leaves(T, Xs) => visit([T], Xs))).
