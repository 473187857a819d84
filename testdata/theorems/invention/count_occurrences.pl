% The ones of a list of bits are counted by a loop.
ones([], 0).  ones([0|Bs], N) :- ones(Bs, N).  ones([1|Bs], s(N)) :- ones(Bs, N).
tally([], A, A).  tally([0|Bs], A, N) :- tally(Bs, A, N).  tally([1|Bs], A, N) :- tally(Bs, s(A), N).

:- theorem(count_occurrences, (ones(Bs, N) <=> tally(Bs, 0, N))).
