% A barrier lets processes through in batches of five, and shuts when the last has left.

:- property(no_overtaking, ag(not(early))).             % proved
:- property(never_stuck, ag(not(stuck))).               % proved

init(b(filling, 0, Ps)) :- maplist(=(away), Ps).

trans(b(filling, Count, Ps), b(filling, Count1, Qs)) :- next(Count, Count1), select(away, Ps, arrived, Qs).
trans(b(filling, 5, Ps), b(open, 5, Ps)).
trans(b(open, Count, Ps), b(open, Count, Qs)) :- select(arrived, Ps, through, Qs).
trans(b(open, Count, Ps), b(open, Count1, Qs)) :- next(Count1, Count), select(through, Ps, away, Qs).
trans(b(open, 0, Ps), b(filling, 0, Ps)).

next(0, 1). next(1, 2). next(2, 3). next(3, 4). next(4, 5).

early(b(filling, _, Ps)) :- member(through, Ps).
stuck(b(open, Count, Ps)) :- next(_, Count), maplist(=(away), Ps).
