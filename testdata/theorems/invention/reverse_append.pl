% Reversal by a loop turns a concatenation round.
list([]).  list([_|Xs]) :- list(Xs).
app([], Ys, Ys).  app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).
rev_acc([], A, A).  rev_acc([X|Xs], A, Ys) :- rev_acc(Xs, [X|A], Ys).

:- theorem(reverse_append, (app(Xs, Ys, Zs), rev_acc(Xs, [], As), rev_acc(Ys, [], Bs), rev_acc(Zs, [], Cs) => app(Bs, As, Cs))).
