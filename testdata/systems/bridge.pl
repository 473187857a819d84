% A narrow bridge has a register for the cars that go each way.

:- property(one_way, ag(not(head_on))).                 % proved

init(b(n0, n0, Cars)) :- maplist(parked, Cars).

parked(car(east, off)). parked(car(west, off)).

trans(b(East, n0, Cars), b(East1, n0, Next)) :- inc(East, East1), select(car(east, off), Cars, car(east, on), Next).
trans(b(n0, West, Cars), b(n0, West1, Next)) :- inc(West, West1), select(car(west, off), Cars, car(west, on), Next).
trans(b(East, West, Cars), b(East1, West, Next)) :- inc(East1, East), select(car(east, on), Cars, car(west, off), Next).
trans(b(East, West, Cars), b(East, West1, Next)) :- inc(West1, West), select(car(west, on), Cars, car(east, off), Next).

inc(n0, n1). inc(n1, n2). inc(n2, n3). inc(n3, n4). inc(n4, n5). inc(n5, n6).

head_on(b(_, _, Cars)) :- member(car(east, on), Cars), member(car(west, on), Cars).
