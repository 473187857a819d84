% The bakery for two processes, which a list of fixed length holds.

:- property(mutex, ag(not(clash))).

init([p(think, 0), p(think, 0)]).

trans(Ps, Qs) :- nth1(I, Ps, P, [Other]), step(I, P, Other, Q), nth1(I, Qs, Q, [Other]).

step(_, p(think, _), p(_, B), p(wait, A)) :- A is B + 1.
step(I, p(wait, A), p(_, B), p(use, A)) :- ( B =:= 0 ; A < B ; A =:= B, I =:= 1 ).
step(_, p(use, _), _, p(think, 0)).

clash(Ps) :- forall(member(p(Place, _), Ps), Place == use).
