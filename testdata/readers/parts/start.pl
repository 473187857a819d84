init(Ps) :- maplist(=(idle), Ps).
