% A barrier whose traversals are all written by hand.
:- property(together, ag(not(apart))).

init(s(closed, 0, Ps)) :- Ps = [_|_], maplist(=(before), Ps).
trans(s(closed, C, Ps), s(closed, C1, Qs)) :- replace(before, waiting, Ps, Qs), C1 is C + 1.
trans(s(closed, C, Ps), s(open, C, Ps)) :- size(Ps, 0, C).
trans(s(open, C, Ps), s(open, C1, Qs)) :- replace(waiting, after, Ps, Qs), C1 is C - 1.
trans(s(open, 0, Ps), s(closed, 0, Qs)) :- reset(Ps, Qs).
replace(X, Y, [X|T], [Y|T]).
replace(X, Y, [H|T], [H|U]) :- replace(X, Y, T, U).
size([], N, N).
size([_|T], N0, N) :- N1 is N0 + 1, size(T, N1, N).
reset([], []).
reset([P|Ps], [Q|Qs]) :- ( P == after -> Q = before ; Q = P ), reset(Ps, Qs).
apart(s(_, _, Ps)) :- memberchk(before, Ps), memberchk(after, Ps).
