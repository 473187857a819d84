% Steps on a program with arithmetic, of which some restate a clause.
squares([], []).
squares([X|Xs], [Y|Ys]) :- Y is X * X, squares(Xs, Ys).

sum([], 0).
sum([X|Xs], S) :- sum(Xs, S0), S is S0 + X.

sum_of_squares(Xs, S) :- squares([3|Xs], Ys), sum(Ys, S).
