% Money moves between accounts by way of messages.
:- property(conserved, ag(conserved)).
:- property(solvent, ag(solvent)).

init(bank(T, As, [])) :- maplist(=(10), As), length(As, N), T is 10 * N.
trans(bank(T, As, Ms), send(I, X), bank(T, Bs, [pay(X)|Ms])) :- nth1(I, As, A, R), between(1, A, X), B is A - X, nth1(I, Bs, B, R).
trans(bank(T, As, Ms), receive(I), bank(T, Bs, Ns)) :- select(pay(X), Ms, Ns), nth1(I, As, A, R), B is A + X, nth1(I, Bs, B, R).
amount(pay(X), X).
conserved(bank(T, As, Ms)) :- sum_list(As, A), maplist(amount, Ms, Xs), sum_list(Xs, M), T =:= A + M.
solvent(bank(_, As, _)) :- maplist(=<(0), As).
