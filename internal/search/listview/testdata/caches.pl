% MESI, with a test of all other caches and with broadcasts.
:- property(coherent, ag(coherent)).
:- property(one_dirty, ag(not(two_dirty))).

init(Cs) :- maplist(=(i), Cs).
trans(Cs, read(I), Ds) :- nth1(I, Cs, i, Others),
    ( forall(member(C, Others), C == i) -> New = e, Rest = Others ; New = s, maplist(share, Others, Rest) ),
    nth1(I, Ds, New, Rest).
trans(Cs, write(I), Ds) :- nth1(I, Cs, C, Others), C \== m, maplist(invalidate, Others, Rest), nth1(I, Ds, m, Rest).
trans(Cs, evict(I), Ds) :- nth1(I, Cs, C, Others), C \== i, nth1(I, Ds, i, Others).
share(C, D) :- ( C == i -> D = i ; D = s ).
invalidate(_, i).
coherent(Cs) :- \+ ( select(C, Cs, Others), memberchk(C, [m, e]), member(D, Others), D \== i ).
two_dirty(Cs) :- findall(x, member(m, Cs), [_, _|_]).
