% Models in which nothing goes wrong, each after a line with its name.

%% records in a list
init(lock(0, Ps)) :- maplist(=(idle), Ps).
trans(lock(N, Ps), lock(M, Qs)) :- select(idle, Ps, waiting(N), Qs), M is N + 1.
bad(lock(N, Ps)) :- member(waiting(T), Ps), T >= N.

%% an element that is bound after the call
init(Ps) :- length(Ps, _), maplist(=(p(0)), Ps).
trans(Ps, Qs) :- select(P, Ps, Q, Qs), step(P, Q).
step(p(N), p(M)) :- succ(N, M).
bad(Ps) :- member(p(N), Ps), N < 0.

%% lists as records
init([idle, 0, [], 1]).
trans([idle, N, Log, K], [busy, M, [N|Log], K]) :- M is N + K.
trans([busy, N, Log, K], [idle, N, Log, L]) :- length(Log, L).
bad([_, N, Log, _]) :- sum_list(Log, S), S > N.

%% a counter before the processes
init([0|Ps]) :- maplist(=(idle), Ps).
trans([N|Ps], [M|Qs]) :- select(idle, Ps, busy, Qs), M is N + 1.
bad([N|Ps]) :- length(Ps, L), N > L.

%% one operator nested
init(a/0/b/1/[]).
trans(A/N/B/M/L, B/M/A/K/[A|L]) :- K is N + M.
bad(_/N/_/_/L) :- length(L, K), N > K.

%% lists of lists of lists
init(Rows) :- maplist(row, Rows).
row(Cells) :- maplist(=([0]), Cells).
trans(Rows, Rows1) :-
    nth1(I, Rows, Row, Others), nth1(I, Rows1, Row1, Others),
    select([N|Ns], Row, [M,N|Ns], Row1), M is N + I.
bad(Rows) :- member(Row, Rows), member(Cell, Row), max_list(Cell, Max), Max < 0.

%% a queue of two stacks
init(s(0, q([], []))).
trans(s(N, q(F, B)), s(M, q(F, [N|B]))) :- M is N + 1.
trans(s(N, q([], B)), s(N, q(F, []))) :- turn(B, [], F).
trans(s(N, q([X|F], B)), s(M, q(F, B))) :- M is N + X.
turn([], Ys, Ys).
turn([X|Xs], Ys, Zs) :- turn(Xs, [X|Ys], Zs).
bad(s(N, q(F, _))) :- last(F, X), X > N.

%% an ordered set of messages
:- use_module(library(ordsets)).
init(s(0, [])).
trans(s(B, Ms), s(C, Ms1)) :- C is B + 1, ord_union(Ms, [ask(C), stop], Ms1).
trans(s(B, Ms), s(B, Ms1)) :- member(ask(C), Ms), C =< B, ord_del_element(Ms, ask(C), Ms0), ord_add_element(Ms0, ack(C, yes), Ms1).
bad(s(B, Ms)) :- findall(C, (member(ack(C, _), Ms), C > B), Cs), length(Cs, K), K > 0.

%% a search tree
init(s(0, leaf)).
trans(s(N, T), s(M, U)) :- M is (N * 7 + 3) mod 10, put(T, M, U).
put(leaf, X, node(leaf, X, leaf)).
put(node(L, Y, R), X, T) :-
    (   X < Y -> put(L, X, M), T = node(M, Y, R)
    ;   put(R, X, M), T = node(L, Y, M)
    ).
total(leaf, S, S).
total(node(L, X, R), S0, S) :- total(L, S0, S1), S2 is S1 + X, total(R, S2, S).
bad(s(_, T)) :- total(T, 0, S), S < 0.

%% trees with lists of children
init(t(0, [])).
trans(t(N, Ts), t(N, [t(M, [])|Ts])) :- length(Ts, K), M is N + K.
trans(t(N, Ts), t(N, Us)) :- select(T, Ts, U, Us), trans(T, U).
weight(t(N, Ts), W) :- maplist(weight, Ts, Ws), sum_list(Ws, S), W is N + S.
bad(T) :- weight(T, W), W < 0.

%% mutual recursion
init([0]).
trans(Xs, [0|Ys]) :- odd(Xs, Ys).
odd([], []).
odd([X|Xs], [Y|Ys]) :- Y is X + 1, even(Xs, Ys).
even([], []).
even([X|Xs], [X|Ys]) :- odd(Xs, Ys).
bad(Xs) :- member(X, Xs), X < 0.

