% Counters beside clocks. The file computes over the rationals, but Tries < Max must still leave room for one more.

:- use_module(library(clpq)).

:- property(gives_up, ag(not(late))).
:- property(few_tries, ag(not(too_many))).

init(s(Max, 0, 0, 0, 0)) :- between(1, inf, Max).

trans(s(Max, Tries, Best, X0, T0), s(Max, Tries, Best, X, T)) :- { D >= 0, X = X0 + D, T = T0 + D, X =< 3 }.
trans(s(Max, Tries, Best, X, T), s(Max, More, Most, 0, T)) :-
    { X >= 2 },
    Tries < Max,
    Best < Max,
    More is Tries + 1,
    Most is min(Best + 1, Max + 5).

late(s(Max, _, _, _, T)) :- { T > 3 * Max + 3 }.

too_many(s(Max, _, Best, _, _)) :- Best > Max.
