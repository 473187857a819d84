% The election of a leader by a majority, as in one term of Ongaro and Ousterhout's Raft.
%
% A state lists the nodes, each as node(Role, Vote). A node votes once, and a candidate
% for itself. A candidate leads when more than half of the nodes have voted for it.
% Simplified: there is one term and no log, and a candidate counts its votes in one step.

:- property(one_leader, ag(not(two_leaders))).

init(Nodes) :- maplist(=(node(follower, none)), Nodes).

trans(Nodes, Action, Next) :-
    nth1(I, Nodes, Old, Others),
    step(Action, I, Nodes, Old, New),
    nth1(I, Next, New, Others).

step(stand(I), I, _, node(follower, none), node(candidate, for(I))).
step(vote(I, C), I, Nodes, node(follower, none), node(follower, for(C))) :-
    nth1(C, Nodes, node(candidate, _)).
step(win(I), I, Nodes, node(candidate, Vote), node(leader, Vote)) :-
    aggregate_all(count, member(node(_, for(I)), Nodes), Votes),
    length(Nodes, Size),
    2 * Votes > Size.
step(step_down(I), I, _, node(Role, Vote), node(follower, Vote)) :-
    Role \== follower.

two_leaders(Nodes) :-
    select(node(leader, _), Nodes, Others), memberchk(node(leader, _), Others).

instance(N, Nodes) :- length(Nodes, N), init(Nodes).
