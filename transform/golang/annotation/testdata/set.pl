elem(X, [X|_]).
elem(X, [_|S]) :- elem(X, S).

absent(X, S) :- \+ elem(X, S).

noisy(X) :- write(X).

:- theorem(indexed, (nth0(_, S, X) => elem(X, S))).
