% A semaphore counts its free slots down from seven. A worker holds a slot in three of its states.

:- property(all_free, ag(not(leak))).                   % proved
:- property(no_overflow, ag(not(overflow))).            % proved

init(pool(Workers, 7)) :- resting(Workers).

resting([rest]).
resting([rest|Workers]) :- resting(Workers).

trans(pool(Workers, Free), pool(Next, Free1)) :- step(A, B, Free, Free1), one(A, B, Workers, Next).

step(rest, want, Free, Free).
step(want, load, Free, Free1) :- dec(Free, Free1).
step(load, work, Free, Free).
step(work, save, Free, Free).
step(save, rest, Free, Free1) :- inc(Free, Free1).

one(A, B, [A|Workers], [B|Workers]).
one(A, B, [W|Workers], [W|Next]) :- one(A, B, Workers, Next).

dec(7, 6). dec(6, 5). dec(5, 4). dec(4, 3). dec(3, 2). dec(2, 1). dec(1, 0).
inc(0, 1). inc(1, 2). inc(2, 3). inc(3, 4). inc(4, 5). inc(5, 6). inc(6, 7). inc(7, overflow).

leak(pool(Workers, 7)) :- member(work, Workers).
overflow(pool(_, overflow)).
