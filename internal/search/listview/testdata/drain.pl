% A queue is tested by negations alone: that it is not empty, and that it has no second element.

:- property(counted, ag(not(forgotten))).
:- property(short, ag(not(long))).

init(q(0, [])).

trans(q(N, Q), q(M, [job|Q])) :- Q \= [_, _|_], M is N + 1.
trans(q(N, [_|Q]), q(M, Q)) :- M is N - 1.

forgotten(q(0, Q)) :- Q \== [].
long(q(N, _)) :- N > 2.
