% Reversal by adding at the end.
snoc([], Y, [Y]).  snoc([X|Xs], Y, [X|Zs]) :- snoc(Xs, Y, Zs).
rev_acc([], A, A).  rev_acc([X|Xs], A, Ys) :- rev_acc(Xs, [X|A], Ys).
rev([], []).  rev([X|Xs], Ys) :- rev(Xs, Zs), snoc(Zs, X, Ys).

:- theorem(reverse_snoc, (rev(Xs, Ys) <=> rev_acc(Xs, [], Ys))).
