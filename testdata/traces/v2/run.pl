% A run in which nothing goes wrong, and that breaks an invariant.
init(s(0, [])).

trans(s(N, Set), s(M, Set1)) :- M is (N + 3) mod 6 + 1, \+ memberchk(M, Set), ord_add_element(Set, M, Set1).

full(s(_, Set)) :- length(Set, K), K >= 3.

:- property(small, ag(not(full))).
