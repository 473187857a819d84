% Lamport's Paxos, in which a majority of acceptors chooses one value.
%
% A state is s(Acceptors, Messages), and an acceptor is acceptor(Promised, Ballot, Value): the
% highest ballot that it has heard of, and its latest vote. -1 is no ballot. A message stays in
% the set, so it may come late, twice or never. A proposer needs no state beyond its messages.
% Simplified: there are two ballots and two values, and a quorum is read in one step.

:- use_module(library(ordsets)).

% Acceptors are interchangeable, and two kinds of message name one.
:- symmetric(s(processes(_), set(promised(_, id, _, _) ; accepted(_, id, _)))).

:- property(agreement, ag(not(disagreement))).

init(s(Acceptors, [])) :- maplist(=(acceptor(-1, -1, none)), Acceptors).

trans(s(Acceptors, Messages), prepare(Ballot), s(Acceptors, Messages1)) :-
    ballot(Ballot),
    ord_add_element(Messages, prepare(Ballot), Messages1).
trans(s(Acceptors, Messages), promise(I, Ballot), s(Acceptors1, Messages1)) :-
    member(prepare(Ballot), Messages),
    nth1(I, Acceptors, acceptor(Promised, Voted, Value), Others),
    Ballot > Promised,
    nth1(I, Acceptors1, acceptor(Ballot, Voted, Value), Others),
    ord_add_element(Messages, promised(Ballot, I, Voted, Value), Messages1).
trans(s(Acceptors, Messages), propose(Ballot, Value), s(Acceptors, Messages1)) :-
    ballot(Ballot),
    \+ memberchk(proposal(Ballot, _), Messages),
    value(Value),
    once(safe_to_propose(Ballot, Value, Acceptors, Messages)),
    ord_add_element(Messages, proposal(Ballot, Value), Messages1).
trans(s(Acceptors, Messages), accept(I, Ballot, Value), s(Acceptors1, Messages1)) :-
    member(proposal(Ballot, Value), Messages),
    nth1(I, Acceptors, acceptor(Promised, _, _), Others),
    Ballot >= Promised,
    nth1(I, Acceptors1, acceptor(Ballot, Ballot, Value), Others),
    ord_add_element(Messages, accepted(Ballot, I, Value), Messages1).

ballot(Ballot) :- between(0, 1, Ballot).

value(x).
value(y).

% A majority has promised the ballot, and either has not voted, or its latest vote is for the value.
safe_to_propose(Ballot, Value, Acceptors, Messages) :-
    ( Latest = -1 ; member(promised(Ballot, _, Latest, Value), Messages) ),
    findall(I, (member(promised(Ballot, I, Voted, _), Messages), Voted =< Latest), Quorum),
    majority(Quorum, Acceptors).

majority(Quorum, Acceptors) :- length(Quorum, Votes), length(Acceptors, Size), 2 * Votes > Size.

chosen(Value, s(Acceptors, Messages)) :-
    member(proposal(Ballot, Value), Messages),
    findall(I, member(accepted(Ballot, I, Value), Messages), Quorum),
    majority(Quorum, Acceptors).

disagreement(State) :- chosen(Value, State), chosen(Other, State), Value \== Other.

instance(N, s(Acceptors, Messages)) :- length(Acceptors, N), init(s(Acceptors, Messages)).
