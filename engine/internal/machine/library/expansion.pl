% Expanding what is read. The hooks of the module that is being loaded come first, then user's and system's.

expand_term(Term, Expanded) :-
    '$source'(Module, _), '$hook_modules'(Module, Modules),
    '$expand_terms'(Modules, Term, Terms),
    (   is_list(Terms) -> '$expand_clauses'(Terms, Module, Expanded) ; '$expand_clause'(Module, Terms, Expanded) ).

expand_goal(Goal, Expanded) :- '$source'(Module, _), '$expand_goal'(Goal, Module, [], Expanded).

dcg_translate_rule(Rule, Clause) :- must_be(nonvar, Rule), Rule = (Head --> _), must_be(callable, Head), '$grammar_rule'(Rule, Clause).

prolog_load_context(Key, Value) :-
    '$source'(Module, File), File \== '', member(Key-Value, [module-Module, file-File]).

'$hook_modules'(Module, Modules) :- list_to_set([Module, user, system], Modules).

% A hook that a module only inherits is left to the module that has it.
'$hook'(Module, Name, In, Out) :-
    ( Hook =.. [Name, In, _, Out, _] ; Hook =.. [Name, In, Out] ),
    '$home'(Module:Hook, Home:_), ( Home == Module -> true ; \+ memberchk(Home, [user, system]) ),
    call(Module:Hook), !.

'$expand_terms'([], Term, Term).
'$expand_terms'([Module|Modules], Term, Expanded) :-
    (   nonvar(Term), '$hook'(Module, term_expansion, Term, Next)
    ->  ( is_list(Next) -> '$expand_each'(Next, Modules, Expanded) ; '$expand_terms'(Modules, Next, Expanded) )
    ;   '$expand_terms'(Modules, Term, Expanded)
    ).

'$expand_each'([], _, []).
'$expand_each'([Term|Terms], Modules, All) :-
    '$expand_terms'(Modules, Term, Some), ( is_list(Some) -> append(Some, Rest, All) ; All = [Some|Rest] ),
    '$expand_each'(Terms, Modules, Rest).

'$expand_clauses'([], _, []).
'$expand_clauses'([Clause|Clauses], Module, [New|Rest]) :- '$expand_clause'(Module, Clause, New), '$expand_clauses'(Clauses, Module, Rest).

'$expand_clause'(Module, Clause, Expanded) :-
    (   var(Clause) -> Expanded = Clause
    ;   Clause = (_ --> _) -> dcg_translate_rule(Clause, Rule), '$expand_clause'(Module, Rule, Expanded)
    ;   Clause = (Head :- Body) -> '$expand_goal'(Body, Module, [], New), Expanded = (Head :- New)
    ;   Clause = (Head => Body) -> '$expand_goal'(Body, Module, [], New), Expanded = (Head => New)
    ;   ( Clause = (:- Body) ; Clause = (?- Body) ) -> '$expand_goal'(Body, Module, [], New), Expanded = (:- New)
    ;   Clause = M:Inner, atom(M), \+ subsumes_term((_ --> _), Inner) -> '$expand_clause'(M, Inner, New), Expanded = M:New
    ;   Expanded = Clause
    ).

% A goal is expanded until nothing changes. Done has the goals that it came from, which are not expanded again.
'$expand_goal'(Goal, Module, Done, Expanded) :-
    (   \+ callable(Goal) -> Expanded = Goal
    ;   Goal = M:Inner -> ( atom(M) -> '$expand_goal'(Inner, M, Done, New), Expanded = M:New ; Expanded = Goal )
    ;   \+ ( member(Earlier, Done), Earlier == Goal ),
        '$hook_modules'(Module, Modules), member(M, Modules), '$hook'(M, goal_expansion, Goal, Next), Next \== Goal
    ->  (   length(Done, 200)
        ->  last(Done, First), functor(First, Name, Arity),
            throw(error(resource_error(goal_expansion), context(Name/Arity, 'its expansion goes on after 200 steps')))
        ;   '$expand_goal'(Next, Module, [Goal|Done], Expanded)
        )
    ;   '$goal_modes'(Module:Goal, Modes), Modes \== []
    ->  Goal =.. [Name|Args], '$expand_arguments'(Modes, Args, Module, Done, News), Expanded =.. [Name|News]
    ;   Expanded = Goal
    ).

'$expand_arguments'([], [], _, _, []).
'$expand_arguments'([Mode|Modes], [Arg|Args], Module, Done, [New|News]) :-
    (   Mode == 0 -> '$expand_goal'(Arg, Module, Done, New)
    ;   integer(Mode), callable(Arg), Arg \= _:_ -> '$expand_closure'(Arg, Mode, Module, Done, New)
    ;   New = Arg
    ),
    '$expand_arguments'(Modes, Args, Module, Done, News).

'$expand_closure'(Closure, Extra, Module, Done, Expanded) :-
    length(Params, Extra), Closure =.. Front, append(Front, Params, All), Goal =.. All,
    '$expand_goal'(Goal, Module, Done, New),
    (   New == Goal -> Expanded = Closure
    ;   term_variables(Closure, Free), Expanded = (Free/Params>>New)
    ).
