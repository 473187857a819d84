% Raising errors, and checking types.

type_error(Type, X) :- throw(error(type_error(Type, X), _)).
domain_error(Domain, X) :- throw(error(domain_error(Domain, X), _)).
existence_error(Kind, X) :- throw(error(existence_error(Kind, X), _)).
existence_error(Kind, X, In) :- throw(error(existence_error(Kind, X, In), _)).
permission_error(Action, Kind, X) :- throw(error(permission_error(Action, Kind, X), _)).
instantiation_error(_) :- throw(error(instantiation_error, _)).
uninstantiation_error(X) :- throw(error(uninstantiation_error(X), _)).
resource_error(What) :- throw(error(resource_error(What), _)).
representation_error(What) :- throw(error(representation_error(What), _)).
syntax_error(What) :- throw(error(syntax_error(What), _)).

assertion(Goal) :- ( \+ catch(Goal, _, fail) -> strip_module(Goal, M, Plain), throw(error(assertion_failed(M:Plain), _)) ; true ).

must_be(Type, X) :- ( is_of_type(Type, X) -> true ; '$is_not'(Type, X) ).

'$is_not'(var, X) :- !, uninstantiation_error(X).
'$is_not'(Type, X) :- ( var(X) ; Type == ground ), !, instantiation_error(X).
'$is_not'(Type, X) :-
    memberchk(Type, [list, proper_list, list(_), list_of(_), chars, codes]),
    '$skip_list'(X, _, Tail), Tail \== [], !,
    ( var(Tail) -> instantiation_error(X) ; type_error(list, X) ).
'$is_not'(Type, Xs) :- ( Type = list(Each) ; Type = list_of(Each) ), !, forall(member(X, Xs), must_be(Each, X)).
'$is_not'(between(Low, High), X) :- !,
    ( integer(Low), integer(High) -> must_be(integer, X) ; must_be(number, X) ),
    domain_error(between(Low, High), X).
'$is_not'(oneof(Xs), X) :- !, domain_error(oneof(Xs), X).
'$is_not'(Type, X) :- type_error(Type, X).

is_of_type(Type, X) :-
    (   var(Type) -> instantiation_error(Type)
    ;   '$type'(Type, X, Test) -> call(Test)
    ;   existence_error(type, Type)
    ).

'$type'(any, _, true).
'$type'(var, X, var(X)).
'$type'(nonvar, X, nonvar(X)).
'$type'(atom, X, atom(X)).
'$type'(atomic, X, atomic(X)).
'$type'(callable, X, callable(X)).
'$type'(compound, X, compound(X)).
'$type'(ground, X, ground(X)).
'$type'(string, X, string(X)).
'$type'(number, X, number(X)).
'$type'(float, X, float(X)).
'$type'(integer, X, integer(X)).
'$type'(nonneg, X, (integer(X), X >= 0)).
'$type'(rational, X, rational(X)).
'$type'(positive_integer, X, (integer(X), X > 0)).
'$type'(negative_integer, X, (integer(X), X < 0)).
'$type'(between(Low, High), X, (Kind, X >= Low, X =< High)) :-
    ( integer(Low), integer(High) -> Kind = integer(X) ; Kind = number(X) ).
'$type'(boolean, X, (X == true ; X == false)).
'$type'(bool, X, (X == true ; X == false)).
'$type'(char, X, (atom(X), atom_length(X, 1))).
'$type'(code, X, (integer(X), X >= 0, X =< 0x10ffff)).
'$type'(pair, X, subsumes_term(_-_, X)).
'$type'(oneof(Xs), X, true) :- nonvar(X), memberchk(X, Xs).
'$type'(oneof(_), _, fail).
'$type'(list, X, Tail == []) :- '$skip_list'(X, _, Tail).
'$type'(proper_list, X, Test) :- '$type'(list, X, Test).
'$type'(list_or_partial_list, X, (var(Tail) ; Tail == [])) :- '$skip_list'(X, _, Tail).
'$type'(list(Each), Xs, Test) :- ( is_list(Xs), forall(member(X, Xs), is_of_type(Each, X)) -> Test = true ; Test = fail ).
'$type'(list_of(Each), X, Test) :- '$type'(list(Each), X, Test).
'$type'(chars, X, Test) :- '$type'(list(char), X, Test).
'$type'(codes, X, Test) :- '$type'(list(code), X, Test).
'$type'(text, X, (atom(X) ; string(X) ; Chars ; Codes)) :- '$type'(chars, X, Chars), '$type'(codes, X, Codes).
