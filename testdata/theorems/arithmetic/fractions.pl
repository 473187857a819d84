% Rational numbers.

:- use_module(library(clpq)).

halves([], 0).
halves([X|Xs], S) :- halves(Xs, T), {S = T + X / 2}.

total([], 0).
total([X|Xs], S) :- total(Xs, T), {S = T + X}.

:- theorem(halves_make_half, (total(Xs, T) => halves(Xs, S), {2 * S = T})).
:- theorem(totals_are_whole, (total(_, T), {T > 0} => {T >= 1})).
