% Relations on integers.

succ(N, Next) :-
    (   nonvar(N) -> '$natural'(N), ( var(Next) -> true ; '$natural'(Next) ), Next is N + 1
    ;   var(Next) -> throw(error(instantiation_error, context(succ/2, _)))
    ;   '$natural'(Next), Next > 0, N is Next - 1
    ).

'$natural'(N) :-
    (   \+ integer(N) -> throw(error(type_error(integer, N), context(succ/2, _)))
    ;   N < 0 -> throw(error(domain_error(not_less_than_zero, N), context(succ/2, _)))
    ;   true
    ).

plus(A, B, Sum) :-
    '$addend'(A), '$addend'(B), '$addend'(Sum),
    (   var(A) -> A is Sum - B
    ;   var(B) -> B is Sum - A
    ;   Sum is A + B
    ).

'$addend'(X) :- ( ( var(X) ; integer(X) ) -> true ; throw(error(type_error(integer, X), context(plus/3, _))) ).

divmod(A, B, Quotient, Remainder) :- must_be(integer, A), must_be(integer, B), Quotient is A div B, Remainder is A mod B.
