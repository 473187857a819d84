% A register of atoms counts the processes in a room that has four places.

:- property(capacity, ag(not(crowded))).                % proved
:- property(empty_at_zero, ag(not(uncounted))).         % proved
:- property(counted_are_there, ag(not(phantom))).       % proved

init(s(zero, Ps)) :- maplist(=(idle), Ps).

trans(s(Count, Ps), ask,   s(Count, Qs))  :- select(idle, Ps, waiting, Qs).
trans(s(Count, Ps), enter, s(Count1, Qs)) :- up(Count, Count1), select(waiting, Ps, inside, Qs).
trans(s(Count, Ps), leave, s(Count1, Qs)) :- up(Count1, Count), select(inside, Ps, idle, Qs).

up(zero, one). up(one, two). up(two, three). up(three, four).

crowded(s(_, Ps)) :- select(inside, Ps, A), select(inside, A, B), select(inside, B, C), select(inside, C, D), member(inside, D).
uncounted(s(zero, Ps)) :- member(inside, Ps).
phantom(s(Count, Ps)) :- up(_, Count), maplist(outside, Ps).

outside(idle). outside(waiting).
