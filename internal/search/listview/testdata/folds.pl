% Two totals, which the properties work out with accumulators.
:- property(exact, ag(exact)).
:- property(counted, ag(counted)).

init(s(0, 0, Ps)) :- maplist(=(c(0)), Ps).
trans(s(T, U, Ps), s(T1, U1, Qs)) :- select(c(H), Ps, c(H1), Qs), H1 is H + 1, T1 is T + 1, ( H =:= 0 -> U1 is U + 1 ; U1 = U ).
trans(s(T, U, Ps), s(T1, U1, Qs)) :- select(c(H), Ps, c(0), Qs), H > 0, T1 is T - H, U1 is U - 1.
add(c(H), A, B) :- B is A + H.
exact(s(T, _, Ps)) :- foldl(add, Ps, 0, T).
users([], N, N).
users([c(H)|Ps], A, N) :- ( H > 0 -> B is A + 1 ; B = A ), users(Ps, B, N).
counted(s(_, U, Ps)) :- users(Ps, 0, N), N =:= U.
