% Powers, digit sums and ranges.

power(_, 0, 1).
power(B, N, P) :- N > 0, M is N - 1, power(B, M, Q), P is B * Q.

digit_sum(N, N) :- N >= 0, N < 10.
digit_sum(N, S) :- N >= 10, Front is N // 10, digit_sum(Front, S0), S is S0 + N mod 10.

range(Low, High, []) :- Low > High.
range(Low, High, [Low|Ns]) :- Low =< High, Next is Low + 1, range(Next, High, Ns).

:- theorem(two_to_the_n_exceeds_n, (power(2, N, P) => P > N)).
:- theorem(powers_multiply, (power(B, N, P), power(B, M, Q), K is N + M, power(B, K, R) => R =:= P * Q)).
:- theorem(casting_out_nines, (digit_sum(N, S) => (N - S) mod 9 =:= 0)).
:- theorem(range_has_its_length, (Low =< High, range(Low, High, Ns), length(Ns, N) => N =:= High - Low + 1)).
:- theorem(range_is_total, (integer(Low), integer(High) => range(Low, High, _))).
:- theorem(digit_sum_is_small, (digit_sum(_, S) => S < 20)).
