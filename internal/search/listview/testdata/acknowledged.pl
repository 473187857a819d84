% That ord_memberchk/2 fails shows that a name is new only because the set stays sorted.
:- use_module(library(ordsets)).
:- property(counted_once, ag(not(miscounted))).

init(acks([], 0)).

trans(acks(Done0, Count0), acks(Done, Count)) :-
    between(1, 5, I),
    \+ ord_memberchk(I, Done0),
    ord_add_element(Done0, I, Done),
    Count is Count0 + 1.

miscounted(acks(Done, Count)) :- length(Done, Size), Size < Count.
