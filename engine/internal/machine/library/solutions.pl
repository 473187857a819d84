% All solutions, and some of them.

bagof(Template, Goal, Bag) :-
    '$quantified'(Goal, Template, Bound, Inner), '$list_pattern'(Bag),
    term_variables(Bound, BoundVars), term_variables(BoundVars-Inner, Vars), append(BoundVars, Free, Vars),
    (   Free == []
    ->  findall(Template, Inner, Found), Found \== [], Bag = Found
    ;   Witness =.. [v|Free],
        findall(Witness-Template, Inner, Pairs),
        '$share_variables'(Pairs, _), keysort(Pairs, Sorted), group_pairs_by_key(Sorted, Groups),
        member(Witness-Bag, Groups)
    ).

'$list_pattern'(List) :- '$skip_list'(List, _, Tail), ( ( var(Tail) ; Tail == [] ) -> true ; type_error(list, List) ).

setof(Template, Goal, Set) :- '$list_pattern'(Set), bagof(Template, Goal, Bag), sort(Bag, Set).

group_by(By, Template, Goal, Bag) :-
    term_variables(By, Keys), term_variables(Keys-Goal, Vars), append(Keys, Others, Vars), bagof(Template, Others^Goal, Bag).

'$quantified'(Goal, Bound0, Bound, Inner) :-
    (   var(Goal)     -> instantiation_error(Goal)
    ;   Goal = Vs^Sub -> '$quantified'(Sub, Vs-Bound0, Bound, Inner)
    ;   Goal = M:Sub  -> Inner = M:Plain, '$quantified'(Sub, Bound0, Bound, Plain)
    ;   Bound = Bound0, Inner = Goal
    ).

% Witnesses that are variants become identical, so that sorting brings them together.
'$share_variables'([], _).
'$share_variables'([Witness-_|Pairs], Shared) :- term_variables(Witness, Shared, _), '$share_variables'(Pairs, Shared).

% The cut also keeps a goal from being suspended, which would copy the counter.
call_nth(Goal, N) :-
    ( var(N) -> true ; must_be(integer, N), must_be(nonneg, N), N > 0 ),
    '$counter'(Counter), call(Goal), '$count'(Counter, Seen),
    ( var(N) -> N = Seen ; N =:= Seen, ! ).

limit(Most, Goal) :- ( Most == infinite ; Most == inf ), !, call(Goal).
limit(Most, Goal) :- Most > 0, call_nth(Goal, N), ( N >= Most -> ! ; true ).

offset(Skip, Goal) :- must_be(nonneg, Skip), call_nth(Goal, N), N > Skip.

distinct(Goal) :- distinct(Goal, Goal).
distinct(Witness, Goal) :- '$new_set'(Set), call(Goal), '$add_new'(Set, Witness).

order_by(Specs, Goal) :-
    must_be(list, Specs), term_variables(Goal, Vars),
    findall(Specs-Vars, Goal, Rows), '$order_by'(Specs, 0, Rows, Sorted), member(Specs-Vars, Sorted).

% Sorting is stable, so the first key is sorted by last.
'$order_by'([], _, Rows, Rows).
'$order_by'([Spec|Specs], I, Rows, Sorted) :-
    (   subsumes_term(asc(_), Spec) -> Order = (@=<)
    ;   subsumes_term(desc(_), Spec) -> Order = (@>=)
    ;   domain_error(order_specifier, Spec)
    ),
    Next is I + 1, '$order_by'(Specs, Next, Rows, ByRest),
    findall(Key-Row, (member(Row, ByRest), Row = Keys-_, nth0(I, Keys, Key)), Keyed),
    sort(1, Order, Keyed, ByKey), pairs_values(ByKey, Sorted).

% The solutions of a chunk wait in a global of their own.
findnsols(N, Template, Goal, List) :- findnsols(N, Template, Goal, List, []).
findnsols(0, _, _, List, Tail) :- !, List = Tail.
findnsols(N, Template, Goal, List, Tail) :-
    must_be(nonneg, N), '$new_set'(Id), '$counter'(Counter), copy_term(Template-Goal, Item-Copy),
    (   call_nth(Copy, I), '$count'(Counter, _), Slot is (I - 1) mod N + 1, '$set'(chunk, Id-Slot, Item), Slot =:= N
    ;   '$count'(Counter, Next), Slot is (Next - 1) mod N, ( Slot > 0 ; Next =:= 1 )
    ),
    findall(X, (between(1, Slot, J), '$get'(chunk, Id-J, X), '$unset'(chunk, Id-J)), List, Tail).
