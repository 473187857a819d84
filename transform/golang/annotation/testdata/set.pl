elem(X, [X|_]).
elem(X, [_|S]) :- elem(X, S).
