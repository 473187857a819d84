% Other predicates that programs for SWI-Prolog, SICStus and Scryer often call.

foldl(_, [], [], [], [], V, V).
foldl(G, [W|Ws], [X|Xs], [Y|Ys], [Z|Zs], V0, V) :- call(G, W, X, Y, Z, V0, V1), foldl(G, Ws, Xs, Ys, Zs, V1, V).

scanl(_, [], [], V, [V]).
scanl(G, [X|Xs], [Y|Ys], V0, [V0|Vs]) :- call(G, X, Y, V0, V1), scanl(G, Xs, Ys, V1, Vs).

scanl(_, [], [], [], V, [V]).
scanl(G, [X|Xs], [Y|Ys], [Z|Zs], V0, [V0|Vs]) :- call(G, X, Y, Z, V0, V1), scanl(G, Xs, Ys, Zs, V1, Vs).

checklist(G, Xs) :- maplist(G, Xs).

samsort(List, Sorted) :- msort(List, Sorted).

merge_set(A, B, Union) :- ord_union(A, B, Union).

reduced(Goal) :- distinct(Goal).

countall(Goal, N) :- aggregate_all(count, Goal, N).

on_exception(Ball, Goal, Recovery) :- catch(Goal, Ball, Recovery).

raise_exception(Ball) :- throw(Ball).

otherwise.

notrace(Goal) :- once(Goal).

tabled_call(Goal) :- call(Goal).

prolog_flag(Flag, Value) :- current_prolog_flag(Flag, Value).

is_stream(Stream) :- atom(Stream), memberchk(Stream, [current_output, user_input, user_output, user_error]).

current_input(Stream) :- ( Stream = user_input -> true ; domain_error(stream, Stream) ).

% There is one thread, and memory is reclaimed as needed.
thread_self(main).

with_mutex(_, Goal) :- once(Goal).

garbage_collect_atoms.

trim_stacks.

% No topic is ever being debugged.
debugging(_) :- fail.

current_flag(Key) :- '$keys'(0, Keys), member(Key, Keys).

bb_put(Key, Value) :- nb_setval(Key, Value).

bb_b_put(Key, Value) :- b_setval(Key, Value).

bb_get(Key, Value) :- '$key'(Key), nb_current(Key, Value).

nth_integer_root_and_remainder(N, I, Root, Remainder) :-
    must_be(positive_integer, N), must_be(integer, I),
    ( I < 0, N mod 2 =:= 0 -> throw(error(evaluation_error(undefined), _)) ; true ),
    Size is abs(I), High is 1 << (msb(Size + 1) // N + 1), '$root'(N, Size, 0, High, Found),
    Root is sign(I) * Found, Remainder is I - Root ^ N.

'$root'(N, I, Low, High, Root) :-
    Middle is (Low + High) // 2,
    (   Middle =:= Low -> Root = Low
    ;   Middle ^ N =< I -> '$root'(N, I, Middle, High, Root)
    ;   '$root'(N, I, Low, Middle, Root)
    ).

maybe(K, N) :- random(N) < K.

randset(K, N, Set) :- randseq(K, N, Sequence), sort(Sequence, Set).

randseq(K, N, Sequence) :-
    must_be(nonneg, K), ( K =< N -> true ; domain_error(between(0, N), K) ),
    findall(I, between(1, N, I), All), random_permutation(All, Shuffled), length(Sequence, K), append(Sequence, _, Shuffled).

random_subseq([], [], []).
random_subseq([X|Xs], In, Out) :- ( maybe -> In = [X|Ins], Out = Outs ; In = Ins, Out = [X|Outs] ), random_subseq(Xs, Ins, Outs).

delete_from_heap(Heap0, Priority, Key, Heap) :- heap_to_list(Heap0, Pairs), selectchk(Priority-Key, Pairs, Rest), list_to_heap(Rest, Heap).

min_of_heap(Heap, P1, K1, P2, K2) :- get_from_heap(Heap, P1, K1, Rest), min_of_heap(Rest, P2, K2).

'/'(Free, Lambda) :- copy_term_nat(Free/Lambda, Free/Copy), call(Copy).

% More names for abolishing tables.
abolish_table_call(Goal, _) :- abolish_table_subgoals(Goal).
abolish_table_subgoals(Goal, _) :- abolish_table_subgoals(Goal).
abolish_table_subgoal(Goal) :- abolish_table_subgoals(Goal).
abolish_table_pred(Spec, _) :- abolish_table_pred(Spec).
abolish_shared_tables :- abolish_all_tables.
abolish_nonincremental_tables :- abolish_all_tables.
abolish_monotonic_tables :- abolish_all_tables.
