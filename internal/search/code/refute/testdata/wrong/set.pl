% The shared tier: a list stands for the set of its elements.

elem(X, [X|_]).
elem(X, [_|S]) :- elem(X, S).
