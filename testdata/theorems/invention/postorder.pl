% A traversal with a difference list.
app([], Ys, Ys).  app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).
post(leaf, []).
post(node(L, X, R), Xs) :- post(L, Ls), post(R, Rs), app(Ls, Rs, Both), app(Both, [X], Xs).
post_dl(leaf, Xs, Xs).
post_dl(node(L, X, R), Xs, Rest) :- post_dl(L, Xs, Ys), post_dl(R, Ys, [X|Rest]).

:- theorem(postorder, (post(T, Xs) <=> post_dl(T, Xs, []))).
