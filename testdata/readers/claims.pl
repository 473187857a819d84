% Each form of claim, over a system with actions.
nat(0).
nat(s(X)) :- nat(X).
even(0).
even(s(s(X))) :- even(X).
odd(s(X)) :- even(X).
half(0, 0).
half(s(s(X)), s(Y)) :- half(X, Y).

:- assume(halves, (even(X) => half(X, _))).
:- theorem(plain, (even(X) => nat(X))).
:- theorem(apart, (even(X), odd(X) => false)).
:- theorem(cases, (even(X) ; odd(X) => nat(X))).
:- theorem(parity, (nat(X) <=> even(X) ; odd(X))).
:- theorem(witness, (half(X, Y) => half(X, Z), Z = Y)).
:- theorem(fact, (true => nat(s(0)))).
:- theorem(all, (maplist(even, Xs) => maplist(nat, Xs))).

init(X) :- even(X).
trans(X, up, s(s(X))).
trans(s(s(X)), down, X).
at(X, X).

:- property(never, ag(not(odd))).
:- property(always, ag(even)).
:- property(implied, ag(implies(nat, even))).
:- property(joined, ag(implies(and(nat, or(at(0), half(_))), or(even, false)))).
:- property(closure, ag(not(at(s(0))))).
:- property(reaches, ef(at(0))).
:- property(until, eu(even, at(0))).
:- property(for_check_only, af(even)).
