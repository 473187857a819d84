% Up to five readers share a lock, and a writer waits until their count is zero.

:- property(exclusion, ag(not(clash))).                 % proved

init(rw(0, no, Ps)) :- maplist(=(idle), Ps).

trans(rw(Readers, no, Ps), read, rw(Readers1, no, Qs)) :- succ_of(Readers, Readers1), select(idle, Ps, reading, Qs).
trans(rw(Readers, Writer, Ps), done, rw(Readers1, Writer, Qs)) :- succ_of(Readers1, Readers), select(reading, Ps, idle, Qs).
trans(rw(0, no, Ps), write, rw(0, yes, Qs)) :- select(idle, Ps, writing, Qs).
trans(rw(Readers, _, Ps), done, rw(Readers, no, Qs)) :- select(writing, Ps, idle, Qs).

succ_of(0, 1). succ_of(1, 2). succ_of(2, 3). succ_of(3, 4). succ_of(4, 5).

clash(rw(_, _, Ps)) :- select(writing, Ps, Others), member(P, Others), active(P).

active(reading). active(writing).
