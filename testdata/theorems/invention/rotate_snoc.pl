% A full turn, by single steps.
snoc([], Y, [Y]).  snoc([X|Xs], Y, [X|Zs]) :- snoc(Xs, Y, Zs).
len([], 0).  len([_|Xs], s(N)) :- len(Xs, N).
turn([], []).  turn([X|Xs], Ys) :- snoc(Xs, X, Ys).
turns(0, Xs, Xs).  turns(s(N), Xs, Zs) :- turn(Xs, Ys), turns(N, Ys, Zs).
app([], Ys, Ys).  app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).

:- theorem(rotate_snoc, (len(Xs, N), turns(N, Xs, Ys) => Xs = Ys)).
