% The control predicates that are not compiled in line.

repeat.
repeat :- repeat.

'^'(_, Goal) :- call(Goal).

foreach(Generator, Goal) :-
    term_variables(Generator, Own), term_variables(Own-Goal, Vars), append(Own, Shared, Vars),
    findall(Shared-Goal, Generator, Goals), '$call_each'(Goals, Shared).

'$call_each'([], _).
'$call_each'([Shared-Goal|Goals], Shared) :- call(Goal), '$call_each'(Goals, Shared).

% See cleanup.go.
setup_call_cleanup(Setup, Goal, Cleanup) :- '$mask', once(Setup), must_be(callable, Cleanup), '$guard'(Goal, Cleanup, []).

setup_call_catcher_cleanup(Setup, Goal, Catcher, Cleanup) :-
    '$mask', once(Setup), must_be(callable, Cleanup), '$guard'(Goal, (How = Catcher -> Cleanup), How).

'$clean_up'(Cleanup, Then) :- ignore(Cleanup), '$unmask', call(Then).

% The exception in hand outranks any of theirs.
'$clean_up_all'(Cleanups, Then) :-
    forall((member(Goals-Cleanup, Cleanups), '$post'(Goals)), ignore(catch(Cleanup, _, true))), '$unmask',
    ( Then = [Recovery] -> call(Recovery) ; '$throw_uncaught' ).

'$prune' :- !, fail.

call_with_time_limit(Seconds, Goal) :-
    must_be(number, Seconds), ( Seconds > 0 -> once(('$alarm'(Seconds), Goal)) ; throw(time_limit_exceeded) ).

call_cleanup(Goal, Cleanup) :- setup_call_cleanup(true, Goal, Cleanup).

catch_with_backtrace(Goal, Ball, Recovery) :- catch(Goal, Ball, Recovery).
