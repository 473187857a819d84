% Loops that count up or down, divide, or call each other.

triangle(0, 0).
triangle(N, S) :- N > 0, M is N - 1, triangle(M, T), S is T + N.

upwards(I, N, S, S) :- I > N.
upwards(I, N, A, S) :- I =< N, B is A + I, J is I + 1, upwards(J, N, B, S).

euclid(A, 0, A) :- A >= 0.
euclid(A, B, G) :- B > 0, A >= 0, R is A mod B, euclid(B, R, G).

even(0).
even(N) :- N > 0, M is N - 1, odd(M).
odd(N) :- N > 0, M is N - 1, even(M).

fib(0, 0).
fib(1, 1).
fib(N, F) :- N >= 2, A is N - 1, B is N - 2, fib(A, X), fib(B, Y), F is X + Y.

mc91(N, R) :- ( N > 100 -> R is N - 10 ; Up is N + 11, mc91(Up, Inner), mc91(Inner, R) ).

:- theorem(upwards_is_triangle, (triangle(N, S), upwards(1, N, 0, T) => S = T)).
:- theorem(triangle_grows, (triangle(N, S), triangle(M, T), N =< M => S =< T)).
:- theorem(euclid_ends, (A >= 0, B >= 0 => euclid(A, B, _))).
:- theorem(even_has_no_remainder, (even(N) <=> N >= 0, N mod 2 =:= 0)).
:- theorem(even_is_not_odd, (even(N) => \+ odd(N))).
:- theorem(fib_of_twenty, (true => fib(20, 6765))).
:- theorem(mc91_ends, (integer(N) => mc91(N, _))).
:- theorem(triangle_inequality, (integer(A), integer(B) => abs(A + B) =< abs(A) + abs(B))).
:- theorem(euclid_divides, (euclid(A, B, G), G > 0 => A mod G =:= 0, B mod G =:= 0)).
