% Reversal by a loop commutes with a map.
app([], Ys, Ys).  app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).
rev_acc([], A, A).  rev_acc([X|Xs], A, Ys) :- rev_acc(Xs, [X|A], Ys).
tag([], []).  tag([X|Xs], [t(X)|Ys]) :- tag(Xs, Ys).

:- theorem(reverse_map, (rev_acc(Xs, [], Rs), tag(Xs, Ys), tag(Rs, Zs) => rev_acc(Ys, [], Zs))).
