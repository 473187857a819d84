% Gray's two-phase commit, with crashes and a set of messages.
%
% A state is s(Coordinator, Participants, Messages), and a participant is p(Stage, Health).
% A message stays in the set, so it may come late, twice or never. A participant that
% crashes before it has voted aborts; any other finds its stage in its log.
% Simplified: the coordinator reads all the votes in one step, and its crash is a timeout.

:- use_module(library(ordsets)).

:- property(agreement, ag(not(disagreement))).
:- property(commit_is_unanimous, ag(not(hasty_commit))).

init(s(collecting, Participants, [])) :- maplist(=(p(working, up)), Participants).

trans(s(collecting, Participants, Messages), commit, s(committed, Participants, Messages1)) :-
    forall(nth1(I, Participants, _), memberchk(yes(I), Messages)),
    ord_add_element(Messages, commit, Messages1).
trans(s(collecting, Participants, Messages), time_out, s(aborted, Participants, Messages1)) :-
    ord_add_element(Messages, abort, Messages1).
trans(s(Coordinator, Participants, Messages), Action, s(Coordinator, Participants1, Messages1)) :-
    nth1(I, Participants, Old, Others),
    step(Action, I, Old, New, Messages, Messages1),
    nth1(I, Participants1, New, Others).

step(vote_yes(I), I, p(working, up), p(prepared, up), Messages, Messages1) :-
    ord_add_element(Messages, yes(I), Messages1).
step(vote_no(I), I, p(working, up), p(aborted, up), Messages, Messages).
step(learn(I), I, p(prepared, up), p(Stage, up), Messages, Messages) :-
    outcome(Message, Stage),
    memberchk(Message, Messages).
step(crash(I), I, p(Stage, up), p(Logged, down), Messages, Messages) :-
    ( Stage == working -> Logged = aborted ; Logged = Stage ).
step(recover(I), I, p(Stage, down), p(Stage, up), Messages, Messages).

outcome(commit, committed).
outcome(abort, aborted).

disagreement(s(_, Participants, _)) :-
    memberchk(p(committed, _), Participants), memberchk(p(aborted, _), Participants).

hasty_commit(s(committed, Participants, _)) :- memberchk(p(working, _), Participants).

instance(N, s(Coordinator, Participants, Messages)) :-
    length(Participants, N), init(s(Coordinator, Participants, Messages)).
