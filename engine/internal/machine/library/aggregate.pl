% Aggregating the solutions of a goal.

aggregate_all(Spec, Goal, Result) :-
    (   Spec == count
    ->  '$counter'(Counter), findall(_, (Goal, '$tally'(Counter)), _), '$count'(Counter, Next), Result is Next - 1
    ;   '$aggregand'(Spec, Item),
        (   '$summarisable'(Spec)
        ->  findall(X, (Goal, ( '$full_bag'(Batch), '$summary'(Spec, Batch, X) ; X = Item )), Items)
        ;   findall(Item, Goal, Items)
        ),
        '$aggregate'(Spec, Items, Result)
    ).
aggregate_all(Spec, Discriminator, Goal, Result) :-
    '$aggregand'(Spec, Item), findall(Discriminator-Item, Goal, Pairs), sort(Pairs, Set),
    pairs_values(Set, Items), '$aggregate'(Spec, Items, Result).

aggregate(Spec, Goal, Result) :- '$aggregand'(Spec, Item), bagof(Item, Goal, Items), '$aggregate'(Spec, Items, Result).
aggregate(Spec, Discriminator, Goal, Result) :-
    '$aggregand'(Spec, Item), setof(Discriminator-Item, Goal, Set),
    pairs_values(Set, Items), '$aggregate'(Spec, Items, Result).

% '$aggregand'(Spec, Item): what to collect from each solution.
'$aggregand'(Spec, Item) :-
    (   var(Spec) -> instantiation_error(Spec)
    ;   '$simple_aggregand'(Spec, Simple) -> Item = Simple
    ;   compound(Spec), Spec =.. [_|Specs], '$aggregands'(Specs, Items) -> Item = Items
    ;   type_error(aggregate_template, Spec)
    ).

'$aggregands'([], []).
'$aggregands'([Spec|Specs], [Item|Items]) :- must_be(nonvar, Spec), '$simple_aggregand'(Spec, Item), '$aggregands'(Specs, Items).

'$simple_aggregand'(count, 1).
'$simple_aggregand'(sum(X), X).
'$simple_aggregand'(bag(X), X).
'$simple_aggregand'(set(X), X).
'$simple_aggregand'(max(X), X-[]).
'$simple_aggregand'(min(X), X-[]).
'$simple_aggregand'(max(X, Witness), X-Witness).
'$simple_aggregand'(min(X, Witness), X-Witness).

'$aggregate'(count, Xs, N) :- !, sum_list(Xs, N).
'$aggregate'(sum(_), Xs, Sum) :- !, sum_list(Xs, Sum).
'$aggregate'(bag(_), Xs, Bag) :- !, Bag = Xs.
'$aggregate'(set(_), Xs, Set) :- !, sort(Xs, Set).
'$aggregate'(max(_), Pairs, Max) :- !, '$extreme'(Pairs, >, Max, _).
'$aggregate'(min(_), Pairs, Min) :- !, '$extreme'(Pairs, <, Min, _).
'$aggregate'(max(_, _), Pairs, Result) :- !, '$extreme'(Pairs, >, Max, Witness), Result = max(Max, Witness).
'$aggregate'(min(_, _), Pairs, Result) :- !, '$extreme'(Pairs, <, Min, Witness), Result = min(Min, Witness).
'$aggregate'(Spec, Rows, Result) :-
    Spec =.. [Name|Specs], '$columns'(Specs, 0, Rows, Columns), '$aggregate_columns'(Specs, Columns, Results),
    Result =.. [Name|Results].

'$columns'([], _, _, []).
'$columns'([_|Specs], I, Rows, [Column|Columns]) :-
    findall(X, (member(Row, Rows), nth0(I, Row, X)), Column), Next is I + 1, '$columns'(Specs, Next, Rows, Columns).

'$aggregate_columns'([], [], []).
'$aggregate_columns'([Spec|Specs], [Column|Columns], [Result|Results]) :-
    '$aggregate'(Spec, Column, Result), '$aggregate_columns'(Specs, Columns, Results).

% '$summary'(Spec, Items, Item): one item can stand for many, so that they need not all be kept.
'$summary'(Spec, Items, Item) :-
    (   '$simple_aggregand'(Spec, _)
    ->  functor(Spec, Name, _),
        (   Name == max -> '$extreme'(Items, >, Max, Witness), Item = Max-Witness
        ;   Name == min -> '$extreme'(Items, <, Min, Witness), Item = Min-Witness
        ;   sum_list(Items, Item)
        )
    ;   Spec =.. [_|Specs], '$columns'(Specs, 0, Items, Columns), '$summaries'(Specs, Columns, Item)
    ).

'$summaries'([], [], []).
'$summaries'([Spec|Specs], [Column|Columns], [Item|Items]) :- '$summary'(Spec, Column, Item), '$summaries'(Specs, Columns, Items).

'$summarisable'(Spec) :-
    (   '$simple_aggregand'(Spec, _) -> Spec \= bag(_), Spec \= set(_)
    ;   forall(arg(_, Spec, Part), '$summarisable'(Part))
    ).

'$extreme'([X-W|Pairs], Better, Best, Witness) :- '$value'(X, First), '$extreme'(Pairs, Better, First, W, Best, Witness).
'$extreme'([], _, Best, Witness, Best, Witness).
'$extreme'([X-W|Pairs], Better, Best0, Witness0, Best, Witness) :-
    '$value'(X, Value),
    (   compare(Better, Value, Best0), \+ ( number(Value), number(Best0), Value =:= Best0 )
    ->  '$extreme'(Pairs, Better, Value, W, Best, Witness)
    ;   '$extreme'(Pairs, Better, Best0, Witness0, Best, Witness)
    ).

% What cannot be evaluated is compared in the standard order.
'$value'(X, Value) :- ( number(X) -> Value = X ; catch(Value is X, error(type_error(_, _), _), Value = X) ).
