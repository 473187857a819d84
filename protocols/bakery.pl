% Lamport's bakery, with numbers that grow without bound.
%
% A state lists the processes, each as p(Place, Number). A process reads the highest
% number in one step and takes the next in another, so two can get the same.
% The earlier in the list then goes first.
% Simplified: a scan of the other processes is one step.

:- property(mutex, ag(not(two_critical))).

init(Processes) :- maplist(=(p(idle, 0)), Processes).

trans(Processes, Action, Next) :-
    nth1(I, Processes, Old, Others),
    step(Action, I, Processes, Old, New),
    nth1(I, Next, New, Others).

step(read(I), I, Processes, p(idle, 0), p(choosing(Highest), 0)) :-
    maplist(number_of, Processes, Numbers),
    max_list(Numbers, Highest).
step(take(I), I, _, p(choosing(Highest), 0), p(waiting, Number)) :-
    Number is Highest + 1.
step(enter(I), I, Processes, p(waiting, Number), p(critical, Number)) :-
    \+ memberchk(p(choosing(_), _), Processes),
    \+ ( nth1(J, Processes, p(_, Other)), Other > 0, ahead(Other-J, Number-I) ).
step(leave(I), I, _, p(critical, _), p(idle, 0)).

number_of(p(_, Number), Number).

ahead(Other-J, Number-I) :- ( Other < Number ; Other =:= Number, J < I ).

two_critical(Processes) :-
    select(p(critical, _), Processes, Others), memberchk(p(critical, _), Others).

instance(N, Processes) :- length(Processes, N), init(Processes).