%% a difference list
init(s(0, [])).
trans(s(N, Xs), s(M, Ys)) :- M is N + 1, copy(Xs, Ys, Tail), Tail = [M].
copy([], T, T).
copy([X|Xs], [X|Ys], T) :- copy(Xs, Ys, T).
bad(s(N, Xs)) :- member(X, Xs), X > N.

%% a number or none
init(s(none, 0)).
trans(s(Owner, N), s(N, M)) :- Owner == none, M is N + 1.
trans(s(Owner, N), s(none, N)) :- ( Owner == none -> fail ; Owner < N ).
bad(s(Owner, N)) :- integer(Owner), Owner > N.

%% a number or a record
init(0).
trans(S, T) :- ( S = paused(N) -> T = N ; M is S + 1, T = paused(M) ).
bad(S) :- S \= paused(_), S < 0.

%% a number that depends on a flag
init(Ps) :- maplist(=(p(idle, none)), Ps).
trans(Ps, Qs) :- nth1(I, Ps, P, Rest), step(I, P, Q), nth1(I, Qs, Q, Rest).
step(I, p(idle, _), p(waiting, I)).
step(_, p(waiting, T), p(inside, U)) :- U is T + 1.
step(_, p(inside, _), p(idle, none)).
bad(Ps) :- member(p(inside, T), Ps), T < 0.

%% the length of a list with a member
init(s(0, Ps)) :- maplist(=(idle), Ps).
trans(s(T, Ps), s(U, Qs)) :- length(Ps, N), select(idle, Ps, busy, Qs), U is (T + 1) mod N.
bad(s(T, _)) :- T < 0.

%% the length of a ring that is never empty
init(s(0, [P|Ps])) :- maplist(=(idle), [P|Ps]).
trans(s(T, [P|Ps]), s(U, Qs)) :- append(Ps, [P], Qs), length(Qs, N), U is (T + 1) mod N.
bad(s(T, Ps)) :- nth0(T, Ps, busy).

%% a parameter that is positive
init(buffer(0, Size)) :- between(1, inf, Size).
trans(buffer(At, Size), buffer(Next, Size)) :- Next is (At + 1) mod Size.
bad(buffer(At, _)) :- succ(_, At), At > 9.

%% a divisor that is tested
init(s(5, -3)).
trans(s(A, B), s(B, R)) :- ( B =:= 0 -> R = 0 ; R is A mod B ).
bad(s(A, B)) :- B \== 0, A // B > 9.

%% a countdown
init(N) :- between(0, inf, N).
trans(N, M) :- ( N =< 0 -> M = 5 ; M is N - 1 ).
bad(N) :- succ(N, 0).

%% an integer among fractions
:- use_module(library(clpq)).
init(s(0, 0)).
trans(s(Clock, Round), s(Later, Round)) :- { Later >= Clock + 1r2 }.
trans(s(Clock, Round), s(0, Next)) :- Clock > 3, Up is Round + 1, Next is Up mod 4.
bad(s(_, Round)) :- Round mod 2 > 1.

%% many choices in a row
init(s(0, 0, 0, 0, 0, 0)).
trans(s(A, B, C, D, E, F), s(G, H, I, J, K, L)) :- twice(A, G), twice(B, H), twice(C, I), twice(D, J), twice(E, K), twice(F, L).
twice(X, Z) :- move(X, Y), move(Y, Z).
move(X, X).
move(X, Y) :- Y is X + 1.
move(X, Y) :- X > 0, Y is X - 1.
bad(s(A, _, _, _, _, F)) :- A + F < 0.

%% a table of keys and values
init(s([a-0, b-0, c-0])).
trans(s(Table), s(Table1)) :- select(K-V, Table, Rest), W is V + 1, msort([K-W|Rest], Table1).
bad(s(Table)) :- foldl(add, Table, 0, Sum), Sum < 0.
add(_-V, S0, S) :- S is S0 + V.

%% a step that init takes
init(s(Ids, Last)) :- between(1, inf, N), up_to(N, Ids), last(Ids, X), Last is X // N.
up_to(N, Ids) :- ( N =:= 0 -> Ids = [] ; succ(M, N), up_to(M, Rest), append(Rest, [N], Ids) ).
trans(S, S).
bad(s(_, 7)).
