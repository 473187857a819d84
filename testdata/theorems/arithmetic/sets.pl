% Sets as strictly ascending lists.

set([]).
set([X|Xs]) :- integer(X), above(Xs, X), set(Xs).

above([], _).
above([Y|Ys], X) :- Y > X, above(Ys, X).

put(X, [], [X]).
put(X, [Y|Ys], Zs) :-
    (   X < Y -> Zs = [X,Y|Ys]
    ;   X =:= Y -> Zs = [Y|Ys]
    ;   put(X, Ys, Rest), Zs = [Y|Rest]
    ).

common([], _, []).
common([_|_], [], []).
common([X|Xs], [Y|Ys], Zs) :- X < Y, common(Xs, [Y|Ys], Zs).
common([X|Xs], [Y|Ys], Zs) :- X > Y, common([X|Xs], Ys, Zs).
common([X|Xs], [Y|Ys], [X|Zs]) :- X =:= Y, common(Xs, Ys, Zs).

:- theorem(put_keeps_sets, (integer(X), set(S), put(X, S, T) => set(T))).
:- theorem(common_is_in_both, (common(A, B, C), member(X, C) => member(X, A), member(X, B))).
:- theorem(common_misses_nothing, (set(A), set(B), common(A, B, C), member(X, A), member(X, B) => member(X, C))).
:- theorem(common_is_a_set, (set(A), common(A, _B, C) => set(C))).
:- theorem(put_grows, (integer(X), set(S), put(X, S, T), length(S, N), length(T, M) => M =:= N + 1)).
