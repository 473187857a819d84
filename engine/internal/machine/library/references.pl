% Clause references (see references.go), and the recorded database, whose records are the clauses of '$record'/2.

clause(Head, Body, Reference) :-
    (   var(Reference) -> Reference = '<clause>'(_, _), '$clause'(Head, Body, Reference)
    ;   '$referenced'(Reference, Found, Body), '$seen_as'(Found, Head)
    ).

nth_clause(Head, N, Reference) :-
    (   var(Reference) -> '$most_general'(Head, Any), call_nth(clause(Any, _, Reference), N)
    ;   '$referenced'(Reference, Found, _), '$most_general'(Found, Any),
        once((call_nth(clause(Any, _, Each), Place), Each == Reference)), N = Place,
        '$most_general'(Found, General), '$seen_as'(General, Head)
    ).

% A head is given with its module if the caller's does not reach it.
'$seen_as'(Home:Plain, Head) :-
    '$unqualified'(user, Head, Module, Sought),
    ( ( Module = Home ; '$home'(Module:Plain, Home:_) ) -> Sought = Plain ; var(Sought), Sought = Home:Plain ).

'$most_general'(Head, Module:Any) :- strip_module(Head, Module, Plain), functor(Plain, Name, Arity), functor(Any, Name, Arity).

instance(Reference, Term) :-
    (   var(Reference) -> throw(error(instantiation_error, context(instance/2, _)))
    ;   Reference \= '<clause>'(_, _) -> throw(error(type_error(db_reference, Reference), context(instance/2, _)))
    ;   '$referenced'(Reference, _:Head, Body),
        ( Head = '$record'(_, Value) -> '$revive'(Body), Term = Value ; Term = (Head :- Body) )
    ).

recorda(Key, Value) :- '$record_clause'(Key, Value, Clause), asserta(Clause).
recorda(Key, Value, Reference) :- '$record_clause'(Key, Value, Clause), asserta(Clause, Reference).

recordz(Key, Value) :- '$record_clause'(Key, Value, Clause), assertz(Clause).
recordz(Key, Value, Reference) :- '$record_clause'(Key, Value, Clause), assertz(Clause, Reference).

recorded(Key, Value) :- '$sought_key'(Key, Kept), clause('$record'(Kept, Value), Body), '$revive'(Body).
recorded(Key, Value, Reference) :- '$sought_key'(Key, Kept), clause('$record'(Kept, Value), Body, Reference), '$revive'(Body).

% A value with constraints or attributes is kept in the body, since it must have them again before it meets the caller's term.
'$record_clause'(Key, Value, Clause) :-
    '$record_key'(Key, Kept), '$residue'(Value, Found),
    (   Found == [] -> Clause = '$record'(Kept, Value)
    ;   '$bare_copy'(Value-Found, Copy-Goals), Clause = ('$record'(Kept, Sought) :- where(Goals, Copy, Sought))
    ).

'$revive'(true).
'$revive'(where(Goals, Copy, Sought)) :- '$post'(Goals), Sought = Copy.

current_key(Key) :- distinct(Kept, recorded(Kept, _)), Key = Kept.

'$sought_key'(Key, Kept) :- ( var(Key) -> Kept = Key ; '$record_key'(Key, Kept) ).

% Only the name and the arity of a key count.
'$record_key'(Key, Kept) :-
    (   compound(Key) -> functor(Key, Name, Arity), functor(Kept, Name, Arity)
    ;   ( atom(Key) ; integer(Key) ) -> Kept = Key
    ;   var(Key) -> instantiation_error(Key)
    ;   type_error(key, Key)
    ).
