% Fischer's mutual exclusion, which rests on timing alone.
%
% A state is s(Owner, Processes), and a process is p(Place, Clock). One that has seen
% no owner writes its name within 1 unit of time, and enters if the name is still
% there after more than 1. Time is rational, so no size has finitely many states.
% Simplified: all clocks run at the same rate.

:- use_module(library(clpq)).

:- property(mutex, ag(not(two_critical))).

init(s(nobody, Processes)) :- maplist(=(p(idle, 0)), Processes).

trans(s(Owner, Processes), wait(Delay), s(Owner, Later)) :-
    delay(Delay),
    maplist(after(Delay), Processes, Later).
trans(s(Owner, Processes), Action, s(Owner1, Next)) :-
    nth1(I, Processes, Old, Others),
    step(Action, I, Owner, Old, Owner1, New),
    nth1(I, Next, New, Others).

after(Delay, p(Place, Clock), p(Place, Clock1)) :-
    { Clock1 = Clock + Delay },
    ( Place == writing -> { Clock1 =< 1 } ; true ).

step(see(I),   I, nobody, p(idle, _),        nobody, p(writing, 0)).
step(write(I), I, _,      p(writing, _),     by(I),  p(waiting, 0)).
step(enter(I), I, by(I),  p(waiting, Clock), by(I),  p(critical, 0)) :- { Clock > 1 }.
step(retry(I), I, Owner,  p(waiting, _),     Owner,  p(idle, 0)) :- Owner \== by(I).
step(leave(I), I, _,      p(critical, _),    nobody, p(idle, 0)).

two_critical(s(_, Processes)) :-
    select(p(critical, _), Processes, Others), memberchk(p(critical, _), Others).

instance(N, s(Owner, Processes)) :- length(Processes, N), init(s(Owner, Processes)).

delay(Delay) :- { Delay > 0 }.
