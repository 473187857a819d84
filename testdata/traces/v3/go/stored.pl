holds(X, [X|_]).
holds(X, [_|Xs]) :- holds(X, Xs).

:- theorem(indexed, (nth0(_, Xs, X) => holds(X, Xs))).
