% Reversal keeps the sum.
nat(0).  nat(s(X)) :- nat(X).
nats([]).  nats([X|Xs]) :- nat(X), nats(Xs).
add(0, Y, Y).  add(s(X), Y, s(Z)) :- add(X, Y, Z).
sum([], 0).  sum([X|Xs], S) :- sum(Xs, T), add(X, T, S).
app([], Ys, Ys).  app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).
rev([], []).  rev([X|Xs], Ys) :- rev(Xs, Zs), app(Zs, [X], Ys).

:- theorem(reverse_sum, (nats(Xs), rev(Xs, Ys), sum(Xs, S) => sum(Ys, S))).
