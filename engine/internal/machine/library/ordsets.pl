% Ordered sets: lists in the standard order, without duplicates.

list_to_ord_set(List, Set) :- sort(List, Set).

is_ordset(List) :- is_list(List), sort(List, Set), Set == List.

ord_empty([]).

ord_seteq(Xs, Ys) :- Xs == Ys.

ord_memberchk(X, [Y|Ys]) :- ( X @> Y -> ord_memberchk(X, Ys) ; X == Y ).

ord_add_element([], X, [X]).
ord_add_element([Y|Ys], X, Larger) :-
    (   X @> Y -> Larger = [Y|Zs], ord_add_element(Ys, X, Zs)
    ;   X == Y -> Larger = [Y|Ys]
    ;   Larger = [X,Y|Ys]
    ).

ord_insert(Set, X, Larger) :- ord_add_element(Set, X, Larger).

ord_del_element([], _, []).
ord_del_element([Y|Ys], X, Smaller) :-
    (   X @> Y -> Smaller = [Y|Zs], ord_del_element(Ys, X, Zs)
    ;   X == Y -> Smaller = Ys
    ;   Smaller = [Y|Ys]
    ).

ord_selectchk(X, Set, Rest) :-
    (   nonvar(Set) -> ord_memberchk(X, Set), ord_del_element(Set, X, Rest)
    ;   \+ ord_memberchk(X, Rest), ord_add_element(Rest, X, Set)
    ).

ord_union(Sets, Union) :- append(Sets, All), sort(All, Union).
ord_union(Xs, Ys, Union) :- '$merge'(Xs, Ys, keep, keep, keep, Union).
ord_union(Xs, Ys, Union, New) :- ord_union(Xs, Ys, Union), ord_subtract(Ys, Xs, New).

ord_intersection([Set|Sets], Common) :- '$intersect_all'(Sets, Set, Common).
ord_intersection(Xs, Ys, Common) :- '$merge'(Xs, Ys, drop, keep, drop, Common).
ord_intersection(Xs, Ys, Common, Rest) :- ord_intersection(Xs, Ys, Common), ord_subtract(Ys, Xs, Rest).

'$intersect_all'([], Common, Common).
'$intersect_all'([Set|Sets], SoFar, Common) :- ord_intersection(SoFar, Set, Next), '$intersect_all'(Sets, Next, Common).

ord_subtract(Xs, Ys, Rest) :- '$merge'(Xs, Ys, keep, drop, drop, Rest).

ord_symdiff(Xs, Ys, Either) :- '$merge'(Xs, Ys, keep, drop, keep, Either).

ord_subset(Xs, Ys) :- ord_subtract(Xs, Ys, []).

ord_disjoint(Xs, Ys) :- ord_intersection(Xs, Ys, []).

ord_intersect(Xs, Ys) :- \+ ord_disjoint(Xs, Ys).
ord_intersect(Xs, Ys, Common) :- ord_intersection(Xs, Ys, Common).

% '$merge'(Xs, Ys, Left, Both, Right, Zs) keeps or drops what is only in Xs, in both, and only in Ys.
'$merge'([], Ys, _, _, Right, Zs) :- ( Right == keep -> Zs = Ys ; Zs = [] ).
'$merge'([X|Xs], Ys, Left, Both, Right, Zs) :- '$merge'(Ys, X, Xs, Left, Both, Right, Zs).
'$merge'([], X, Xs, Left, _, _, Zs) :- ( Left == keep -> Zs = [X|Xs] ; Zs = [] ).
'$merge'([Y|Ys], X, Xs, Left, Both, Right, Zs) :-
    (   X @< Y -> ( Left == keep -> Zs = [X|Rest] ; Zs = Rest ), '$merge'(Xs, [Y|Ys], Left, Both, Right, Rest)
    ;   X == Y -> ( Both == keep -> Zs = [X|Rest] ; Zs = Rest ), '$merge'(Xs, Ys, Left, Both, Right, Rest)
    ;   ( Right == keep -> Zs = [Y|Rest] ; Zs = Rest ), '$merge'(Ys, X, Xs, Left, Both, Right, Rest)
    ).
