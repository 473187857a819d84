% Models in which something goes wrong, each after a line with its name.

%% a stored expression
init(0).
trans(N, N + 1).
bad(N) :- N > 999.

%% an atom deep in a list
init([0]).
trans([N|Ns], [M,N|Ns]) :- N < 50, M is N + 1.
trans([50|Ns], [0,done|Ns]).
bad(Ns) :- member(N, Ns), N < 0.

%% the length of an empty ring
init(s(0, Ps)) :- maplist(=(idle), Ps).
trans(s(T, Ps), s(U, Ps)) :- length(Ps, N), U is (T + 1) mod N.
bad(s(9, [])).

%% a negative predecessor
init(3).
trans(N, M) :- M is N - 1.
bad(N) :- succ(7, N).

%% a list with no end
init([a|b]).
trans(S, S).
bad(S) :- length(S, 3).
