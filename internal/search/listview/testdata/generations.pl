% A barrier that is used again. Its invariant counts those that wait in the present generation.
:- property(no_overtaking, ag(not(early))).

init(b(0, 0, [P|Ps])) :- maplist(=(working), [P|Ps]).
trans(b(Gen, Count, Ps), arrive, b(Gen1, Count1, Qs)) :-
    select(working, Ps, waiting(Gen), Qs), length(Ps, N),
    (  Count + 1 =:= N -> Gen1 is Gen + 1, Count1 = 0 ; Gen1 = Gen, Count1 is Count + 1 ).
trans(b(Gen, Count, Ps), leave, b(Gen, Count, Qs)) :- select(waiting(G), Ps, working, Qs), G < Gen.
early(b(Gen, _, Ps)) :- member(waiting(G), Ps), G < Gen - 1.
