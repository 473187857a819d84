% An invariant over a list and a count, with a proviso.
init(s(2, Ps)) :- maplist(=(out), Ps).

trans(s(Free, Ps), s(Free1, Qs)) :- Free > 0, select(out, Ps, in, Qs), Free1 is Free - 1.
trans(s(Free, Ps), s(Free1, Qs)) :- select(in, Ps, out, Qs), Free1 is Free + 1.

crowded(s(_, Ps)) :- aggregate_all(count, member(in, Ps), N), N > 2.

:- property(roomy, ag(not(crowded))).
