% Balanced trees, mirror images and binary search.

depth(leaf, 0).
depth(node(L, _, R), D) :- depth(L, A), depth(R, B), D is max(A, B) + 1.

avl(leaf, 0).
avl(node(L, _, R), H) :- avl(L, A), avl(R, B), abs(A - B) =< 1, H is max(A, B) + 1.

mirror(leaf, leaf).
mirror(node(L, X, R), node(R1, X, L1)) :- mirror(L, L1), mirror(R, R1).

weight(leaf, 0).
weight(node(L, X, R), W) :- weight(L, A), weight(R, B), W is A + X + B.

flat(leaf, Xs, Xs).
flat(node(L, X, R), Rest, Xs) :- flat(R, Rest, Right), flat(L, [X|Right], Xs).

% The integer square root of N lies from Low up to, but not at, High.
root(_, Low, High, Low) :- High =:= Low + 1.
root(N, Low, High, R) :-
    High > Low + 1,
    Mid is (Low + High) // 2,
    (   Mid * Mid =< N
    ->  root(N, Mid, High, R)
    ;   root(N, Low, Mid, R)
    ).

:- theorem(avl_knows_its_depth, (avl(T, H) => depth(T, H))).
:- theorem(mirror_keeps_balance, (avl(T, H), mirror(T, M) => avl(M, H))).
:- theorem(flat_keeps_weight, (flat(T, [], Xs), weight(T, W) => sum_list(Xs, W))).
:- theorem(search_finds_the_root,
    (Low * Low =< N, N < High * High, root(N, Low, High, R) => R * R =< N, N < (R + 1) * (R + 1))).
:- theorem(every_tree_is_balanced, (depth(T, D) => avl(T, D))).
