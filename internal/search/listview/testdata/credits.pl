% Flow control by credits, which come back in batches. The program never adds them up.

:- property(no_overrun, ag(not(over))).
init(f(K, K, [], [], [])) :- between(1, inf, K).
trans(f(K, C, W0, B, A), f(K, C1, W, B, A)) :- C > 0, C1 is C - 1, append(W0, [pkt], W).
trans(f(K, C, [P|W], B0, A), f(K, C, W, B, A)) :- append(B0, [P], B).
trans(f(K, C, W, B, A0), f(K, C, W, [], A)) :- length(B, N), N > 0, append(A0, [credit(N)], A).
trans(f(K, C, W, B, [credit(N)|A]), f(K, C1, W, B, A)) :- plus(C, N, C1).
over(f(K, _, _, B, _)) :- length(B, N), N > K.
