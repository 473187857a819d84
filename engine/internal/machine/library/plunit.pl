% Running blocks of unit tests. The reader makes each block a module with the facts
% 'unit options'(Unit, Options) and 'unit test'(Name, Options, Body): see syntax/plunit.go.
%
% An outcome is passed, blocked, skipped or failed(Format, Arguments).

run_tests :- findall(Unit, '$test_unit'(Unit, _, _, _), Found), list_to_set(Found, Units), run_tests(Units).

run_tests(Specs) :-
    (   '$test_unit'(_, _, _, _) -> true
    ;   throw(error(existence_error(unit_test, Specs),
                    context(_, 'no block of tests is loaded: pleat query loads them if its goal names run_tests, and Go if Options.Tests is set')))
    ),
    ( is_list(Specs) -> List = Specs ; List = [Specs] ),
    findall(Outcome, (member(Spec, List), '$run_unit'(Spec, Outcome)), Outcomes),
    findall(N, (member(Kind, [passed, failed(_, _), blocked]), aggregate_all(count, member(Kind, Outcomes), N)), [Passed, Failed, Blocked]),
    format(user_error, '% ~D passed, ~D failed, ~D blocked~n', [Passed, Failed, Blocked]),
    Failed =:= 0.

'$test_unit'(Unit, Module, Options, Position) :-
    '$predicates'(All), member(Module:'unit options'/2, All), '$clause'(Module:'unit options'(Unit, Options), _, Position).

'$run_unit'(Spec, Outcome) :-
    must_be(nonvar, Spec),
    ( Spec = Unit:Wanted -> true ; Unit = Spec ),
    ( '$test_unit'(Unit, Module, Given, Position) -> true ; existence_error(unit_test, Unit) ),
    (   var(Wanted) -> Names = [_]
    ;   ( is_list(Wanted) -> Names = Wanted ; Names = [Wanted] ),
        forall(member(Name, Names), ( clause(Module:'unit test'(Name, _, _), _) -> true ; existence_error(unit_test, Unit:Name) ))
    ),
    '$test_options'(Given, Options),
    '$test_outcomes'(Module, Options, unit(Unit, Names), Outcomes),
    member(Each, Outcomes),
    ( Each = reported(Outcome) -> true ; Outcome = Each, '$report_test'(Outcome, Position, Unit) ).

'$run_tests'(Unit, Module, Names, reported(Outcome)) :-
    member(Name, Names), '$clause'(Module:'unit test'(Name, Given, Body), _, Position),
    '$test_options'(Given, Options),
    (   memberchk(forall(Generator), Options), \+ memberchk(blocked(_), Options)
    ->  catch(findall((Unit:Name:Generator)-Options-Body, Module:Generator, Cases), Ball, true)
    ;   Cases = [(Unit:Name)-Options-Body]
    ),
    (   nonvar(Ball) -> Label = Unit:Name, Outcome = failed('its generator threw ~q', [Ball])
    ;   member(Label-Each-Goal, Cases),
        '$test_outcomes'(Module, Each, test(Goal, Position, Label), Outcomes), member(Outcome, Outcomes)
    ),
    '$report_test'(Outcome, Position, Label).

'$test_options'(Given, Options) :- ( is_list(Given) -> Options = Given ; Options = [Given] ).

% The outcomes of a unit or a test, which runs under the options that both may have.
'$test_outcomes'(Module, Options, Run, Outcomes) :-
    findall(Outcome, ('$begin_test'(Module, Options, Begun), '$test_outcome'(Begun, Module, Options, Run, Outcome)), Outcomes).

'$begin_test'(Module, Options, Begun) :-
    (   member(Option, Options), \+ ( nonvar(Option), '$test_option'(Option, _) ) -> Begun = failed('~q is not an option', [Option])
    ;   memberchk(blocked(_), Options) -> Begun = blocked
    ;   '$attempt_option'(condition, Module, Options, Applies),
        (   Applies == false -> Begun = skipped
        ;   '$test_fault'(Applies, 'its condition', Begun) -> true
        ;   '$attempt_option'(setup, Module, Options, Result), ( '$test_fault'(Result, 'its setup', Begun) -> true ; Begun = true )
        )
    ).

'$test_outcome'(Begun, Module, Options, Run, Outcome) :-
    (   Begun \== true -> Outcome = Begun
    ;   Run = unit(Unit, Names) -> ( '$run_tests'(Unit, Module, Names, Outcome) ; '$test_cleanup'(Module, Options, Outcome) )
    ;   Run = test(Goal, Position, Label),
        '$run_test'(Module, Options, Goal, Position, Label, First),
        ( '$test_cleanup'(Module, Options, Fault) -> true ; true ),
        ( First == passed, nonvar(Fault) -> Outcome = Fault ; Outcome = First )
    ).

