% The last element comes first.
rev_acc([], A, A).  rev_acc([X|Xs], A, Ys) :- rev_acc(Xs, [X|A], Ys).
last([X], X).  last([_|Xs], X) :- last(Xs, X).

:- theorem(reverse_last, (rev_acc(Xs, [], [Y|_Ys]) => last(Xs, Y))).
