% The library's predicates on lists and ordered sets.

ints(Xs) :- maplist(integer, Xs).

natural(X) :- X >= 0.

ascending([]).
ascending([_]).
ascending([X,Y|Ys]) :- X =< Y, ascending([Y|Ys]).

distinct([]).
distinct([X|Xs]) :- \+ member(X, Xs), distinct(Xs).

count(_, [], 0).
count(X, [Y|Ys], N) :- count(X, Ys, M), ( X == Y -> N is M + 1 ; N = M ).

:- theorem(every_index_has_an_element, (length(Xs, N), 0 =< I, I < N => nth0(I, Xs, _))).
:- theorem(numlist_sum, (numlist(1, N, Xs), sum_list(Xs, S) => 2 * S =:= N * (N + 1))).
:- theorem(bounded_sum, (forall(member(X, Xs), X =< 10), sum_list(Xs, S), length(Xs, N) => S =< 10 * N)).
:- theorem(msort_sorts, (ints(Xs), msort(Xs, Ys) => ascending(Ys))).
:- theorem(added_to_the_set, (ord_add_element(_S, X, T) => ord_memberchk(X, T))).
:- theorem(distinct_counts_once, (distinct(Xs), count(_X, Xs, N) => N =< 1)).
:- theorem(sum_is_never_1234, (sum_list(Xs, S), length(Xs, 3), maplist(natural, Xs) => S =\= 1234)).
:- theorem(few_are_distinct, (length(Xs, N), distinct(Xs) => N < 7)).
