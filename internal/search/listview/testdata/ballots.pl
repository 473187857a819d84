% A candidate leads when it has the votes of more than half of the nodes among the messages.
:- property(one_leader, ag(not(two_leaders))).

init(s(Ns, [])) :- maplist(=(free), Ns).

trans(s(Ns, Ms), s(Ns1, Ms1)) :-
    nth1(C, Ns, _),
    nth1(I, Ns, free, Rest), nth1(I, Ns1, voted, Rest),
    ord_add_element(Ms, vote(I, C), Ms1).
trans(s(Ns, Ms), s(Ns1, Ms)) :-
    nth1(I, Ns, voted, Rest), nth1(I, Ns1, leader, Rest),
    findall(Voter, member(vote(Voter, I), Ms), Voters),
    length(Voters, K), length(Ns, N), 2 * K > N.

two_leaders(s(Ns, _)) :- select(leader, Ns, Rest), memberchk(leader, Rest).
