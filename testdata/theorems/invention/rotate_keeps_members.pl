% Any turn keeps the members.
app([], Ys, Ys).  app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).
member(X, [X|_]).  member(X, [_|Xs]) :- member(X, Xs).
rot(0, Xs, Xs).
rot(s(_), [], []).
rot(s(N), [X|Xs], Ys) :- app(Xs, [X], Zs), rot(N, Zs, Ys).

:- theorem(rotate_keeps_members, (rot(_K, Xs, Ys), member(X, Xs) => member(X, Ys))).
