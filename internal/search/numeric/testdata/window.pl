% A sliding window of any width, over a lossy channel that holds one message.

:- property(in_window, ag(not(outside))).
:- property(near, ag(not(far))).

init(w(W, 0, 0, 0, none)) :- between(1, inf, W).
trans(w(W, S, A, R, none), send, w(W, S1, A, R, data(S))) :- S - A < W, S1 is S + 1.
trans(w(W, S, A, R, none), resend, w(W, S, A, R, data(A))) :- A < S.
trans(w(W, S, A, R, data(N)), recv, w(W, S, A, R1, ack(R1))) :- ( N =:= R -> R1 is R + 1 ; R1 = R ).
trans(w(W, S, A, R, ack(N)), acked, w(W, S, A1, R, none)) :- A1 is max(A, N).
trans(w(W, S, A, R, M), lose, w(W, S, A, R, none)) :- M \== none.

outside(w(W, S, A, R, _)) :- ( R > S ; A > R ; S - R > W ).
far(w(W, _, _, R, data(N))) :- abs(N - R) > W.
