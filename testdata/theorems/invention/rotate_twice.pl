% Two full turns.
add(0, Y, Y).  add(s(X), Y, s(Z)) :- add(X, Y, Z).
app([], Ys, Ys).  app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).
len([], 0).  len([_|Xs], s(N)) :- len(Xs, N).
rot(0, Xs, Xs).
rot(s(_), [], []).
rot(s(N), [X|Xs], Ys) :- app(Xs, [X], Zs), rot(N, Zs, Ys).

:- theorem(rotate_twice, (len(Xs, N), add(N, N, M), rot(M, Xs, Ys) => Ys = Xs)).
