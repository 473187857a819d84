% The oldest request goes first. A process is found and changed by append/3.
:- property(mutex, ag(not(bad))).

init(s(0, Ps)) :- length(Ps, N), N >= 2, maplist(=(p(idle, 0)), Ps).
trans(s(C, Ps), s(C1, Qs)) :- append(A, [p(idle, _)|B], Ps), C1 is C + 1, append(A, [p(want, C1)|B], Qs).
trans(s(C, Ps), s(C, Qs)) :- append(A, [p(want, T)|B], Ps), yields(A, T), yields(B, T), append(A, [p(cs, T)|B], Qs).
trans(s(C, Ps), s(C, Qs)) :- append(A, [p(cs, T)|B], Ps), append(A, [p(idle, T)|B], Qs).
yields([], _).
yields([p(S, U)|Ps], T) :- ( S == idle ; U > T ), yields(Ps, T).
bad(s(_, Ps)) :- findall(T, member(p(cs, T), Ps), Ts), length(Ts, N), N >= 2.
