% The global constraints of library(clpfd), as conjunctions of simpler ones. This text does not have clpfd's operators.

% Each time that a variable of a tuple is bound, the others are confined to the rows that are left.
tuples_in(Tuples, Relation) :-
    must_be(list(list), Tuples), must_be(list(list(integer)), Relation), sort(Relation, Rows), '$tuples_in'(Tuples, Rows).

'$tuples_in'([], _).
'$tuples_in'([Tuple|Tuples], Rows) :-
    term_variables(Tuple, Vars), copy_term_nat(Tuple-Vars, Pattern-Values),
    findall(Values, member(Pattern, Rows), [First|Rest]), transpose([First|Rest], Columns),
    ( Vars = [X, Y|Zs] -> '$any_bound'([Y|Zs], X, Condition), when(Condition, clpfd:tuples_in([Vars], [First|Rest])) ; true ),
    '$among'(Vars, Columns), '$tuples_in'(Tuples, Rows).

'$any_bound'([], X, nonvar(X)).
'$any_bound'([Y|Ys], X, (nonvar(X) ; Rest)) :- '$any_bound'(Ys, Y, Rest).

'$among'([], []).
'$among'([X|Xs], [Column|Columns]) :- sort(Column, [First|Rest]), '$union_of'(Rest, First, Domain), in(X, Domain), '$among'(Xs, Columns).

'$same_row'([], [], _).
'$same_row'([Column|Columns], [X|Xs], I) :- element(I, Column, X), '$same_row'(Columns, Xs, I).

