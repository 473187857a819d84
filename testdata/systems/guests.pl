% Sessions come and go. Each has several fields, and a register counts those that hold a licence.

:- property(licensed, ag(not(unlicensed))).             % proved

init(server(regs(up, c(0)), [])).

trans(server(Regs, Sessions), server(Regs, [session(new, no)|Sessions])).
trans(server(Regs, Sessions), server(Regs, Rest)) :- select(session(_, no), Sessions, Rest).
trans(server(regs(up, c(Used)), Sessions), server(regs(up, c(Used1)), Next)) :-
    plus_one(Used, Used1), select(session(Phase, no), Sessions, session(Phase, yes), Next).
trans(server(Regs, Sessions), server(Regs, Next)) :- select(session(new, yes), Sessions, session(running, yes), Next).
trans(server(Regs, Sessions), server(Regs, Next)) :- select(session(running, Licence), Sessions, session(done, Licence), Next).
trans(server(regs(Mode, c(Used)), Sessions), server(regs(Mode, c(Used1)), Next)) :-
    plus_one(Used1, Used), select(session(done, yes), Sessions, session(done, no), Next).
trans(server(regs(up, c(0)), Sessions), server(regs(down, c(0)), Sessions)).
trans(server(regs(down, Count), Sessions), server(regs(up, Count), Sessions)).

plus_one(0, 1). plus_one(1, 2). plus_one(2, 3). plus_one(3, 4). plus_one(4, 5). plus_one(5, 6). plus_one(6, 7).

unlicensed(server(regs(down, _), Sessions)) :- member(session(running, _), Sessions).
