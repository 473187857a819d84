sum([], 0).
sum([X|Xs], S) :- sum(Xs, R), S is R + X.

size(nil, 0).
size(node(_, Next), N) :- size(Next, M), N is M + 1.

shape(mixed(true, [104,105], [[1],[]], [3,4], 5, nil)).
