% Global variables and counters.

nb_setval(Key, Value) :- '$key'(Key), '$set'(variable, Key, Value), ( '$assigned'(Key, _) -> '$get'(variable, Key, Copy), '$assign'(Key, Copy) ; true ).

nb_getval(Key, Value) :- '$key'(Key), ( '$global'(Key, Found) -> Value = Found ; existence_error(variable, Key) ).

'$global'(Key, Value) :- ( '$assigned'(Key, Found) -> Value = Found ; '$get'(variable, Key, Value) ).

b_setval(Key, Value) :- '$key'(Key), '$assign'(Key, Value).

b_getval(Key, Value) :- nb_getval(Key, Value).

nb_current(Key, Value) :- ( var(Key) -> '$keys'(variable, Keys), member(Key, Keys) ; true ), '$global'(Key, Value).

nb_delete(Key) :- '$key'(Key), '$unset'(variable, Key).

'$key'(Key) :- ( atom(Key) -> true ; must_be(atom, Key) ).

flag(Key, Old, New) :- get_flag(Key, Old), ( atom(New) -> Value = New ; Value is New ), set_flag(Key, Value).

get_flag(Key, Value) :- functor(Key, Name, Arity), ( '$get'(Arity, Name, Found) -> Value = Found ; Value = 0 ).

set_flag(Key, Value) :- functor(Key, Name, Arity), ( Value == 0 -> '$unset'(Arity, Name) ; '$set'(Arity, Name, Value) ).

gensym(Base, Atom) :-
    must_be(atomic, Base),
    ( '$get'(gensym, Base, Last) -> N is Last + 1 ; N = 1 ),
    '$set'(gensym, Base, N), atom_concat(Base, N, Atom).

reset_gensym :- '$keys'(gensym, Bases), forall(member(Base, Bases), '$unset'(gensym, Base)).
reset_gensym(Base) :- '$unset'(gensym, Base).
