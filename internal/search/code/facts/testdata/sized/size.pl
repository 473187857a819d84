size(Xs, N) :- length(Xs, N).
