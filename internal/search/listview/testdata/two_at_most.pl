% The guard denies that there are two different processes inside.
:- property(ok, ag(not(bad))).

init(Ps) :- maplist(=(idle), Ps).
trans(Ps, Qs) :- select(idle, Ps, in, Qs), \+ ( select(in, Ps, R), memberchk(in, R) ).
trans(Ps, Qs) :- select(in, Ps, idle, Qs).
bad(Ps) :- select(in, Ps, R), select(in, R, T), memberchk(in, T).
