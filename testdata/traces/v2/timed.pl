% An invariant over the rationals.
:- use_module(library(clpq)).

init(s(0, 0)).

trans(s(X, Y), s(X1, Y1)) :- { D > 0, X1 = X + D, Y1 = Y + D / 2, X1 =< 3 }.

high(s(_, Y)) :- { Y > 3r2 }.

:- property(low, ag(not(high))).
