% A map and a sum, between a predicate with a cut and a goal whose outcome is known.
score(Xs, S) :- Base is 2 + 3, clip(Xs, Ys), doubles(Ys, Zs), sum(Zs, Base, S).

clip([X|_], []) :- X < 0, !.
clip([X|Xs], [X|Ys]) :- ( X > 9 ; X < 5 ), clip(Xs, Ys).
clip([], []).

doubles([], []).
doubles([X|Xs], [Y|Ys]) :- Y is 2 * X, doubles(Xs, Ys).

sum([], S, S).
sum([X|Xs], Base, S) :- sum(Xs, Base, R), S is R + X.