global_cardinality(Xs, Pairs) :- global_cardinality(Xs, Pairs, []).
global_cardinality(Xs, Pairs, Options) :-
    must_be(list, Xs), must_be(list(pair), Pairs), must_be(list, Options), pairs_keys_values(Pairs, Keys, Counts), must_be(list(integer), Keys),
    ( is_set(Keys) -> true ; domain_error(gcc_unique_key_pairs, Pairs) ),
    ( Keys = [First|Rest] -> '$union_of'(Rest, First, Domain), ins(Xs, Domain) ; Xs = [] ),
    length(Xs, N), '$cardinalities'(Pairs, Xs), sum(Counts, #=, N),
    ( memberchk(cost(Cost, Matrix), Options) -> '$costs'(Xs, Matrix, Keys, Costs), sum(Costs, #=, Cost) ; true ).

'$cardinalities'([], _).
'$cardinalities'([Key-Count|Pairs], Xs) :- '$equal_to'(Xs, Key, Truths), sum(Truths, #=, Count), '$cardinalities'(Pairs, Xs).

'$equal_to'([], _, []).
'$equal_to'([X|Xs], Key, [Truth|Truths]) :- #<==>(Truth, #=(X, Key)), '$equal_to'(Xs, Key, Truths).

'$costs'([], [], _, []).
'$costs'([X|Xs], [Row|Rows], Keys, [Cost|Costs]) :- '$same_row'([Keys, Row], [X, Cost], _), '$costs'(Xs, Rows, Keys, Costs).

lex_chain(Lists) :- must_be(list(list), Lists), append(Lists, All), ins(All, '..'(inf, sup)), '$lex_chain'(Lists).

'$lex_chain'(Lists) :- ( Lists = [A, B|Rest] -> '$not_after'(A, B, 1), '$lex_chain'([B|Rest]) ; true ).

'$not_after'([], [], 1).
'$not_after'([X|Xs], [Y|Ys], Truth) :- '$not_after'(Xs, Ys, Later), #<==>(Truth, #<(X, Y + Later)).

serialized(Starts, Durations) :-
    must_be(list, Starts), must_be(list(integer), Durations), pairs_keys_values(Tasks, Starts, Durations), '$serialized'(Tasks).

'$serialized'([]).
'$serialized'([Task|Tasks]) :- '$one_at_a_time'(Tasks, Task), '$serialized'(Tasks).

'$one_at_a_time'([], _).
'$one_at_a_time'([T-E|Tasks], S-D) :- #\/(#=<(S + D, T), #=<(T + E, S)), '$one_at_a_time'(Tasks, S-D).

disjoint2(Rectangles) :- must_be(list(compound), Rectangles), '$disjoint2'(Rectangles).

'$disjoint2'([]).
'$disjoint2'([First|Rest]) :- First =.. [_, X, W, Y, H], '$clear_of'(Rest, X, W, Y, H), '$disjoint2'(Rest).

'$clear_of'([], _, _, _, _).
'$clear_of'([Other|Rest], X, W, Y, H) :-
    Other =.. [_, OX, OW, OY, OH], '$apart_if_met'(X-W, OX-OW, Y-H, OY-OH), '$apart_if_met'(Y-H, OY-OH, X-W, OX-OW), '$clear_of'(Rest, X, W, Y, H).

% If either of two stretches begins within the other, those along the other axis are apart.
'$apart_if_met'(A-M, B-N, C-P, D-Q) :-
    #==>(#\/(#/\(#=<(A, B), #<(B, A + M)), #/\(#=<(B, A), #<(A, B + N))), #\/(#=<(C + P, D), #=<(D + Q, C))).

% The use of a resource is highest at the start of some task.
cumulative(Tasks) :- cumulative(Tasks, []).
cumulative(Tasks, Options) :-
    must_be(list, Tasks), must_be(list, Options),
    ( Options = [] -> Limit = 1 ; Options = [limit(Limit)] -> must_be(integer, Limit) ; domain_error(cumulative_options_empty_or_limit, Options) ),
    '$tasks'(Tasks), '$within_limit'(Tasks, Tasks, Limit).

'$tasks'([]).
'$tasks'([task(Start, Duration, End, Use, _)|Tasks]) :- #>(Duration, 0), #>=(Use, 0), #=(End, Start + Duration), '$tasks'(Tasks).

'$within_limit'([], _, _).
'$within_limit'([task(Time, _, _, _, _)|Rest], Tasks, Limit) :-
    '$uses_at'(Tasks, Time, Uses), sum(Uses, #=<, Limit), '$within_limit'(Rest, Tasks, Limit).

'$uses_at'([], _, []).
'$uses_at'([task(Start, _, End, Use, _)|Tasks], Time, [Running * Use|Uses]) :-
    #<==>(Running, #/\(#=<(Start, Time), #<(Time, End))), '$uses_at'(Tasks, Time, Uses).

% Each node but the first has a place on the tour, one after that of the node before it.
circuit(Successors) :-
    must_be(list, Successors), length(Successors, N),
    (   N =:= 0 -> true
    ;   ins(Successors, '..'(1, N)), all_different(Successors), same_length(Successors, [1|Later]), ins(Later, '..'(2, N)),
        '$circuit'(Successors, [1|Later], Later, N)
    ).

'$circuit'([], [], _, _).
'$circuit'([Next|Successors], [Place|Places], Later, N) :-
    #<==>(#=(Next, 1), #=(Place, N)), '$next_place'(Later, 2, Next, Place), '$circuit'(Successors, Places, Later, N).

'$next_place'([], _, _, _).
'$next_place'([Other|Others], J, Next, Place) :- #<==>(#=(Next, J), #=(Other, Place + 1)), K is J + 1, '$next_place'(Others, K, Next, Place).

zcompare(Order, A, B) :-
    (   nonvar(Order) -> ( memberchk(Order-Relation, [(<)-(#<), (=)-(#=), (>)-(#>)]) -> '$relate'(Relation, A, B) ; domain_error(order, Order) )
    ;   integer(A), integer(B) -> compare(Order, A, B)
    ;   #<==>(Less, #<(A, B)), #<==>(More, #>(A, B)), #=<(Less + More, 1),
        when((nonvar(Order) ; ground(Less-More)), system:once(member(Order-Less-More, [(<)-1-0, (=)-0-0, (>)-0-1])))
    ).

automaton(Symbols, Nodes, Arcs) :- automaton(Symbols, _, Symbols, Nodes, Arcs, [], [], _).
automaton(Sequence, Template, Symbols, Nodes, Arcs, Counters, Initial, Final) :-
    must_be(list, Symbols), must_be(list, Nodes), must_be(list, Arcs), must_be(list, Counters), must_be(list, Initial),
    ( var(Sequence) -> Sequence = Symbols ; must_be(list, Sequence) ),
    findall(Node, (member(Some, Nodes), arg(1, Some, Node) ; member(Some, Arcs), ( arg(1, Some, Node) ; arg(3, Some, Node) )), Named), sort(Named, States),
    findall([From, Symbol, To], (member(Arc, Arcs), Arc =.. [arc, P, Symbol, Q|_], nth0(From, States, P), nth0(To, States, Q)), Rows),
    transpose(Rows, Columns), '$state_among'(source, Nodes, States, Start), '$state_among'(sink, Nodes, States, End),
    '$run_automaton'(Symbols, Sequence, Columns, Template-Counters-Arcs, Start-Initial, End-Final).

'$state_among'(Kind, Nodes, States, State) :-
    Marked =.. [Kind, Node], findall(I, (member(Marked, Nodes), nth0(I, States, Node)), [First|Rest]), '$union_of'(Rest, First, Domain), in(State, Domain).

'$run_automaton'([], [], _, _, Last, Last).
'$run_automaton'([Symbol|Symbols], [Item|Items], Columns, Pattern, From-Before, Last) :-
    '$same_row'(Columns, [From, Symbol, To], Taken), same_length(Before, After),
    (   Before == [] -> true
    ;   copy_term_nat(Pattern, Item-Before-Arcs), '$arc_counts'(Arcs, Before, Rows), transpose(Rows, Counts), '$same_row'(Counts, After, Taken)
    ),
    '$run_automaton'(Symbols, Items, Columns, Pattern, To-After, Last).

'$arc_counts'([], _, []).
'$arc_counts'([Arc|Arcs], Before, [Row|Rows]) :- ( Arc = arc(_, _, _, Values) -> maplist(#=, Row, Values) ; Row = Before ), '$arc_counts'(Arcs, Before, Rows).
