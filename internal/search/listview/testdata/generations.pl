% A reusable barrier with a counter and a generation. Each thread counts its own rounds.

:- property(in_step, ag(not(ahead))).
:- property(never_overfull, ag(not(overfull))).

init(barrier(N, 0, 0, Threads)) :-
    length(Threads, N), N > 0,
    maplist(=(working(0)), Threads).

trans(barrier(N, Arrived, Generation, Threads), barrier(N, Arrived1, Generation1, Threads1)) :-
    replace(working(Round), New, Threads, Threads1),
    (   Arrived + 1 =:= N
    ->  Arrived1 = 0, Generation1 is Generation + 1, Round1 is Round + 1, New = working(Round1)
    ;   Arrived1 is Arrived + 1, Generation1 = Generation, New = parked(Round)
    ).
trans(barrier(N, Arrived, Generation, Threads), barrier(N, Arrived, Generation, Threads1)) :-
    replace(parked(Round), working(Round1), Threads, Threads1),
    Round < Generation,
    Round1 is Round + 1.

replace(Old, New, [Old|Ts], [New|Ts]).
replace(Old, New, [T|Ts], [T|Us]) :- replace(Old, New, Ts, Us).

ahead(barrier(_, _, _, Threads)) :-
    member(working(A), Threads), member(working(B), Threads), A > B.

overfull(barrier(N, Arrived, _, _)) :- Arrived >= N.
