% Threads come and go, and the one with the least ticket runs.
:- property(mutex, ag(not(bad))).
:- property(bounded, ag(not(over))).

init(s(0, [])).
trans(s(N, Ps), s(N1, [t(N, waiting)|Ps])) :- N1 is N + 1.
trans(s(N, Ps), s(N, Qs)) :- select(t(T, waiting), Ps, t(T, running), Qs), findall(U, member(t(U, _), Ps), Us), min_list(Us, T).
trans(s(N, Ps), s(N, Qs)) :- select(t(_, running), Ps, Qs).
bad(s(_, Ps)) :- select(t(_, running), Ps, R), member(t(_, running), R).
over(s(N, Ps)) :- length(Ps, K), K > N.
