% The parts of library(clpq) and library(clpfd) that are written in Prolog. This text does not have clpfd's operators.

entailed(Constraint) :-
    (   var(Constraint) -> instantiation_error(Constraint)
    ;   Constraint = (A, B) -> entailed(A), entailed(B)
    ;   '$entailed'(Constraint)
    ).

sup(Expression, Value) :- '$supremum'(Expression, Value).

inf(Expression, Value) :- '$supremum'(-Expression, Negated), Value is -Negated.

maximize(Expression) :- sup(Expression, Value), {Expression = Value}.

minimize(Expression) :- inf(Expression, Value), {Expression = Value}.

dump(Variables, Names, Constraints) :-
    must_be(list, Variables), copy_term(Variables, Names, Goals),
    findall(Names-C, (member({Cs}, Goals), comma_list(Cs, List), member(C, List)), Pairs),
    '$dumped'(Pairs, Names, Constraints).

'$dumped'([], _, []).
'$dumped'([Names-C|Pairs], Names, [C|Cs]) :- '$dumped'(Pairs, Names, Cs).

copy_term(Term, Copy, Goals) :- '$residue'(Term, Found),
    (   memberchk(put_attr(_, _, _), Found)
    ->  findall(Bare, ('$attribute_goals'(Found, Said, []), '$bare_copy'(Term-Said, Bare)), [Copy-Goals|_])
    ;   '$bare_copy'(Term-Found, Copy-Goals)
    ).

'$attribute_goals'([], Rest, Rest).
'$attribute_goals'([Goal|Goals], Said, Rest) :-
    (   Goal = put_attr(X, Module, _), '$home'(Module:attribute_goals(_, _, _), _), call(Module:attribute_goals(X), Said, More) -> true
    ;   Said = [Goal|More]
    ),
    '$attribute_goals'(Goals, More, Rest).

put_attrs(X, Attributes) :- del_attrs(X), '$put_attrs'(Attributes, X).

'$put_attrs'([], _).
'$put_attrs'(att(Module, Value, Rest), X) :- put_attr(X, Module, Value), '$put_attrs'(Rest, X).

del_attrs(X) :- ( get_attrs(X, att(Module, _, _)) -> del_attr(X, Module), del_attrs(X) ; true ).

copy_term_nat(Term, Copy) :- '$bare_copy'(Term, Copy).

% Integers come first, since their values may leave a rational just one.
ground_constraints(Term) :- term_variables(Term, Xs), '$ground_each'(Xs, integer), '$ground_each'(Xs, rational).

'$ground_each'([], _).
'$ground_each'([X|Xs], Kind) :-
    (   ( Kind == integer -> '$is_integral'(X) ; '$is_numeric'(X) )
    ->  '$bounds'(X, Low, High), ( '$plain_number'(Kind, Low, High, N), X = N -> true ; fail )
    ;   true
    ),
    '$ground_each'(Xs, Kind).

% Numbers between two bounds, the plainest first.
'$plain_number'(integer, Low, High, N) :-
    (   number(Low), Low >= 0 -> First is ceiling(Low), ( number(High) -> Last is floor(High) ; Last = inf ), between(First, Last, N)
    ;   number(High), High =< 0 -> ( number(Low) -> Most is -Low ; Most = sup ), Least is -High, '$plain_number'(integer, Least, Most, M), N is -M
    ;   ( number(Low), number(High) -> Most is floor(max(-Low, High)) ; Most = inf ), between(0, Most, M), ( N = M ; M > 0, N is -M )
    ).
'$plain_number'(rational, Low, High, N) :-
    (   between(1, 12, Denominator), '$scaled'(Low, Denominator, From), '$scaled'(High, Denominator, To),
        '$near_zero'(From, To, Least, Most), '$plain_number'(integer, Least, Most, Numerator), N is Numerator rdiv Denominator
    ;   number(Low), number(High), ( N = Low ; N = High ; between(2, 64, K), N is Low + (High - Low) rdiv K )
    ).

