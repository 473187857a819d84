% No clock runs more than two rounds ahead of the slowest. The claim needs the largest and the least.

:- property(skew, ag(not(skewed))).
init([0|Cs]) :- maplist(=(0), Cs).
trans(C0, C) :- min_list(C0, Min), select(Round, C0, Next, C), Round < Min + 2, Next is Round + 1.
skewed(C) :- max_list(C, Hi), min_list(C, Lo), Hi - Lo > 2.
