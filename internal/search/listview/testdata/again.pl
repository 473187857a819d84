% A node may send its vote again, for the candidate that it has voted for.
:- property(one_leader, ag(not(two_leaders))).

init(s(Ns, [])) :- maplist(=(node(follower, nobody)), Ns).

trans(s(Ns, Ms), s(Ns1, Ms1)) :-
    nth1(C, Ns, _), member(Old, [nobody, for(C)]),
    nth1(I, Ns, node(Role, Old), Rest), nth1(I, Ns1, node(Role, for(C)), Rest),
    ord_add_element(Ms, vote(I, C), Ms1).
trans(s(Ns, Ms), s(Ns1, Ms)) :-
    nth1(I, Ns, node(follower, Vote), Rest), nth1(I, Ns1, node(leader, Vote), Rest),
    aggregate_all(count, member(vote(_, I), Ms), K), length(Ns, N), 2 * K > N.

two_leaders(s(Ns, _)) :- select(node(leader, _), Ns, Rest), memberchk(node(leader, _), Rest).
