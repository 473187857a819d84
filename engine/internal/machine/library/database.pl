% The database.

clause(Head, Body) :- '$clause'(Head, Body, []).

retractall(Head) :-
    '$make_dynamic'(Head),
    (   retract((Head :- _)), fail
    ;   true
    ).

abolish(Indicator) :-
    '$indicator'(user, Indicator, Module, Name/Arity),
    must_be(nonvar, Name), must_be(nonvar, Arity), must_be(atom, Name), must_be(integer, Arity), functor(Head, Name, Arity),
    ( '$properties'(Module:Head, []) -> true ; retractall(Module:Head), '$undefine'(Module:Head) ).
abolish(Name, Arity) :- abolish(Name/Arity).

% Takes the modules off an indicator that is written in Outer.
'$indicator'(Outer, Indicator, Module, Plain) :-
    (   var(Indicator) -> Module = Outer, Plain = Indicator
    ;   ( Indicator = M:Inner ; Indicator = Left/Right, nonvar(Left), Left = M:Name, Inner = Name/Right )
    ->  '$indicator'(M, Inner, Module, Plain)
    ;   Indicator = _/_ -> Module = Outer, Plain = Indicator
    ;   Indicator = Name//Fewer, integer(Fewer) -> Arity is Fewer + 2, Module = Outer, Plain = Name/Arity
    ;   type_error(predicate_indicator, Indicator)
    ).

current_predicate(Indicator) :-
    '$indicator'(user, Indicator, Module, Name/Arity),
    ( ( var(Name) ; atom(Name) ), ( var(Arity) ; integer(Arity), Arity >= 0 ) -> true ; type_error(predicate_indicator, Indicator) ),
    (   var(Module) -> '$predicates'(All), member(Module:Name/Arity, All)
    ;   atom(Name), integer(Arity) -> Arity < 1024, functor(Head, Name, Arity), '$home'(Module:Head, _)
    ;   '$predicates'(All), member(Home:Name/Arity, All), functor(Head, Name, Arity), '$home'(Module:Head, Home:Name)
    ).
current_predicate(Name, Qualified) :-
    '$unqualified'(user, Qualified, Module, Head),
    ( var(Head) -> true ; functor(Head, Name, Arity) ), ( var(Name) -> true ; atom(Name) ),
    current_predicate(Module:Name/Arity), functor(Head, Name, Arity).

predicate_property(Qualified, Property) :-
    '$unqualified'(user, Qualified, Module, Head),
    ( nonvar(Module), nonvar(Head) -> true ; current_predicate(_, Module:Head) ),
    '$properties'(Module:Head, Properties),
    ( var(Property) -> member(Property, Properties) ; memberchk(Property, Properties) ).

% As strip_module/3, but a module may be a variable.
'$unqualified'(Outer, Qualified, Module, Term) :-
    ( nonvar(Qualified), Qualified = M:Inner -> '$unqualified'(M, Inner, Module, Term) ; Module = Outer, Term = Qualified ).

dynamic(Specs, Options) :-
    must_be(list, Options),
    ( memberchk(incremental(true), Options) -> dynamic(Specs as incremental) ; dynamic(Specs) ).

% There is one thread.
thread_local(Specs) :- dynamic(Specs).
