% A register of Peano numbers, which a table keeps below six, counts the processes inside.

:- property(empty_at_zero, ag(not(uncounted))).         % proved

init(s(0, Ps)) :- maplist(=(idle), Ps).

trans(s(Count, Ps), s(Count1, Qs)) :- up(Count, Count1), select(idle, Ps, inside, Qs).
trans(s(Count, Ps), s(Count1, Qs)) :- up(Count1, Count), select(inside, Ps, idle, Qs).

up(0, n(0)). up(n(0), n(n(0))). up(n(n(0)), n(n(n(0)))). up(n(n(n(0))), n(n(n(n(0))))). up(n(n(n(n(0)))), n(n(n(n(n(0)))))).

uncounted(s(0, Ps)) :- member(inside, Ps).
