% A monitor never suspects a live sender. The list has the age of each beat that is on its way.
:- use_module(library(clpq)).
:- property(accurate, ag(not(suspected))).

init(link(Period, Delay, 0, [], 0)) :- { 0 =< Delay, Delay < Period }.

trans(link(Period, Delay, Sent0, Ages0, Heard0), link(Period, Delay, Sent, Ages, Heard)) :-
    { D > 0, Sent = Sent0 + D, Heard = Heard0 + D, Sent =< Period },
    maplist(older(D, Delay), Ages0, Ages).
trans(link(Period, Delay, Period, Ages, Heard), link(Period, Delay, 0, [0|Ages], Heard)).
trans(link(Period, Delay, Sent, Ages0, _), link(Period, Delay, Sent, Ages, 0)) :- select(_, Ages0, Ages).

older(D, Delay, Age0, Age) :- { Age = Age0 + D, Age =< Delay }.

suspected(link(Period, Delay, _, _, Heard)) :- { Heard > Period + Delay }.
