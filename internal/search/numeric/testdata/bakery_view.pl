% The bakery as two of its processes see it, the one with the lower index first.
% There are no globals, so the others show only in the numbers that are read.

:- use_module(library(clpfd)).

two(p(idle, 0), p(idle, 0)).
two(P, Q) :- two(P0, Q), move(P0, P, Q, 0).
two(P, Q) :- two(P, Q0), move(Q0, Q, P, 1).

move(p(idle, 0), p(choosing, 0), _, _).
move(p(choosing, 0), p(seen(Max), 0), p(_, Theirs), _) :- Max #>= 0, Max #>= Theirs.
move(p(seen(Max), 0), p(waiting, Mine), _, _) :- Mine #= Max + 1.
move(p(waiting, Mine), p(critical, Mine), p(Place, Theirs), Later) :-
    settled(Place),
    goes_first(Mine, Later, Theirs).
move(p(critical, _), p(idle, 0), _, _).

settled(idle).
settled(waiting).
settled(critical).

goes_first(_, _, 0).
goes_first(Mine, Later, Theirs) :- Mine + Later #=< Theirs.

:- theorem(mutex, (two(p(critical, _), p(critical, _)) => false)).
