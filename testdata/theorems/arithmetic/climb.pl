% A long climb, which may start again on the way.

init(c(0)).

trans(c(N), c(M)) :- N < 300, M is N + 1.
trans(c(N), c(0)) :- N mod 7 =:= 3.

top(c(N)) :- N >= 300.

:- property(reaches_the_top, ef(top)).
