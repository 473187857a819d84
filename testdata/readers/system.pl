% A system without actions, part of which is in a module.
:- use_module(library(lists)).
:- use_module(parts/phases).
:- include(parts/start).
:- set_prolog_flag(double_quotes, codes).

trans(Ps, Qs) :- select(P, Ps, Q, Qs), next(P, Q).
bad(Ps) :- member("no", Ps).

:- property(safe, ag(not(bad))).
:- property(rests, ef(init)).
