% A register counts the busy leaves of a tree, and the power goes off only at zero.

:- property(powered, ag(not(unpowered))).               % proved

init(g(off, 0, Tree)) :- quiet(Tree).

quiet(leaf(idle)).
quiet(node(L, R)) :- quiet(L), quiet(R).

trans(g(off, Load, Tree), g(on, Load, Tree)).
trans(g(on, 0, Tree), g(off, 0, Tree)).
trans(g(on, Load, Tree), g(on, Load1, Next)) :- up(Load, Load1), change(idle, busy, Tree, Next).
trans(g(Power, Load, Tree), g(Power, Load1, Next)) :- up(Load1, Load), change(busy, idle, Tree, Next).

change(A, B, leaf(A), leaf(B)).
change(A, B, node(L, R), node(L1, R)) :- change(A, B, L, L1).
change(A, B, node(L, R), node(L, R1)) :- change(A, B, R, R1).

up(0, 1). up(1, 2). up(2, 3). up(3, 4). up(4, 5).

unpowered(g(off, _, Tree)) :- change(busy, _, Tree, _).
