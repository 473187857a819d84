% Clause references (see references.go), and the recorded database, whose records are the clauses of '$record'/2.

clause(Head, Body, Reference) :-
    (   var(Reference) -> Reference = '<clause>'(_, _), '$clause'(Head, Body, Reference)
    ;   '$unqualified'(user, Head, Module, Plain), '$referenced'(Reference, Home:Plain, Body),
        ( Module = Home -> true ; '$home'(Module:Plain, Home:_) )
    ).

nth_clause(Head, N, Reference) :-
    (   var(Reference) -> '$most_general'(Head, Any), call_nth(clause(Any, _, Reference), N)
    ;   '$referenced'(Reference, Found, _), '$most_general'(Found, Any),
        once((call_nth(clause(Any, _, Each), Place), Each == Reference)), N = Place,
        '$most_general'(Found, Home:General), '$unqualified'(user, Head, Module, General), ignore(Module = Home)
    ).

'$most_general'(Head, Module:Any) :- strip_module(Head, Module, Plain), functor(Plain, Name, Arity), functor(Any, Name, Arity).

instance(Reference, Term) :-
    '$referenced'(Reference, _:Head, Body),
    ( Head = '$record'(_, Value) -> Term = Value ; Term = (Head :- Body) ).

recorda(Key, Value) :- '$record_key'(Key, Kept), asserta('$record'(Kept, Value)).
recorda(Key, Value, Reference) :- '$record_key'(Key, Kept), asserta('$record'(Kept, Value), Reference).

recordz(Key, Value) :- '$record_key'(Key, Kept), assertz('$record'(Kept, Value)).
recordz(Key, Value, Reference) :- '$record_key'(Key, Kept), assertz('$record'(Kept, Value), Reference).

recorded(Key, Value) :- '$sought_key'(Key, Kept), clause('$record'(Kept, Value), true).
recorded(Key, Value, Reference) :- '$sought_key'(Key, Kept), clause('$record'(Kept, Value), true, Reference).

current_key(Key) :- distinct(Kept, recorded(Kept, _)), Key = Kept.

'$sought_key'(Key, Kept) :- ( var(Key) -> Kept = Key ; '$record_key'(Key, Kept) ).

% Only the name and the arity of a key count.
'$record_key'(Key, Kept) :-
    (   compound(Key) -> functor(Key, Name, Arity), functor(Kept, Name, Arity)
    ;   ( atom(Key) ; integer(Key) ) -> Kept = Key
    ;   var(Key) -> instantiation_error(Key)
    ;   type_error(key, Key)
    ).
