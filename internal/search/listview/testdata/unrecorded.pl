% Only the messages show that a node has voted.
:- property(agreed, ag(not(split))).

init(s(Ns, [])) :- maplist(=(node), Ns).

trans(s(Ns, Ms), s(Ns, Ms1)) :-
    nth1(I, Ns, _), \+ memberchk(vote(I, _), Ms),
    member(V, [yes, no]), ord_add_element(Ms, vote(I, V), Ms1).

chosen(V, s(Ns, Ms)) :- aggregate_all(count, member(vote(_, V), Ms), K), length(Ns, N), 2 * K > N.

split(S) :- chosen(yes, S), chosen(no, S).