% A short stretch of an interval, which has its part nearest to 0.
'$near_zero'(Low, High, Least, Most) :-
    ( number(Low) -> Above is max(Low, 0) + 16 ; Above = 16 ), ( number(High) -> Most is min(High, Above) ; Most = Above ),
    Below is min(Most, 0) - 16, ( number(Low) -> Least is max(Low, Below) ; Least = Below ).

'$scaled'(Bound, Factor, Scaled) :- ( number(Bound) -> Scaled is Bound * Factor ; Scaled = Bound ).

in(X, Domain) :- '$in'(X, Domain).

ins(Xs, Domain) :- must_be(list, Xs), '$all_in'(Xs, Domain).

'$all_in'([], _).
'$all_in'([X|Xs], Domain) :- '$in'(X, Domain), '$all_in'(Xs, Domain).

fd_var(X) :- '$is_integral'(X).

fd_inf(X, Low) :- '$domain'(X, Low, _, _).

fd_sup(X, High) :- '$domain'(X, _, High, _).

fd_size(X, Size) :-
    '$domain'(X, Low, High, Holes),
    ( integer(Low), integer(High) -> length(Holes, N), Size is High - Low + 1 - N ; Size = sup ).

fd_dom(X, Domain) :-
    '$domain'(X, Low, High, Holes),
    (   Holes == [] -> Domain = '..'(Low, High)
    ;   '$stretches'(Holes, Low, High, [First|Rest]), '$union_of'(Rest, First, Domain)
    ).

'$stretches'([], Low, High, [Stretch]) :- ( Low == High -> Stretch = Low ; Stretch = '..'(Low, High) ).
'$stretches'([Hole|Holes], Low, High, Stretches) :-
    Before is Hole - 1, After is Hole + 1,
    ( Low == Hole -> Stretches = Rest ; '$stretches'([], Low, Before, [First]), Stretches = [First|Rest] ),
    '$stretches'(Holes, After, High, Rest).

'$union_of'([], Domain, Domain).
'$union_of'([Stretch|Stretches], Before, Domain) :- '$union_of'(Stretches, Before \/ Stretch, Domain).

all_different(Xs) :- ins(Xs, '..'(inf, sup)), '$all_different'(Xs).

all_distinct(Xs) :- all_different(Xs).

'$all_different'([]).
'$all_different'([X|Xs]) :- '$differs_from'(Xs, X), '$all_different'(Xs).

'$differs_from'([], _).
'$differs_from'([Y|Ys], X) :- #\=(X, Y), '$differs_from'(Ys, X).

sum(Xs, Relation, Expression) :- must_be(list, Xs), '$sum_of'(Xs, 0, Sum), '$relate'(Relation, Sum, Expression).

'$sum_of'([], Sum, Sum).
'$sum_of'([X|Xs], Before, Sum) :- '$sum_of'(Xs, Before + X, Sum).

scalar_product(Factors, Xs, Relation, Expression) :-
    must_be(list(integer), Factors), must_be(list, Xs), '$products'(Factors, Xs, Products), sum(Products, Relation, Expression).

'$products'([], [], []).
'$products'([K|Ks], [X|Xs], [K * X|Products]) :- '$products'(Ks, Xs, Products).

'$relate'(Relation, A, B) :-
    (   var(Relation) -> instantiation_error(Relation)
    ;   Relation == #=  -> #=(A, B)
    ;   Relation == #\= -> #\=(A, B)
    ;   Relation == #<  -> #<(A, B)
    ;   Relation == #=< -> #=<(A, B)
    ;   Relation == #>  -> #>(A, B)
    ;   Relation == #>= -> #>=(A, B)
    ;   domain_error(scalar_product_relation, Relation)
    ).

chain(Xs, Relation) :- must_be(list, Xs), ( Xs = [X|Rest] -> '$chain'(Rest, X, Relation) ; true ).

