% Jobs pass through a buffer to workers. One register counts those in both lists.

:- property(drained, ag(not(busy_at_rest))).            % proved

init(p(0, [], Workers)) :- maplist(=(free), Workers).

trans(p(Jobs, Buffer, Workers), p(Jobs1, Longer, Workers)) :- inc(Jobs, Jobs1), append(Buffer, [job], Longer).
trans(p(Jobs, [job|Buffer], Workers), p(Jobs, Buffer, Next)) :- select(free, Workers, busy, Next).
trans(p(Jobs, Buffer, Workers), p(Jobs1, Buffer, Next)) :- inc(Jobs1, Jobs), select(busy, Workers, free, Next).

inc(0, 1). inc(1, 2). inc(2, 3). inc(3, 4). inc(4, 5). inc(5, 6).

busy_at_rest(p(0, _, Workers)) :- member(busy, Workers).
