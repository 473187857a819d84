% at(+Process, +Array, -Value)
at(1, [V|_], W) :- !, W = V.
at(2, [_,V|_], W) :- !, W = V.
at(3, [_,_,V|_], W) :- !, W = V.
at(4, [_,_,_,V|_], W) :- !, W = V.
at(I, [_,_,_,_|Vs], W) :- J is I - 4, at(J, Vs, W).

% put(+Process, +Array, +Value, -NewArray)
put(1, [_|Vs], W, New) :- !, New = [W|Vs].
put(2, [A,_|Vs], W, New) :- !, New = [A,W|Vs].
put(3, [A,B,_|Vs], W, New) :- !, New = [A,B,W|Vs].
put(4, [A,B,C,_|Vs], W, New) :- !, New = [A,B,C,W|Vs].
put(I, [A,B,C,D|Vs], W, [A,B,C,D|New]) :- J is I - 4, put(J, Vs, W, New).

% blank(+Indexes, +Size, -Array)
blank(0, _, _) :- !.
blank(K, N, Array) :- length(Array, N), J is K - 1, maplist(blank(J, N), Array).

% thaw(+Cells, -Thawed, ?Variables) puts a variable for each any(K).
thaw(X, Y, _) :- var(X), !, Y = X.
thaw([X|Xs], Thawed, Vs) :- !, Thawed = [Y|Ys], thaw(X, Y, Vs), thaw(Xs, Ys, Vs).
thaw(any(K), Y, Vs) :- !, at(K, Vs, Y).
thaw(X, X, _).

% freeze_cells(?Cells) undoes that, with numbers in the order of the cells.
freeze_cells(Cells) :- term_variables(Cells, Vs), number_from(Vs, 1).

number_from([], _).
number_from([any(K)|Vs], K) :- L is K + 1, number_from(Vs, L).

% rename(+Cells, -Renamed, ?Met) numbers the values of each type in the order of the cells.
rename([X|Xs], Renamed, Met) :- !, Renamed = [Y|Ys], rename(X, Y, Met), rename(Xs, Ys, Met).
rename(v(Type, K), Y, Met) :- !, memberchk(Type-Ks, Met), once(nth1(L, Ks, K)), Y = v(Type, L).
rename(X, X, _).

% spread(+Cells, -Spread) puts the pointers between the processes I and I+1 at I+1/2, I+2/3 and so on.
spread(Cells, Spread) :- places(Cells, [], Places), spread(Cells, Spread, Places).

spread([X|Xs], Spread, Places) :- !, Spread = [Y|Ys], spread(X, Y, Places), spread(Xs, Ys, Places).
spread(X, Y, Places) :-
    rational(X), \+ integer(X), !,
    I is floor(X), aggregate_all(count, (member(P, Places), I < P, P =< X), K), Y is I + K rdiv (K + 1).
spread(X, X, _).

places(Cells, Others, Places) :- flatten(Cells, Flat), include(rational, Flat, Held), append(Others, Held, All), sort(All, Places).

% The next four give a cell, unless it has one, each value that the others can tell apart.
abstract(X, Type, Cells) :-
    (   nonvar(X) -> true
    ;   flatten(Cells, Flat), findall(K, (member(V, Flat), nonvar(V), V = v(Type, K)), Held), sort(Held, Ks),
        last([0|Ks], Last), New is Last + 1, member(L, [New|Ks]), X = v(Type, L)
    ).

pointer(X, Ps) :- ( nonvar(X) -> true ; member(X, Ps) ; X = v(proc, 1) ).

compared_pointer(X, Ps, Cells) :- ( nonvar(X) -> true ; member(X, Ps) ; abstract(X, proc, Cells) ).

ordered_pointer(X, Ps, Cells) :-
    (   nonvar(X) -> true
    ;   length([0|Ps], End), places(Cells, [0, End|Ps], Places), nextto(Low, High, Places),
        ( Low > 0, X = Low ; X is (Low + High) rdiv 2 )
    ).

% bounded(?Cells) tries each value of the integers that their constraints bound.
bounded(Cells) :- term_variables(Cells, Vs), Far is 2^60, Near is -Far, maplist(bounded(Near, Far), Vs).

bounded(Low, High, X) :- \+ #<(X, Low), \+ #>(X, High), !, halve(Low, High, X).
bounded(_, _, _).

halve(Low, High, X) :-
    (   nonvar(X) -> true
    ;   Low =:= High -> X = Low
    ;   Mid is (Low + High) div 2,
        ( #=<(X, Mid), halve(Low, Mid, X) ; #>(X, Mid), Next is Mid + 1, halve(Next, High, X) )
    ).

% concrete(+Bad, +States, +Actions, -Shown) takes a run again without freezing its states.
% So a value keeps one name, and has it from the start.
concrete(Bad, [S|Ss], As, [T|Ts]) :- thawed(S, T), again(As, Ss, T, Ts, Last), call(Bad, Last), freeze_cells([T|Ts]).

again([], [], Last, [], Last).
again([A|As], [S|Ss], From, [T|Ts], Last) :-
    once((step(_, From, A, T), \+ \+ frozen(T, S))), again(As, Ss, T, Ts, Last).
