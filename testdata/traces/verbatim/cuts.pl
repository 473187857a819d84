% An interpreter that picks its clauses by cuts.
size(L, N) :- solve(len(L, N)).

solve(true) :- !.
solve((A, B)) :- !, solve(A), solve(B).
solve(X is E) :- !, X is E.
solve(Head) :- rule(Head, Body), solve(Body).

rule(len([], 0), true).
rule(len([_|L], N), (len(L, M), N is M + 1)).
