% A lock server that keeps a first-in, first-out queue of the names of waiting clients.

:- property(mutex, ag(not(two_holders))).
:- property(queued_are_waiting, ag(not(stale_entry))).

init(server(none, [], Clients)) :- maplist(=(idle), Clients).

set(I, Clients, Old, New, Clients1) :- nth0(I, Clients, Old, Rest), nth0(I, Clients1, New, Rest).

trans(server(Holder, Queue, Clients), ask(I), server(Holder, Queue1, Clients1)) :-
    set(I, Clients, idle, waiting, Clients1),
    append(Queue, [I], Queue1).
trans(server(none, [I|Queue], Clients), grant(I), server(some(I), Queue, Clients1)) :-
    set(I, Clients, _, holding, Clients1).
trans(server(Holder, Queue, Clients), give_up(I), server(Holder, Queue1, Clients1)) :-
    set(I, Clients, waiting, idle, Clients1),
    exclude(==(I), Queue, Queue1).
trans(server(some(I), Queue, Clients), release(I), server(none, Queue, Clients1)) :-
    set(I, Clients, holding, idle, Clients1).

two_holders(server(_, _, Clients)) :-
    findall(x, member(holding, Clients), Holders), length(Holders, N), N > 1.

stale_entry(server(_, Queue, Clients)) :-
    member(I, Queue), nth0(I, Clients, State), State \== waiting.
