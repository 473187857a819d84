% A node may send its vote again, but the messages are a set.
:- property(agreed, ag(not(split))).

init(s(Ns, [])) :- maplist(=(idle), Ns).

trans(s(Ns, Ms), s(Ns1, Ms1)) :-
    member(V, [yes, no]), member(Old, [idle, voted(V)]),
    nth1(I, Ns, Old, Rest), nth1(I, Ns1, voted(V), Rest),
    ord_add_element(Ms, vote(I, V), Ms1).

chosen(V, s(Ns, Ms)) :-
    member(vote(_, V), Ms),
    aggregate_all(count, member(vote(_, V), Ms), K), length(Ns, N), K > N // 2.

split(S) :- chosen(V, S), chosen(W, S), V \== W.
