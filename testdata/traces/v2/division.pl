% A theorem whose witness is a quotient.
half(N, H) :- H is N // 2, N - 2 * H =< 1.

:- theorem(halves, (N >= 0 => half(N, _H))).
