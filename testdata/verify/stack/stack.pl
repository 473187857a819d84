% A chain of cells stands for the list of its values.

items(nil, []).
items(cell(V, Next), [V|Vs]) :- items(Next, Vs).

linked(A) :- items(A, _).

on_top(V, A, B) :- items(A, Xs), items(B, [V|Xs]).

holds(A, V) :- items(A, Xs), member(V, Xs).
