% Formulas are compiled to a difference list.
neg(t, f).  neg(f, t).
both(t, t, t).  both(t, f, f).  both(f, t, f).  both(f, f, f).
value(yes, t).  value(no, f).
value(not(A), V) :- value(A, X), neg(X, V).
value(and(A, B), V) :- value(A, X), value(B, Y), both(X, Y, V).
code(yes, [lit(t)|K], K).  code(no, [lit(f)|K], K).
code(not(A), C, K) :- code(A, C, [not|K]).
code(and(A, B), C, K) :- code(A, C, D), code(B, D, [and|K]).
exec([], [V], V).
exec([lit(B)|C], S, V) :- exec(C, [B|S], V).
exec([not|C], [X|S], V) :- neg(X, Y), exec(C, [Y|S], V).
exec([and|C], [Y, X|S], V) :- both(X, Y, Z), exec(C, [Z|S], V).

:- theorem(compiler_booleans, (code(E, C, []), exec(C, [], V) => value(E, V))).
