% Run-length coding, and extremes of lists.

encode([], []).
encode([X|Xs], Runs) :- encode(Xs, Rest), push(X, Rest, Runs).

push(X, [], [X-1]).
push(X, [Y-N|Runs], Pushed) :-
    (   X == Y
    ->  M is N + 1, Pushed = [Y-M|Runs]
    ;   Pushed = [X-1, Y-N|Runs]
    ).

decode([], []).
decode([_-0|Runs], Xs) :- decode(Runs, Xs).
decode([X-N|Runs], [X|Xs]) :- N > 0, M is N - 1, decode([X-M|Runs], Xs).

total([], 0).
total([_-N|Runs], T) :- total(Runs, T0), T is T0 + N.

:- theorem(decode_undoes_encode, (encode(Xs, Runs) => decode(Runs, Xs))).
:- theorem(runs_add_up, (encode(Xs, Runs), length(Xs, N) => total(Runs, N))).
:- theorem(coding_is_no_longer, (encode(Xs, Runs), length(Xs, N), length(Runs, M) => M =< N)).
:- theorem(min_at_most_max, (min_list(Xs, Low), max_list(Xs, High), integer(Low) => Low =< High)).
:- theorem(max_is_a_member, (max_list(Xs, High) => member(High, Xs))).
