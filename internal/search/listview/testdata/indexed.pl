% The recursion of init is on whole states, and a guard goes through the positions of the list.

:- property(mutex, ag(not(two_inside))).

init(lock(0, [idle])).
init(lock(0, [idle|Ps])) :- init(lock(0, Ps)).

trans(lock(N, Ps), lock(M, Qs)) :-
    length(Ps, Size),
    forall(between(1, Size, I), nth1(I, Ps, idle)),
    select(idle, Ps, inside, Qs),
    M is N + 1.
trans(lock(N, Ps), lock(N, Qs)) :- select(inside, Ps, idle, Qs).

two_inside(lock(_, Ps)) :- select(inside, Ps, Others), memberchk(inside, Others).
