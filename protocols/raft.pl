% The election of leaders in Ongaro and Ousterhout's Raft, to be checked one size at a time.
%
% A state is s(Nodes, Messages), and a node is node(Role, Term, Vote, Backers). A message stays in
% the set, so it may come late, twice or never. A node votes once in a term, and a candidate for
% itself. One that restarts finds its term and its vote on its disk, and forgets the rest.
% prove finds bugs in this model, but no proof. It does prove election, which has one term.
% Simplified: there are two terms, and no log or heartbeat.

:- use_module(library(ordsets)).

% Nodes are interchangeable. Votes, backers and messages name them.
:- symmetric(s(processes(node(_, _, id, set(id))), set(request(_, id) ; granted(_, id, id)))).

% A node does not miss the news of a later term for ever. No other step has to be taken.
:- weak_fair(catch_up(I, _)).

:- property(one_leader, ag(not(two_leaders))).
:- property(each_can_lead, forall(node(I), ef(leads(I)))).
:- property(old_leaders_go, forall(node(I), ltl(g(implies(outdated(I), f(not(leads(I)))))))).

init(s(Nodes, [])) :- maplist(=(node(follower, 0, none, [])), Nodes).

trans(s(Nodes, Messages), time_out(I), s(Nodes1, Messages1)) :-
    update(I, Nodes, node(Role, Term, _, _), node(candidate, Next, I, [I]), Nodes1),
    Role \== leader,
    last_term(Last), Term < Last, Next is Term + 1,
    ord_add_element(Messages, request(Next, I), Messages1).
trans(s(Nodes, Messages), catch_up(I, Later), s(Nodes1, Messages)) :-
    member(request(Later, _), Messages),
    update(I, Nodes, node(_, Term, _, _), node(follower, Later, none, []), Nodes1),
    Later > Term.
trans(s(Nodes, Messages), vote(I, Candidate), s(Nodes1, Messages1)) :-
    member(request(Term, Candidate), Messages),
    update(I, Nodes, node(follower, Term, none, []), node(follower, Term, Candidate, []), Nodes1),
    ord_add_element(Messages, granted(Term, I, Candidate), Messages1).
trans(s(Nodes, Messages), count(I, Voter), s(Nodes1, Messages)) :-
    member(granted(Term, Voter, I), Messages),
    update(I, Nodes, node(candidate, Term, I, Backers), node(candidate, Term, I, More), Nodes1),
    \+ memberchk(Voter, Backers),
    ord_add_element(Backers, Voter, More).
trans(s(Nodes, Messages), win(I), s(Nodes1, Messages)) :-
    update(I, Nodes, node(candidate, Term, I, Backers), node(leader, Term, I, []), Nodes1),
    length(Backers, Votes), length(Nodes, Size), 2 * Votes > Size.
trans(s(Nodes, Messages), restart(I), s(Nodes1, Messages)) :-
    update(I, Nodes, node(_, Term, Vote, _), node(follower, Term, Vote, []), Nodes1).

update(I, Nodes, Old, New, Nodes1) :- nth1(I, Nodes, Old, Others), nth1(I, Nodes1, New, Others).

last_term(2).

two_leaders(s(Nodes, _)) :-
    select(node(leader, Term, _, _), Nodes, Others), memberchk(node(leader, Term, _, _), Others).

node(I, s(Nodes, _)) :- nth1(I, Nodes, _).

leads(I, s(Nodes, _)) :- nth1(I, Nodes, node(leader, _, _, _)).

outdated(I, s(Nodes, Messages)) :-
    nth1(I, Nodes, node(leader, Term, _, _)), member(request(Later, _), Messages), Later > Term.

instance(N, s(Nodes, Messages)) :- length(Nodes, N), init(s(Nodes, Messages)).
