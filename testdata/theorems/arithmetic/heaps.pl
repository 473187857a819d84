% Skew heaps. A heap is empty or h(Key, Left, Right).

heap(empty).
heap(h(K, L, R)) :- integer(K), under(K, L), under(K, R), heap(L), heap(R).

under(_, empty).
under(K, h(J, _, _)) :- K =< J.

meld(empty, H, H).
meld(h(K, L, R), empty, h(K, L, R)).
meld(h(K, L, R), h(J, A, B), h(K, M, L)) :- K =< J, meld(R, h(J, A, B), M).
meld(h(K, L, R), h(J, A, B), h(J, M, A)) :- K > J, meld(h(K, L, R), B, M).

holds(h(K, _, _), K).
holds(h(_, L, _), K) :- holds(L, K).
holds(h(_, _, R), K) :- holds(R, K).

nodes(empty, 0).
nodes(h(_, L, R), N) :- nodes(L, A), nodes(R, B), N is A + B + 1.

:- theorem(meld_keeps_heaps, (heap(A), heap(B), meld(A, B, C) => heap(C))).
:- theorem(root_is_least, (heap(h(K, L, R)), holds(h(K, L, R), J) => K =< J)).
:- theorem(meld_adds_nodes, (meld(A, B, C), nodes(A, X), nodes(B, Y), nodes(C, Z) => Z =:= X + Y)).
