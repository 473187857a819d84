:- module(phases, [next/2]).

next(P, Q) :- step(P, Q) ; step(Q, P).
step(idle, busy).
