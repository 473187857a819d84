% A turn by the length of a prefix.
list([]).  list([_|Xs]) :- list(Xs).
app([], Ys, Ys).  app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).
len([], 0).  len([_|Xs], s(N)) :- len(Xs, N).
rot(0, Xs, Xs).
rot(s(_), [], []).
rot(s(N), [X|Xs], Ys) :- app(Xs, [X], Zs), rot(N, Zs, Ys).

:- theorem(rotate_swaps, (list(Ys), len(Xs, N), app(Xs, Ys, Zs), rot(N, Zs, Rs) => app(Ys, Xs, Rs))).
