% Sorting by a predicate: a merge sort that drops an element equal to an earlier one.

predsort(Order, List, Sorted) :- must_be(list, List), length(List, N), '$predsort'(N, Order, List, _, Result), !, Sorted = Result.

'$predsort'(N, Order, List, Rest, Sorted) :-
    (   N =:= 0 -> Sorted = [], Rest = List
    ;   N =:= 1 -> List = [X|Rest], Sorted = [X]
    ;   Left is N // 2, Right is N - Left,
        '$predsort'(Left, Order, List, Middle, Xs), '$predsort'(Right, Order, Middle, Rest, Ys),
        '$predmerge'(Xs, Ys, Order, Sorted)
    ).

'$predmerge'([], Ys, _, Ys) :- !.
'$predmerge'(Xs, [], _, Xs) :- !.
'$predmerge'([X|Xs], [Y|Ys], Order, [Z|Zs]) :-
    call(Order, Is, X, Y),
    (   Is = (<) -> Z = X, As = Xs, Bs = [Y|Ys]
    ;   Is = (>) -> Z = Y, As = [X|Xs], Bs = Ys
    ;   Is = (=), Z = X, As = Xs, Bs = Ys
    ),
    !,
    '$predmerge'(As, Bs, Order, Zs).
