% Processes move from list to list.
:- property(mutex, ag(not(bad))).
:- property(nobody_lost, ag(not(lost))).

init(s(N, Idle, [], [])) :- length(Idle, N), numlist(1, N, Idle).
trans(s(N, I, W, C), s(N, I1, W1, C)) :- select(P, I, I1), append(W, [P], W1).
trans(s(N, I, [P|W], []), s(N, I, W, [P])).
trans(s(N, I, W, [P|C]), s(N, [P|I], W, C)).
bad(s(_, _, _, [_, _|_])).
lost(s(N, I, W, C)) :- append(I, W, A), append(A, C, All), length(All, K), K =\= N.
