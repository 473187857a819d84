% Counters that keep their remainders, one of them only within a phase.

:- property(never_odd, ag(not(odd))).
:- property(never_meet, ag(not(met))).
:- property(phase_parity, ag(not(out_of_phase))).

init(s(0, 1, low, 0)).

trans(s(X0, Y, P, N), s(X, Y, P, N)) :- member(Step, [2, 4]), X is X0 + Step.
trans(s(X, Y0, P, N), s(X, Y, P, N)) :- Y is Y0 + 6.
trans(s(X, Y, P0, N0), s(X, Y, P, N)) :- ( P0 == low -> P = high ; P = low ), N is N0 + 1.

odd(s(X, _, _, _)) :- X mod 2 =:= 1.
met(s(X, X, _, _)).
out_of_phase(s(_, _, high, N)) :- N mod 2 =:= 0.
