% Lists are joined by a loop that builds the result backwards.
app([], Ys, Ys).  app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).
rev([], []).  rev([X|Xs], Ys) :- rev(Xs, Zs), app(Zs, [X], Ys).
rev_acc([], A, A).  rev_acc([X|Xs], A, Ys) :- rev_acc(Xs, [X|A], Ys).
concat([], []).  concat([Xs|Xss], Zs) :- concat(Xss, Ys), app(Xs, Ys, Zs).
join([], A, Zs) :- rev_acc(A, [], Zs).
join([Xs|Xss], A, Zs) :- rev_acc(Xs, A, B), join(Xss, B, Zs).

:- theorem(concat_backwards, (concat(Xss, Zs) => join(Xss, [], Zs))).
