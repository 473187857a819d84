% Lists as bags and as sequences.

list([]).
list([_|Xs]) :- list(Xs).

perm([], []).
perm([X|Xs], Ys) :- select(X, Ys, Zs), perm(Xs, Zs).

in(X, [X|_]).
in(X, [_|Xs]) :- in(X, Xs).

pushed(Xs, X, Ys) :- append(Xs, [X], Ys).

adds_to([], 0).
adds_to([X|Xs], S) :- adds_to(Xs, T), S is T + X.

:- theorem(perm_same, (list(L) => perm(L, L))).
:- theorem(in_has_index, (in(X, L) => nth0(_, L, X))).
:- theorem(index_is_in, (nth0(_, L, X) => in(X, L))).
:- assume(perm_swap, (perm(A, P), nth0(I, A, X), nth0(J, A, Y),
                      set_nth0(I, A, Y, B), set_nth0(J, B, X, C) => perm(C, P))).
