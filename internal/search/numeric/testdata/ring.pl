% A ring buffer of eight slots: its head, its tail and the number of items.

:- property(count_is_right, ag(not(miscounted))).

init(ring(0, 0, 0)).

trans(ring(Head, Tail0, N0), ring(Head, Tail, N)) :- N0 < 8, Tail is (Tail0 + 1) mod 8, N is N0 + 1.
trans(ring(Head0, Tail, N0), ring(Head, Tail, N)) :- N0 > 0, Head is (Head0 + 1) mod 8, N is N0 - 1.

miscounted(ring(Head, Tail, N)) :- (Head + N) mod 8 =\= Tail.
