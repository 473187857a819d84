% The database.

clause(Head, Body) :- '$clause'(Head, Body, []).

retractall(Head) :-
    '$make_dynamic'(Head),
    (   retract((Head :- _)), fail
    ;   true
    ).

abolish(Indicator) :-
    '$indicator'(Indicator, Name, Arity, Head, Qualified),
    must_be(nonvar, Name), must_be(nonvar, Arity), must_be(atom, Name), must_be(integer, Arity), functor(Head, Name, Arity),
    ( '$properties'(Head, []) -> true ; retractall(Qualified), '$undefine'(Head) ).
abolish(Name, Arity) :- abolish(Name/Arity).

% Qualified is Head within the modules that the indicator names.
'$indicator'(Indicator, Name, Arity, Head, Qualified) :-
    (   var(Indicator) -> Qualified = Head
    ;   ( Indicator = M:Inner ; Indicator = Left/Right, nonvar(Left), Left = M:Plain, Inner = Plain/Right )
    ->  Qualified = M:Within, '$indicator'(Inner, Name, Arity, Head, Within)
    ;   Indicator = Name/Arity -> Qualified = Head
    ;   Indicator = Name//Fewer, integer(Fewer) -> Arity is Fewer + 2, Qualified = Head
    ;   type_error(predicate_indicator, Indicator)
    ).

current_predicate(Indicator) :-
    '$indicator'(Indicator, Name, Arity, Head, Qualified),
    ( ( var(Name) ; atom(Name) ), ( var(Arity) ; integer(Arity), Arity >= 0 ) -> true ; type_error(predicate_indicator, Indicator) ),
    (   atom(Name), integer(Arity)
    ->  Arity < 1024, functor(Head, Name, Arity), '$properties'(Head, Properties), memberchk(number_of_clauses(_), Properties)
    ;   '$predicates'(All), member(Name/Arity, All), functor(Head, Name, Arity)
    ),
    '$seen_from'(Qualified),
    ( '$unqualified'(Indicator, Spec), var(Spec) -> Spec = Name/Arity ; true ).
current_predicate(Name, Qualified) :-
    '$unqualified'(Qualified, Head),
    ( var(Head) -> true ; functor(Head, Name, Arity) ), ( var(Name) -> true ; atom(Name) ),
    current_predicate(Name/Arity), functor(Head, Name, Arity), '$seen_from'(Qualified).

predicate_property(Qualified, Property) :-
    '$unqualified'(Qualified, Head),
    ( var(Head) -> current_predicate(_, Head) ; true ),
    '$seen_from'(Qualified), '$properties'(Head, Properties),
    ( var(Property) -> member(Property, Properties) ; memberchk(Property, Properties) ).

'$unqualified'(Qualified, Term) :- ( nonvar(Qualified), Qualified = _:Inner -> '$unqualified'(Inner, Term) ; Term = Qualified ).

'$seen_from'(Qualified) :- ( Qualified = M:Head, var(M) -> '$home'(Head, M) ; '$in_sight'(Qualified) ).

dynamic(Specs, Options) :-
    must_be(list, Options),
    ( memberchk(incremental(true), Options) -> dynamic(Specs as incremental) ; dynamic(Specs) ).

% There is one thread.
thread_local(Specs) :- dynamic(Specs).
