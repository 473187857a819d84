% Selection sort, and one pass of bubble sort.

ordered([]).
ordered([X]) :- integer(X).
ordered([X,Y|Zs]) :- X =< Y, ordered([Y|Zs]).

% pick(X, Xs, Least, Rest) takes the least element out of [X|Xs].
pick(X, [], X, []) :- integer(X).
pick(X, [Y|Ys], Least, [Y|Rest]) :- X =< Y, pick(X, Ys, Least, Rest).
pick(X, [Y|Ys], Least, [X|Rest]) :- X > Y, pick(Y, Ys, Least, Rest).

selection_sort([], []).
selection_sort([X|Xs], [Least|Sorted]) :- pick(X, Xs, Least, Rest), selection_sort(Rest, Sorted).

bubble([X], [X]).
bubble([X,Y|Zs], [Low|Rest]) :- Low is min(X, Y), High is max(X, Y), bubble([High|Zs], Rest).

:- theorem(picks_the_least, (pick(_X, _Xs, Least, Rest), member(Y, Rest) => Least =< Y)).
:- theorem(selection_sorts, (selection_sort(_Xs, Ys) => ordered(Ys))).
:- theorem(selection_keeps_length, (selection_sort(Xs, Ys), length(Xs, N), length(Ys, M) => N =:= M)).
:- theorem(bubble_keeps_sum, (bubble(Xs, Ys), sum_list(Xs, S) => sum_list(Ys, S))).
:- theorem(one_pass_sorts, (sum_list(Xs, _), bubble(Xs, Ys) => ordered(Ys))).
