% Lists.

length(List, N) :-
    (   nonvar(N), \+ integer(N)
    ->  throw(error(type_error(integer, N), context(length/2, _)))
    ;   nonvar(N), N < 0
    ->  throw(error(domain_error(not_less_than_zero, N), context(length/2, _)))
    ;   '$skip_list'(List, Known, Tail), '$length'(Tail, Known, N, List)
    ).

'$length'(Tail, Known, N, List) :-
    (   Tail == []  -> N = Known
    ;   nonvar(Tail) -> throw(error(type_error(list, List), context(length/2, _)))
    ;   Tail == N   -> throw(error(resource_error(finite_memory), context(length/2, _)))
    ;   var(N)      -> '$lengthen'(Tail, Known, N)
    ;   More is N - Known, '$variables'(More, Tail)
    ).

'$lengthen'([], N, N).
'$lengthen'([_|Tail], Known, N) :- Next is Known + 1, '$lengthen'(Tail, Next, N).

member(X, [Y|Ys]) :- '$member'(Ys, X, Y).

% Looking one cell ahead leaves no choice point at the last element.
'$member'(_, X, X).
'$member'([Y|Ys], X, _) :- '$member'(Ys, X, Y).

memberchk(X, [Y|Ys]) :- ( X = Y -> true ; memberchk(X, Ys) ).

append([], Ys, Ys).
append([X|Xs], Ys, [X|Zs]) :- append(Xs, Ys, Zs).

select(X, [X|Xs], Xs).
select(X, [Y|Xs], [Y|Ys]) :- select(X, Xs, Ys).

select(X, [X|Xs], Y, [Y|Xs]).
select(X, [Z|Xs], Y, [Z|Ys]) :- select(X, Xs, Y, Ys).

nextto(X, Y, [X,Y|_]).
nextto(X, Y, [_|Zs]) :- nextto(X, Y, Zs).

last([X|Xs], Last) :- '$last'(Xs, X, Last).

'$last'([], Last, Last).
'$last'([X|Xs], _, Last) :- '$last'(Xs, X, Last).

same_length([], []).
same_length([_|Xs], [_|Ys]) :- same_length(Xs, Ys).

reverse(Xs, Ys) :- '$reverse'(Xs, Ys, [], Ys).

% The second argument counts cells, so that either list may be the known one.
'$reverse'([], [], Ys, Ys).
'$reverse'([X|Xs], [_|Bound], Done, Ys) :- '$reverse'(Xs, Bound, [X|Done], Ys).

append(Lists, All) :- must_be(list, Lists), '$append_all'(Lists, All).

'$append_all'([], []).
'$append_all'([Xs|Lists], All) :- append(Xs, Rest, All), '$append_all'(Lists, Rest).

prefix(Part, Whole) :- append(Part, _, Whole).

selectchk(X, Xs, Rest) :- ( select(X, Xs, Found) -> Rest = Found ).
selectchk(X, Xs, Y, Ys) :- once(select(X, Xs, Y, Ys)).

proper_length(List, N) :- '$skip_list'(List, Known, Tail), Tail == [], N = Known.

nth0(I, List, X) :- '$nth'(I, 0, List, X).
nth0(I, List, X, Rest) :- '$nth'(I, 0, List, X, Rest).

set_nth0(I, List, X, New) :- '$nth'(I, 0, List, _, Rest), '$nth'(I, 0, New, X, Rest).

nth1(I, List, X) :- '$nth'(I, 1, List, X).
nth1(I, List, X, Rest) :- '$nth'(I, 1, List, X, Rest).

'$nth'(I, First, List, X) :-
    (   var(I)
    ->  List = [Y|Ys], '$position'(Ys, Y, X, First, I)
    ;   '$offset'(I, First, Skip), '$element'(Skip, List, X)
    ).
'$nth'(I, First, List, X, Rest) :-
    (   var(I)
    ->  '$select_counting'(List, X, Rest, First, I)
    ;   '$offset'(I, First, Skip), '$select_at'(Skip, List, X, Rest)
    ).

'$offset'(I, First, Skip) :-
    ( integer(I) -> I >= First, Skip is I - First ; type_error(integer, I) ).

'$element'(Skip, [Y|Ys], X) :- ( Skip =:= 0 -> X = Y ; Left is Skip - 1, '$element'(Left, Ys, X) ).

'$position'(_, X, X, I, I).
'$position'([Y|Ys], _, X, Here, I) :- Next is Here + 1, '$position'(Ys, Y, X, Next, I).

'$select_at'(Skip, [Y|Ys], X, Rest) :-
    (   Skip =:= 0 -> X = Y, Rest = Ys
    ;   Rest = [Y|Zs], Left is Skip - 1, '$select_at'(Left, Ys, X, Zs)
    ).

