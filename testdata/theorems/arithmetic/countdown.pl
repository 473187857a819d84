% A counter that runs down from any number, beside a tank that fills and may leak.

:- use_module(library(clpfd)).

init(s(N, 0)) :- N #>= 0.

trans(s(N, A), s(M, B)) :- N > 0, M is N - 1, B is A + 2.
trans(s(N, A), s(N, B)) :- A > 5, B is A - 1.

done(s(0, _)).
working(s(N, _)) :- N > 0.
low(s(_, A)) :- A =< 4.

:- property(ends, ef(done)).
:- property(works_until_done, eu(working, done)).
:- property(low_until_done, eu(low, done)).