% It fails unless the cleanup goes wrong.
'$test_cleanup'(Module, Options, Fault) :- '$attempt_option'(cleanup, Module, Options, Result), '$test_fault'(Result, 'its cleanup', Fault).

'$attempt_option'(Name, Module, Options, Result) :-
    Option =.. [Name, Goal], ( memberchk(Option, Options) -> '$attempt'(Module:Goal, Result) ; Result = true ).

'$attempt'(Goal, Result) :- catch(( Goal -> Result = true ; Result = false ), Ball, Result = threw(Ball)).

'$test_fault'(false, What, failed('~w failed', [What])).
'$test_fault'(threw(Ball), What, failed('~w threw ~q', [What, Ball])).

% What an option expects of a test's body.
'$test_option'(Option, nothing) :-
    memberchk(Option, [true, nondet, blocked(_), fixme(_), condition(_), setup(_), cleanup(_), forall(_), sto(_)]).
'$test_option'(true(Test), true(Test)).
'$test_option'(Test, true(Test)) :- compound(Test), functor(Test, Name, 2), memberchk(Name, [=, ==, =:=, =@=]).
'$test_option'(fail, fail).
'$test_option'(false, fail).
'$test_option'(all(Test), answers(findall, Test)) :- compound(Test), functor(Test, _, 2).
'$test_option'(set(Test), answers(sort, Test)) :- compound(Test), functor(Test, _, 2).
'$test_option'(throws(Ball), throws(Ball)).
'$test_option'(exception(Ball), throws(Ball)).
'$test_option'(error(Formal), throws(error(Formal, _))).
'$test_option'(error(Formal, Context), throws(error(Formal, Context))).

'$run_test'(Module, Options, Body, Position, Label, Outcome) :-
    '$expectations'(Options, Expected),
    (   Expected = [answers(Kind, Test)]
    ->  Test =.. [Relation, Template, List], '$attempt'(findall(Template, Module:Body, Found), Result),
        (   Result \== true -> '$test_fault'(Result, it, Checked)
        ;   ( Kind == sort -> sort(Found, Got), sort(List, Want) ; Got = Found, Want = List ),
            '$attempt'(maplist(Module:Relation, Got, Want), Same),
            ( Same == true -> Checked = passed ; Checked = failed('its answers are ~q, not ~q', [Got, Want]) )
        )
    ;   Expected = [throws(Pattern)]
    ->  '$attempt'(Module:Body, Result),
        (   Result = threw(Ball) -> ( subsumes_term(Pattern, Ball) -> Checked = passed ; Checked = failed('it threw ~q, not ~q', [Ball, Pattern]) )
        ;   Checked = failed('it did not throw ~q', [Pattern])
        )
    ;   Expected == [fail]
    ->  '$attempt'(Module:Body, Result),
        ( Result == false -> Checked = passed ; Result == true -> Checked = failed('it succeeded', []) ; '$test_fault'(Result, it, Checked) )
    ;   member(Other, Expected), Other \= true(_) -> Checked = failed('its options contradict each other', [])
    ;   '$attempt'((call_cleanup(Module:Body, Done = true), ( Done == true -> true ; Open = true )), Result),
        (   Result \== true -> '$test_fault'(Result, it, Checked)
        ;   '$test_conditions'(Expected, Module, Checked),
            ( Open == true, \+ memberchk(nondet, Options) -> '$report_at'(Position, Label, 'warning: it left a choice point', []) ; true )
        )
    ),
    ( memberchk(fixme(_), Options), Checked \== passed -> Outcome = blocked ; Outcome = Checked ).

'$expectations'([], []).
'$expectations'([Option|Options], Expected) :-
    once('$test_option'(Option, First)), ( First == nothing -> Expected = Rest ; Expected = [First|Rest] ), '$expectations'(Options, Rest).

'$test_conditions'([], _, passed).
'$test_conditions'([true(Test)|Tests], Module, Outcome) :-
    '$attempt'(Module:Test, Result),
    (   Result == true -> '$test_conditions'(Tests, Module, Outcome)
    ;   Result == false -> Outcome = failed('~q is false', [Test])
    ;   '$test_fault'(Result, 'its comparison', Outcome)
    ).

'$report_test'(Outcome, Position, Label) :- ( Outcome = failed(Format, Args) -> '$report_at'(Position, Label, Format, Args) ; true ).

'$report_at'(pos(File, Line, Column), Label, Format, Args) :-
    copy_term_nat(Label-Args, Shown-Values), numbervars(Shown-Values, 0, _),
    format(user_error, '~w:~d:~d: test ~q: ', [File, Line, Column, Shown]), format(user_error, Format, Values), nl(user_error).
