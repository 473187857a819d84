% An instance that refutes a theorem with a negation.
larger(X, Y, Z) :- ( X > Y -> Z = X ; Z = Y ).

:- theorem(grows, (larger(X, Y, Z), integer(Y), X >= 0 => Z > X)).