'$chain'([], _, _).
'$chain'([Y|Ys], X, Relation) :- '$relate'(Relation, X, Y), '$chain'(Ys, Y, Relation).

element(I, Xs, Value) :-
    must_be(list, Xs), length(Xs, N), '$in'(I, '..'(1, N)), '$element'(Xs, 1, I, Value),
    findall(Low-High, (member(X, Xs), '$domain'(X, Low, High, _)), Ranges),
    findall('..'(Low, High), member(Low-High, Ranges), [First|Rest]), '$union_of'(Rest, First, Domain), '$in'(Value, Domain).

'$element'([], _, _, _).
'$element'([X|Xs], J, I, Value) :- #==>(#=(I, J), #=(Value, X)), K is J + 1, '$element'(Xs, K, I, Value).

transpose(Rows, Columns) :- must_be(list(list), Rows), ( Rows = [First|_] -> '$columns'(First, Rows, Columns) ; Columns = [] ).

'$columns'([], Rows, []) :- maplist(==([]), Rows).
'$columns'([_|Rest], Rows, [Column|Columns]) :- '$first_column'(Rows, Column, Tails), '$columns'(Rest, Tails, Columns).

'$first_column'([], [], []).
'$first_column'([[X|Xs]|Rows], [X|Column], [Xs|Tails]) :- '$first_column'(Rows, Column, Tails).

indomain(X) :- labeling([], [X]).

label(Xs) :- labeling([], Xs).

labeling(Options, Xs) :-
    must_be(list, Options), must_be(list, Xs),
    '$label_finite'(Xs),
    ( member(Choice, Options), memberchk(Choice, [ff, ffc, min, max]) -> true ; Choice = leftmost ),
    ( memberchk(down, Options) -> Order = down ; Order = up ),
    '$label_objectives'(Options),
    '$label'(Xs, Choice, Order).

'$label_finite'([]).
'$label_finite'([X|Xs]) :-
    '$domain'(X, Low, High, _),
    (   integer(Low), integer(High) -> '$label_finite'(Xs)
    ;   throw(error(instantiation_error, context(labeling/2, 'a variable has no lower or no upper bound')))
    ).

% Solutions come in the order of an objective if its value is chosen before anything else.
'$label_objectives'([]).
'$label_objectives'([Option|Options]) :-
    (   var(Option) -> instantiation_error(Option)
    ;   Option = min(Expression) -> '$label_objective'(Expression)
    ;   Option = max(Expression) -> '$label_objective'(-Expression)
    ;   memberchk(Option, [leftmost, ff, ffc, min, max, up, down, step, enum, bisect]) -> true
    ;   domain_error(labeling_option, Option)
    ),
    '$label_objectives'(Options).

'$label_objective'(Expression) :- #=(Value, Expression), '$label_finite'([Value]), '$label'([Value], leftmost, up).

'$label'([], _, _).
'$label'([First|Rest], Choice, Order) :-
    (   nonvar(First) -> '$label'(Rest, Choice, Order)
    ;   (   Choice == leftmost -> X = First
        ;   '$label_key'(Choice, First, Key), '$label_choice'(Rest, Choice, Key, First, X)
        ),
        '$domain'(X, Low, High, _),
        (   Order == up -> ( #=(X, Low) ; #>(X, Low) )
        ;   ( #=(X, High) ; #<(X, High) )
        ),
        '$label'([First|Rest], Choice, Order)
    ).

'$label_choice'([], _, _, X, X).
'$label_choice'([Y|Ys], Choice, Least, Best, X) :-
    (   var(Y) -> '$label_key'(Choice, Y, Key) ; Key = Least ),
    (   Key < Least -> '$label_choice'(Ys, Choice, Key, Y, X) ; '$label_choice'(Ys, Choice, Least, Best, X) ).

'$label_key'(Choice, X, Key) :-
    '$domain'(X, Low, High, Holes),
    (   Choice == min -> Key = Low
    ;   Choice == max -> Key is -High
    ;   length(Holes, N), Key is High - Low - N
    ).
