% Why an answer is undefined. A complete table keeps only truth values, so these
% run the answer's clauses once more, over the tables.

call_residual_program(Goal, Program) :- call_delays(Goal, Condition), delays_residual_program(Condition, Program).

delays_residual_program(Condition, Program) :- '$new_set'(Seen), '$residual'([Condition], Seen, Program).

'$residual'([], _, []).
'$residual'([Condition|Todo], Seen, Program) :-
    must_be(callable, Condition),
    (   Condition == true -> More = [], Program = Rest
    ;   ( Condition = (A, B) ; Condition = (A ; B) ) -> More = [A, B], Program = Rest
    ;   ( Condition = tnot(Goal) ; '$needless_module'(Condition, Goal) ) -> More = [Goal], Program = Rest
    ;   \+ '$add_new'(Seen, Condition) -> More = [], Program = Rest
    ;   Condition = not_exists(Goal) -> findall(Body, call_delays(Goal, Body), More), Program = Rest
    ;   findall(Body-(Condition :- Body), '$derivation'(Condition, Body), Pairs),
        pairs_keys_values(Pairs, More, Clauses), append(Clauses, Rest, Program)
    ),
    append(More, Todo, Next), '$residual'(Next, Seen, Rest).

% A tabled answer keeps its module. Around anything else, that goes inwards.
'$needless_module'(Module:Inner, Goal) :-
    (   ( Module == user ; Inner == true ; subsumes_term(_:_, Inner) ) -> Goal = Inner
    ;   compound(Inner), Inner =.. [Name|Parts], memberchk(Name, [',', ;, tnot, not_exists])
    ->  findall(Module:_, member(_, Parts), Qualified), maplist(arg(2), Qualified, Parts), Goal =.. [Name|Qualified]
    ).

% '$derivation'(Answer, Condition) gives each condition on which a tabled answer holds, once.
'$derivation'(Answer, Condition) :-
    copy_term(Answer, Before), '$new_set'(Seen), '$delay_count'(Count),
    '$call_clauses'(Answer), Answer =@= Before,
    '$delays_since'(Count, Literals), '$condition'(Literals, Condition), '$add_new'(Seen, Answer-Condition).

get_residual(Goal, Literals) :-
    findall(Goal-Body, '$answer_condition'(Goal, Body), Pairs), member(Goal-Body, Pairs),
    ( Body == true -> Literals = [] ; comma_list(Body, Literals) ).

'$answer_condition'(Goal, Body) :-
    call_delays(Goal, Condition), ( Condition == true -> Body = true ; '$derivation'(Goal, Body) ).
