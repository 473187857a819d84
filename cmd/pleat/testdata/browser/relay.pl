% A run that is too wide for a sheet of paper, and too long: each runner takes three steps, in turn.
init(Runners) :- length(Runners, 30), maplist(=(waiting), Runners).

trans(Before, move(I, Place), After) :-
    once((nth1(I, Before, Old, Others), next(Old, Place))),
    nth1(I, After, Place, Others).

next(waiting, ready).
next(ready, running).
next(running, finished).

over(Runners) :- last(Runners, finished).

:- property(endless, ag(not(over))). % This line is longer than a sheet of paper is wide, so that its end is lost unless the page wraps it: here is that end.
