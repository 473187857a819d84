% Recursions on integers, with true and false claims about them.

triangle(0, 0).
triangle(N, S) :- N > 0, M is N - 1, triangle(M, S0), S is S0 + N.

gcd(A, A, A) :- A > 0.
gcd(A, B, G) :- A > B, B > 0, C is A - B, gcd(C, B, G).
gcd(A, B, G) :- B > A, A > 0, C is B - A, gcd(A, C, G).

mc91(N, R) :- ( N > 100 -> R is N - 10 ; Up is N + 11, mc91(Up, Inner), mc91(Inner, R) ).

weeks(Days, 0, Days) :- between(0, 6, Days).
weeks(Days, Weeks, Over) :- Days >= 7, Fewer is Days - 7, weeks(Fewer, W, Over), succ(W, Weeks).

thrice(0, Sum, Sum).
thrice(N, Sum0, Sum) :- N > 0, M is N - 1, Sum1 is Sum0 + 3, thrice(M, Sum1, Sum).

even(0).
even(N) :- N > 0, M is N - 1, odd(M).
odd(N) :- N > 0, M is N - 1, even(M).

size([], 0).
size([_|Xs], N) :- size(Xs, M), N is M + 1.

:- theorem(triangle_at_least_n, (triangle(N, S) => S >= N)).
:- theorem(gcd_in_range, (gcd(A, B, G) => G >= 1, G =< min(A, B))).
:- theorem(mc91_is_91, (N =< 101, mc91(N, R) => R = 91)).
:- theorem(weeks_divide, (weeks(Days, W, Over) => W =:= Days // 7, Over =:= Days mod 7)).
:- theorem(thrice_multiplies, (thrice(N, 0, S) => S =:= 3 * N)).
:- theorem(odd_is_positive, (odd(N) => N >= 1)).
:- theorem(size_is_natural, (size(_, N) => N >= 0)).

:- theorem(false_mc91_further, (N =< 102, mc91(N, R) => R = 91)).
:- theorem(false_triangle_small, (triangle(_, S) => S < 30)).
:- theorem(false_gcd_is_one, (gcd(A, B, G), A > B + 4 => G = 1)).