'$select_counting'([X|Xs], X, Xs, I, I).
'$select_counting'([Y|Xs], X, [Y|Ys], Here, I) :- Next is Here + 1, '$select_counting'(Xs, X, Ys, Next, I).

delete([], _, []).
delete([X|Xs], Gone, Kept) :- ( X \= Gone -> Kept = [X|Rest] ; Kept = Rest ), delete(Xs, Gone, Rest).

permutation(Xs, Ys) :-
    (   is_list(Ys) -> same_length(Ys, Xs) ; same_length(Xs, Ys) ),
    '$permutation'(Xs, Ys).

'$permutation'([], []).
'$permutation'([X|Xs], [Y|Ys]) :- select(Y, [X|Xs], Rest), '$permutation'(Rest, Ys).

flatten(Tree, List) :- '$flatten'(Tree, Flat, []), List = Flat.

'$flatten'(Tree, Flat, Tail) :-
    (   var(Tree)     -> Flat = [Tree|Tail]
    ;   Tree == []    -> Flat = Tail
    ;   Tree = [X|Xs] -> '$flatten'(X, Flat, Middle), '$flatten'(Xs, Middle, Tail)
    ;   Flat = [Tree|Tail]
    ).

clumped([], []).
clumped([X|Xs], [X-N|Runs]) :- '$run'(Xs, X, 1, N, Rest), clumped(Rest, Runs).

'$run'(List, X, Seen, N, Rest) :-
    (   List = [Y|Ys], Y == X -> More is Seen + 1, '$run'(Ys, X, More, N, Rest)
    ;   N = Seen, Rest = List
    ).

numlist(Low, High, List) :- must_be(integer, Low), must_be(integer, High), Low =< High, '$numlist'(Low, High, List).

'$numlist'(N, High, [N|Ns]) :- ( N =:= High -> Ns = [] ; Next is N + 1, '$numlist'(Next, High, Ns) ).

sum_list(Xs, Sum) :- '$sum'(Xs, 0, Sum).
sumlist(Xs, Sum) :- '$sum'(Xs, 0, Sum).

'$sum'([], Sum, Sum).
'$sum'([X|Xs], SoFar, Sum) :- Next is SoFar + X, '$sum'(Xs, Next, Sum).

max_list([X|Xs], Max) :- '$max'(Xs, X, Max).

'$max'([], Max, Max).
'$max'([X|Xs], SoFar, Max) :- Next is max(SoFar, X), '$max'(Xs, Next, Max).

min_list([X|Xs], Min) :- '$min'(Xs, X, Min).

'$min'([], Min, Min).
'$min'([X|Xs], SoFar, Min) :- Next is min(SoFar, X), '$min'(Xs, Next, Min).

max_member(Max, [X|Xs]) :- '$greatest'(Xs, @=<, X, Max).
max_member(AtMost, Max, [X|Xs]) :- '$greatest'(Xs, AtMost, X, Max).

'$greatest'([], _, Max, Max).
'$greatest'([X|Xs], AtMost, Best, Max) :- ( call(AtMost, X, Best) -> Next = Best ; Next = X ), '$greatest'(Xs, AtMost, Next, Max).

min_member(Min, [X|Xs]) :- '$least'(Xs, @=<, X, Min).
min_member(AtMost, Min, [X|Xs]) :- '$least'(Xs, AtMost, X, Min).

'$least'([], _, Min, Min).
'$least'([X|Xs], AtMost, Best, Min) :- ( call(AtMost, Best, X) -> Next = Best ; Next = X ), '$least'(Xs, AtMost, Next, Min).

% Lists as sets.

is_set(List) :- proper_length(List, N), sort(List, Set), length(Set, N).

list_to_set(List, Set) :-
    must_be(list, List),
    '$numbered'(List, 0, Numbered), sort(1, @<, Numbered, Firsts), sort(2, @<, Firsts, InOrder),
    pairs_keys(InOrder, Set).

'$numbered'([], _, []).
'$numbered'([X|Xs], N, [X-N|Pairs]) :- Next is N + 1, '$numbered'(Xs, Next, Pairs).

subtract([], _, []).
subtract([X|Xs], Ys, Zs) :- ( memberchk(X, Ys) -> Zs = Rest ; Zs = [X|Rest] ), subtract(Xs, Ys, Rest).

intersection([], _, []).
intersection([X|Xs], Ys, Zs) :- ( memberchk(X, Ys) -> Zs = [X|Rest] ; Zs = Rest ), intersection(Xs, Ys, Rest).

union([], Ys, Ys).
union([X|Xs], Ys, Zs) :- ( memberchk(X, Ys) -> Zs = Rest ; Zs = [X|Rest] ), union(Xs, Ys, Rest).

subset([], _).
subset([X|Xs], Ys) :- memberchk(X, Ys), subset(Xs, Ys).
