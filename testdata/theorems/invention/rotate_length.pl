% A full turn, with the result as a conclusion.
app([], Ys, Ys).  app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).
len([], 0).  len([_|Xs], s(N)) :- len(Xs, N).
rot(0, Xs, Xs).
rot(s(_), [], []).
rot(s(N), [X|Xs], Ys) :- app(Xs, [X], Zs), rot(N, Zs, Ys).

:- theorem(rotate_length, (len(Xs, N) => rot(N, Xs, Xs))).
