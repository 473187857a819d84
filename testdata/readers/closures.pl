% Each way to pass a closure, and a library predicate that the file overrides.
le(0, _).
le(s(X), s(Y)) :- le(X, Y).
add(0, Y, Y).
add(s(X), Y, s(Z)) :- add(X, Y, Z).

last([X], X).

direct(X) :- call(le(0), X), call(le, X, X), call((le(X, 0) ; X = 0)).
bounded(N, Xs) :- maplist(le(N), Xs).
again(Xs) :- maplist(le(_), Xs), maplist(le(s(0)), Xs), maplist(=(0), Xs).
shifted(N, Xs, Ys) :- maplist(add(N), Xs, Ys).
sums(Xs, Ys, Zs) :- maplist(add, Xs, Ys, Zs).
nested(Xss) :- maplist(maplist(le(0)), Xss).

fold(_, [], A, A).
fold(G, [X|Xs], A, C) :- call(G, X, A, B), fold(G, Xs, B, C).
from_zero(G, Xs, R) :- fold(G, Xs, 0, R).
total(Xs, N) :- from_zero(add, Xs, N).
