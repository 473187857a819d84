% A client stops using its lease before the server grants another.
:- use_module(library(clpq)).
:- property(one_holder, ag(not(two))).

init(s(0, 0, [none|Cs])) :- maplist(=(none), Cs).
trans(s(Now, E, Cs), s(Later, E, Cs)) :- { Later > Now }.
trans(s(Now, E, Cs), s(Now, E1, Ds)) :- { Now > E, E1 = Now + 10, Mine = Now + 9 }, select(_, Cs, lease(Mine), Ds).
two(s(Now, _, Cs)) :- select(lease(A), Cs, R), member(lease(B), R), { Now =< A, Now =< B }.
