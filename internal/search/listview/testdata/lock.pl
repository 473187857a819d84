% A process enters when no other is inside. The tests spell that in other ways too.
:- property(mutex, ag(not(bad))).

init(Ps) :- maplist(=(p(idle)), Ps).

trans(Ps, Next) :- \+ memberchk(p(cs), Ps), select(p(idle), Ps, p(cs), Next).
trans(Ps, Next) :- select(p(cs), Ps, p(idle), Next).

bad(Ps) :- select(p(cs), Ps, Rest), memberchk(p(cs), Rest).

any(p(Place), Before, After) :- ( Place == cs -> After = yes ; After = Before ).

busy([P|Ps]) :- ( P = p(Place), Place \== idle -> true ; busy(Ps) ).

at_most_one([]).
at_most_one([P|Ps]) :- ( P = p(cs) -> \+ memberchk(p(cs), Ps) ; at_most_one(Ps) ).
