elem(X, [X|_]).
elem(X, [_|S]) :- elem(X, S).

starts(X, node(X, _)).
