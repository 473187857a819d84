% A loop that maps a list builds the result backwards.
app([], Ys, Ys).  app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).
rev([], []).  rev([X|Xs], Ys) :- rev(Xs, Zs), app(Zs, [X], Ys).
wrap([], []).  wrap([X|Xs], [f(X)|Ys]) :- wrap(Xs, Ys).
wrap_acc([], A, Ys) :- rev(A, Ys).
wrap_acc([X|Xs], A, Ys) :- wrap_acc(Xs, [f(X)|A], Ys).

:- theorem(map_backwards, (wrap_acc(Xs, [], Ys) => wrap(Xs, Ys))).
