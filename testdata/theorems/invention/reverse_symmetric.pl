% No predicate of the file appends.
rev_acc([], A, A).  rev_acc([X|Xs], A, Ys) :- rev_acc(Xs, [X|A], Ys).

:- theorem(reverse_symmetric, (rev_acc(Xs, [], Ys) => rev_acc(Ys, [], Xs))).
