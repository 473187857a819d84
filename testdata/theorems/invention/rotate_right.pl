% A full turn to the right.
app([], Ys, Ys).  app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).
len([], 0).  len([_|Xs], s(N)) :- len(Xs, N).
turn([], []).  turn(Xs, [Y|Ys]) :- app(Ys, [Y], Xs).
turns(0, Xs, Xs).  turns(s(N), Xs, Zs) :- turns(N, Ys, Zs), turn(Xs, Ys).

:- theorem(rotate_right, (len(Xs, N) => turns(N, Xs, Xs))).
