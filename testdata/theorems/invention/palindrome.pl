% A palindrome is its own reverse.
app([], Ys, Ys).  app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).
rev([], []).  rev([X|Xs], Ys) :- rev(Xs, Zs), app(Zs, [X], Ys).
pal([]).  pal([_]).
pal([X|Xs]) :- pal(Ys), app(Ys, [X], Xs).

:- theorem(palindrome, (pal(Xs) => rev(Xs, Xs))).
