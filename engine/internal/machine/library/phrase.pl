% Calling a grammar body.

phrase(Body, List) :- phrase(Body, List, []).
phrase(Body, List, Rest) :-
    ( strip_module(Body, _, Inner), var(Inner) -> instantiation_error(Body) ; true ),
    '$list_start'(List), '$list_start'(Rest),
    (   strip_module(Body, _, Plain), callable(Plain), functor(Plain, Name, _), \+ '$grammar_control'(Name)
    ->  call(Body, List, Rest)
    ;   '$grammar_body'(Body, List, Rest, Goal), call(Goal)
    ).

'$list_start'(List) :- ( ( var(List) ; List == [] ; List = [_|_] ) -> true ; type_error(list, List) ).

'$grammar_control'(Name) :- memberchk(Name, [',', ;, '|', ->, *->, \+, {}, !, [], '[|]']).
