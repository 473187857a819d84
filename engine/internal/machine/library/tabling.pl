% The parts of tabling that are written in Prolog.

:- table undefined/0.
undefined :- tnot(undefined).

abolish_table_pred(Spec) :-
    strip_module(Spec, Outer, Plain), must_be(callable, Plain),
    (   ( Plain = _/_ ; Plain = _//_ ) -> '$indicator'(Outer, Plain, Module, Name/Arity) ; Module = Outer, functor(Plain, Name, Arity) ),
    functor(Head, Name, Arity), abolish_table_subgoals(Module:Head).
abolish_table_call(Goal) :- abolish_table_subgoals(Goal).
abolish_module_tables(Module) :-
    must_be(atom, Module), forall((current_predicate(_, Home:Head), Home == Module), abolish_table_subgoals(Home:Head)).
abolish_private_tables :- abolish_all_tables.

% The handle of a table is a copy of its subgoal.
current_table(Qualified, Handle) :-
    '$unqualified'(user, Qualified, Module, Goal),
    (   nonvar(Module), nonvar(Goal) -> '$has_table'(Module:Goal)
    ;   '$subgoals'(Goals), member(Found, Goals), strip_module(Found, Module, Goal)
    ),
    ( Module == user -> copy_term(Goal, Handle) ; copy_term(Module:Goal, Handle) ).

get_call(Goal, Handle, Return) :- must_be(callable, Goal), '$reach'(Goal, Home), current_table(Home, Handle), '$return'(Goal, Return).

get_calls(Goal, Handle, Return) :-
    '$subgoals'(Subgoals), ( var(Goal) -> Home = Goal ; '$reach'(Goal, Home) ),
    member(Subgoal, Subgoals), copy_term(Subgoal, Handle), '$return'(Subgoal, Return), Subgoal = Home.

get_returns(Handle, Return) :-
    must_be(callable, Handle), copy_term(Handle, Goal), '$return'(Goal, Values),
    findall(Values, distinct(Values, get_residual(Goal, _)), All), member(Return, All).

get_returns_for_call(Goal, Answer) :-
    copy_term(Goal, Copy), get_call(Copy, Handle, Return), get_returns(Handle, Return), strip_module(Copy, _, Answer).

'$return'(Goal, Return) :- term_variables(Goal, Vars), Return =.. [ret|Vars].

call_delays(Goal, Condition) :-
    '$delay_count'(Before), call(Goal), '$delays_since'(Before, Literals),
    '$condition'(Literals, Condition).

'$condition'([], true).
'$condition'([Literal|Literals], Condition) :-
    (   Literal = tnot('$exists'(N, Frozen))
    ->  functor(Vars, v, N), '$thaw'(Vars, Frozen, Goal), First = not_exists(Goal)
    ;   First = Literal
    ),
    ( Literals == [] -> Condition = First ; Condition = (First, Rest), '$condition'(Literals, Rest) ).

% not_exists(Goal) is tnot/1 of a ground subgoal that says that Goal has an answer.
not_exists(Goal) :-
    '$unconstrained'(Goal, not_exists/1),
    copy_term(Goal, Frozen), term_variables(Frozen, Vars), '$freeze'(Vars, 0, N),
    tnot('$exists'(N, Frozen)).

sk_not(Goal) :- not_exists(Goal).

:- table '$exists'/2.
'$exists'(N, Frozen) :- functor(Vars, v, N), '$thaw'(Vars, Frozen, Goal), call(Goal).

'$freeze'([], N, N).
'$freeze'(['$frozen'(J)|Vars], I, N) :- J is I + 1, '$freeze'(Vars, J, N).

'$thaw'(Vars, Frozen, Term) :-
    (   Frozen = '$frozen'(I) -> arg(I, Vars, Term)
    ;   compound(Frozen) -> Frozen =.. [Name|Old], '$thaw_all'(Old, Vars, New), Term =.. [Name|New]
    ;   Term = Frozen
    ).

'$thaw_all'([], _, []).
'$thaw_all'([X|Xs], Vars, [Y|Ys]) :- '$thaw'(Vars, X, Y), '$thaw_all'(Xs, Vars, Ys).

% '$join'(Modes, Olds, News, Joined) combines two answers of a mode-directed table.
'$join'([], [], [], []).
'$join'([Mode|Modes], [Old|Olds], [New|News], [Joined|Rest]) :-
    '$join_one'(Mode, Old, New, Joined), !,
    '$join'(Modes, Olds, News, Rest).

'$join_one'(first, Old, _, Old).
'$join_one'(-, Old, _, Old).
'$join_one'(last, _, New, New).
'$join_one'(min, Old, New, Min) :- ( New @< Old -> Min = New ; Min = Old ).
'$join_one'(max, Old, New, Max) :- ( New @> Old -> Max = New ; Max = Old ).
'$join_one'(sum, Old, New, Sum) :- Sum is Old + New.
'$join_one'(lattice(Join), Old, New, Joined) :- call(Join, Old, New, Joined).
'$join_one'(po(Before), Old, New, Kept) :- ( call(Before, Old, New) -> Kept = Old ; Kept = New ).
