% The ticket lock of Reed and Kanodia, as Mellor-Crummey and Scott give it.
%
% A state is lock(Next, Serving, Processes). A process draws the next ticket, and
% enters when that number is served. Both counters grow without bound.
% Simplified: the counters never wrap around.

:- property(mutex, ag(not(two_inside))).
:- property(tickets_differ, ag(not(shared_ticket))).

init(lock(0, 0, Processes)) :- maplist(=(idle), Processes).

trans(lock(Next, Serving, Processes), Action, lock(Next1, Serving1, Processes1)) :-
    select(Old, Processes, New, Processes1),
    step(Action, Old, New, Next-Serving, Next1-Serving1).

step(draw, idle, waiting(Next), Next-Serving, Next1-Serving) :-
    Next1 is Next + 1.
step(enter, waiting(Ticket), inside, Next-Serving, Next-Serving) :-
    Ticket =< Serving.
step(leave, inside, idle, Next-Serving, Next-Serving1) :-
    Serving1 is Serving + 1.

two_inside(lock(_, _, Processes)) :-
    select(inside, Processes, Others), memberchk(inside, Others).

shared_ticket(lock(_, _, Processes)) :-
    select(waiting(Ticket), Processes, Others), memberchk(waiting(Ticket), Others).

instance(N, lock(Next, Serving, Processes)) :-
    length(Processes, N), init(lock(Next, Serving, Processes)).
