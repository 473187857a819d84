% Each job goes to a server with the least load, which is found in the standard order.

:- property(even, ag(not(uneven))).
init(lb(0, [0|Ls])) :- maplist(=(0), Ls).
trans(lb(J, L0), lb(J1, L)) :- min_member(M, L0), M1 is M + 1, selectchk(M, L0, R), msort([M1|R], L), J1 is J + 1.
uneven(lb(_, L)) :- max_member(Hi, L), min_member(Lo, L), Hi - Lo > 1.
