% A reference count sticks at its top value, after which the object is never freed.

:- property(no_dangling, ag(not(dangling))).            % proved

init(o(live, r0, Users)) :- maplist(=(none), Users).

trans(o(live, Refs, Users), o(live, Refs1, Next)) :- inc(Refs, Refs1), select(none, Users, holds, Next).
trans(o(Object, Refs, Users), o(Object, Refs1, Next)) :- dec(Refs, Refs1), select(holds, Users, none, Next).
trans(o(live, r0, Users), o(freed, r0, Users)).
trans(o(freed, Refs, Users), o(live, Refs, Users)).

inc(r0, r1). inc(r1, r2). inc(r2, r3). inc(r3, r4). inc(r4, r5). inc(r5, many). inc(many, many).
dec(r1, r0). dec(r2, r1). dec(r3, r2). dec(r4, r3). dec(r5, r4). dec(many, many).

dangling(o(freed, _, Users)) :- member(holds, Users).
