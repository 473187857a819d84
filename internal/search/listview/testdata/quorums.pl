% Any read quorum meets the last write quorum. What is counted for one global is needed for another.

:- property(fresh_reads, ag(not(stale))).
init(q(R, W, 0, 0, [0|Vs])) :- maplist(=(0), Vs), length([0|Vs], N), between(1, N, R), between(1, N, W), R + W > N.
trans(q(R, W, C, C, Vs), start, q(R, W, C, V, Vs)) :- V is C + 1.
trans(q(R, W, C, V, Vs0), store, q(R, W, C, V, Vs)) :- select(Old, Vs0, V, Vs), Old < V.
trans(q(R, W, _, V, Vs), commit, q(R, W, V, V, Vs)) :- include(=<(V), Vs, Fresh), length(Fresh, K), K >= W.
stale(q(R, _, C, _, Vs)) :- include(>(C), Vs, Old), length(Old, K), K >= R.
