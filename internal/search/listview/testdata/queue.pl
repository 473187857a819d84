% A lock with a queue of the waiting processes.
:- property(mutex, ag(not(bad))).

init(s([], Ps)) :- maplist(=(idle), Ps).
trans(s(Q, Ps), s(Q1, Ps1)) :- nth1(I, Ps, idle, R), nth1(I, Ps1, waiting, R), append(Q, [I], Q1).
trans(s([I|Q], Ps), s([I|Q], Ps1)) :- nth1(I, Ps, waiting, R), nth1(I, Ps1, critical, R).
trans(s([_|Q], Ps), s(Q, Ps1)) :- nth1(I, Ps, critical, R), nth1(I, Ps1, idle, R).
bad(s(_, Ps)) :- aggregate_all(count, member(critical, Ps), N), N > 1.
