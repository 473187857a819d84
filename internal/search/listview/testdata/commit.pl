% Two-phase commit, in which messages are sent by a union, a sort and an insertion.
:- use_module(library(ordsets)).
:- property(consistent, ag(not(inconsistent))).

init(tp(init, [], Rms, [])) :- Rms = [_|_], maplist(=(working), Rms).
upd(I, L, X, Y, M) :- nth1(I, L, X, R), nth1(I, M, Y, R).
trans(tp(init, P, R, M), rcv(I), tp(init, P1, R, M)) :- member(prepared(I), M), ord_add_element(P, I, P1).
trans(tp(init, P, R, M), commit, tp(done, P, R, M1)) :- \+ ( nth1(I, R, _), \+ ord_memberchk(I, P) ), ord_union(M, [commit], M1).
trans(tp(init, P, R, M), abort, tp(done, P, R, M1)) :- sort([abort|M], M1).
trans(tp(T, P, R, M), prepare(I), tp(T, P, R1, M1)) :- upd(I, R, working, prepared, R1), ord_add_element(M, prepared(I), M1).
trans(tp(T, P, R, M), give_up(I), tp(T, P, R1, M)) :- upd(I, R, working, aborted, R1).
trans(tp(T, P, R, M), got_commit(I), tp(T, P, R1, M)) :- ord_memberchk(commit, M), upd(I, R, _, committed, R1).
trans(tp(T, P, R, M), got_abort(I), tp(T, P, R1, M)) :- ord_memberchk(abort, M), upd(I, R, _, aborted, R1).
inconsistent(tp(_, _, R, _)) :- member(committed, R), member(aborted, R).
