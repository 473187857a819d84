% Two lists with one reverse.
app([], Ys, Ys).  app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).
rev([], []).  rev([X|Xs], Ys) :- rev(Xs, Zs), app(Zs, [X], Ys).

:- theorem(reverse_injective, (rev(Xs, Zs), rev(Ys, Zs) => Xs = Ys)).
