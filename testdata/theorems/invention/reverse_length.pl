% No predicate of the file adds or appends.
len([], 0).  len([_|Xs], s(N)) :- len(Xs, N).
rev_acc([], A, A).  rev_acc([X|Xs], A, Ys) :- rev_acc(Xs, [X|A], Ys).

:- theorem(reverse_length, (rev_acc(Xs, [], Ys), len(Xs, N) => len(Ys, N))).
