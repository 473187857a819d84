% The interpreter behind --why. It runs a query in the machine's place, once, and
% builds the proof as it goes; why_builtins.go has the built-ins that it records with.
%
% A proof is a list of: step(Goal, Position, Proof) for a clause; answer(Number)
% for a tabled call; builtin(Goal, Proof); doubtful(Goal) for a built-in that is
% undefined; not(Goal, Try) for a goal that failed; and tnot(Goal, Subgoal).

'$why_query'(Goal, Try) :- '$why_call'(Goal, Try, Proof, []), '$why_limit'(Proof, Kept), '$why_keep'(Try, Kept).

% This stands in for the clauses of every tabled predicate.
'$why_tabled'(Head) :-
    '$reach'(Head, Goal),
    '$why_open'(Goal, Subgoal, Call),
    '$why_clause'(Goal, Call, Step),
    '$why_limit'([Step], [Kept]),
    '$why_derived'(Subgoal, Goal, Kept).

% Gives the goals of a finished proof their constraints.
'$why_limit'(Proof0, Proof) :- ( '$why_constrained' -> '$why_limit_each'(Proof0, Proof) ; Proof = Proof0 ).

'$why_limit_each'([], []).
'$why_limit_each'([Step0|Steps0], [Step|Steps]) :-
    (   Step0 = step(G0, Position, P0)
    ->  '$why_where'(G0, G), Step = step(G, Position, P), '$why_limit_each'(P0, P)
    ;   Step0 = builtin(G, P0)
    ->  Step = builtin(G, P), '$why_limit_each'(P0, P)
    ;   Step0 = not(G0, Try)
    ->  '$why_where'(G0, G), Step = not(G, Try)
    ;   Step = Step0
    ),
    '$why_limit_each'(Steps0, Steps).

% A cut may not span a call of an incomplete table, so goals that no cut of theirs
% follows must run where none of ours does.
'$why_clause'(Goal, Call, step(Goal, Position, Proof)) :-
    '$clause'(Goal, Body0, Position),
    (   Body0 == true
    ->  Proof = []
    ;   '$why_try'(Call, Position, Try),
        ( '$home'(Goal, Home:_), Home \== user -> '$why_body'(Home:Body0, Body, Cuts) ; '$why_body'(Body0, Body, Cuts) ),
        (   var(Cuts)
        ->  '$why'(Body, Try, Proof, [], _)
        ;   '$why_stops'(Body, Stopping),
            '$why'(Stopping, Try, Proof, P, Stop-Rest),
            (   Stop == cut
            ->  !, '$why_cut'(Try), '$why_call'(Rest, Try, P, [])
            ;   '$why_call'(Rest, Try, P, [])
            )
        )
    ).

% As call/1, it keeps cuts to itself.
'$why_call'(Goal, Try, P0, P) :-
    (   var(Goal)
    ->  call(Goal)
    ;   '$why_body'(Goal, Body, Cuts),
        (   var(Cuts)
        ->  '$why'(Body, Try, P0, P, _)
        ;   '$why_stops'(Body, Stopping),
            '$why'(Stopping, Try, P0, P1, Stop-Rest),
            ( Stop == cut -> !, '$why_call'(Rest, Try, P1, P) ; '$why_call'(Rest, Try, P1, P) )
        )
    ).

% Wraps variable goals, and binds Cuts if a cut belongs to the body.
'$why_body'(G, call(G), _) :- var(G), !.
'$why_body'(!, !, yes) :- !.
'$why_body'((A0, B0), (A, B), Cuts) :- !, '$why_body'(A0, A, Cuts), '$why_body'(B0, B, Cuts).
'$why_body'((A0 ; B0), (A ; B), Cuts) :- !,
    ( subsumes_term(_:_, A0) -> '$why_body'((true, A0), A, Cuts) ; '$why_body'(A0, A, Cuts) ), % it has no else
    '$why_body'(B0, B, Cuts).
'$why_body'((If -> B0), (If -> B), Cuts) :- !, '$why_body'(B0, B, Cuts).
'$why_body'((If *-> B0), (If *-> B), Cuts) :- !, '$why_body'(B0, B, Cuts).
'$why_body'(M:G0, G, Cuts) :- !,
    (   \+ atom(M) -> G = call(M:G0)
    ;   '$why_inwards'(G0, M, G1) -> '$why_body'(G1, G, Cuts)
    ;   G = M:G0
    ).
'$why_body'('$why_stop', true, _) :- !.
'$why_body'(G, G, _).

% Moves a module to the parts of a control construct.
'$why_inwards'(G, M, call(M:G)) :- var(G), !.
'$why_inwards'(!, _, !).
'$why_inwards'(true, _, true).
'$why_inwards'(N:G, _, N:G).
'$why_inwards'((A, B), M, (M:A, M:B)).
'$why_inwards'((A ; B), M, (Left ; M:B)) :-
    ( ( subsumes_term((_ -> _), A) ; subsumes_term((_ *-> _), A) ) -> '$why_inwards'(A, M, Left) ; Left = M:A ).
'$why_inwards'((A -> B), M, (M:A -> M:B)).
'$why_inwards'((A *-> B), M, (M:A *-> M:B)).

% Puts a stop on each path through a body where no cut can follow any more.
'$why_stops'(G, ('$why_stop', G)) :- '$why_body'(G, _, Cuts), var(Cuts), !.
'$why_stops'(!, !).
'$why_stops'((A0, B0), (A, B)) :-
    '$why_body'(B0, _, Cuts),
    ( var(Cuts) -> '$why_stops'(A0, A), B = B0 ; A = A0, '$why_stops'(B0, B) ).
'$why_stops'((A0 ; B0), (A ; B)) :- '$why_branch'(A0, A), '$why_stops'(B0, B).
'$why_stops'((If -> B0), (If -> B)) :- '$why_stops'(B0, B).
'$why_stops'((If *-> B0), (If *-> B)) :- '$why_stops'(B0, B).

'$why_branch'((If -> B0), (If -> B)) :- !, '$why_stops'(B0, B).
'$why_branch'((If *-> B0), (If *-> B)) :- !, '$why_stops'(B0, B).
'$why_branch'(A0, A) :- '$why_stops'(A0, A).

% '$why'(Body, Try, P0, P, Rest) runs as far as the first cut or stop, and binds
% Rest to cut-Goals or stop-Goals, with what follows that.
'$why'(true, _, P, P, _) :- !.
'$why'(!, _, P, P, cut-true) :- !.
'$why'('$why_stop', _, P, P, stop-true) :- !.
'$why'((A, B), Try, P0, P, Rest) :- !,
    '$why'(A, Try, P0, P1, Early),
    ( var(Early) -> '$why'(B, Try, P1, P, Rest) ; Early = Stop-Goals, P1 = P, Rest = Stop-(Goals, B) ).
'$why'((If -> Then ; Else), Try, P0, P, Rest) :- !,
    '$why_scope'(Try, If, Scope),
    (   '$why_call'(If, Scope, P0, P1)
    ->  '$why'(Then, Try, P1, P, Rest)
    ;   P0 = [not(\+ If, Scope)|P1], '$why'(Else, Try, P1, P, Rest)
    ).
'$why'((If *-> Then ; Else), Try, P0, P, Rest) :- !,
    '$why_scope'(Try, If, Scope),
    (   '$why_call'(If, Scope, P0, P1)
    *-> '$why'(Then, Try, P1, P, Rest)
    ;   P0 = [not(\+ If, Scope)|P1], '$why'(Else, Try, P1, P, Rest)
    ).
'$why'((A ; B), Try, P0, P, Rest) :- !,
    ( '$why'(A, Try, P0, P, Rest) ; '$why'(B, Try, P0, P, Rest) ).
'$why'((If -> Then), Try, P0, P, Rest) :- !,
    ( '$why_call'(If, Try, P0, P1) -> '$why'(Then, Try, P1, P, Rest) ).
'$why'((If *-> Then), Try, P0, P, Rest) :- !,
    '$why_call'(If, Try, P0, P1), '$why'(Then, Try, P1, P, Rest).
'$why'(Written, Try, P0, P, _) :-
    '$reach'(Written, Goal),
    '$why_kind'(Goal, Kind),
    (   Kind == builtin, '$why_meta'(Goal, Meta)
    ->  '$why_meta'(Meta, Try, P0, P)
    ;   P0 = [Step|P],
        '$why_enter'(Try, Goal, Call),
        '$why_goal'(Kind, Goal, Call, Step),
        '$why_exit'(Call, Step)
    ).

'$why_goal'(clauses, Goal, Call, Step) :- '$why_clause'(Goal, Call, Step).
'$why_goal'(tabled, Goal, Call, answer(Answer)) :-
    '$why_key'(Call, Goal, Key), '$why_renew'(Goal), call(Goal), '$why_answer'(Key, Goal, Answer).
'$why_goal'(negation, Goal, Call, not(Goal, Scope)) :-
    arg(1, Goal, Inner),
    '$why_negate'(Call, Inner, Scope),
    \+ ( '$why_call'(Inner, Scope, Proof, []), '$why_limit'(Proof, Kept), '$why_keep'(Scope, Kept) ).
'$why_goal'(tnot, tnot(Goal), Call, tnot(tnot(Goal), Subgoal)) :-
    '$why_key'(Call, Goal, Key), '$why_renew'(Goal), tnot(Goal), '$why_subgoal'(Key, Subgoal).
'$why_goal'(builtin, Goal, _, Step) :-
    '$delay_count'(Before), call(Goal), '$delay_count'(After),
    ( After > Before -> Step = doubtful(Goal) ; Step = builtin(Goal, []) ).

% The built-ins whose work is to call goals, and whose proofs are those goals'.
'$why_meta'(once(G), once(G)).
'$why_meta'(ignore(G), call((G -> true ; true))).
'$why_meta'(catch(G, Ball, Recovery), catch(G, Ball, Recovery)).
'$why_meta'(phrase(G, List), Meta) :- '$why_meta'(phrase(G, List, []), Meta).
'$why_meta'(phrase(G, List, Rest), call(Goal)) :-
    '$why_extend'(G, [List, Rest], Goal), '$why_kind'(Goal, Kind), Kind \== builtin.
'$why_meta'(Call, call(Goal)) :-
    functor(Call, call, _), Call =.. [_, G|Args], '$why_extend'(G, Args, Goal).
'$why_meta'(Call, maplist(Call, G, [List|Lists])) :-
    functor(Call, maplist, N), N =< 5, Call =.. [_, G, List|Lists].
'$why_meta'(foldl(G, List, V0, V), foldl(G, List, V0, V)).

'$why_meta'(call(G), Try, P0, P) :- '$why_call'(G, Try, P0, P).
'$why_meta'(once(G), Try, P0, P) :- once('$why_call'(G, Try, P0, P)).
'$why_meta'(catch(G, Ball, Recovery), Try, P0, P) :-
    '$why_expose',
    catch('$why_call'(G, Try, P0, P), Ball,
          ( P0 = [builtin(catch(G, Ball, Recovery), Proof)|P], '$why_call'(Recovery, Try, Proof, []) )).
'$why_meta'(maplist(Goal, G, Lists), Try, [builtin(Goal, Proof)|P], P) :- '$why_map'(Lists, G, Try, Proof).
'$why_meta'(foldl(G, List, V0, V), Try, [builtin(foldl(G, List, V0, V), Proof)|P], P) :-
    '$why_fold'(List, G, V0, V, Try, Proof).

'$why_extend'(G, Args, Goal) :-
    callable(G),
    (   G = M:Inner
    ->  atom(M), Goal = M:Extended, '$why_extend'(Inner, Args, Extended)
    ;   G =.. Front, append(Front, Args, All), Goal =.. All
    ).

'$why_map'(Lists, _, _, []) :- '$why_empty'(Lists).
'$why_map'(Lists, G, Try, P0) :-
    '$why_split'(Lists, Heads, Tails),
    Goal =.. [call, G|Heads], '$why_call'(Goal, Try, P0, P),
    '$why_map'(Tails, G, Try, P).

'$why_empty'([]).
'$why_empty'([[]|Lists]) :- '$why_empty'(Lists).

'$why_split'([], [], []).
'$why_split'([[X|Xs]|Lists], [X|Heads], [Xs|Tails]) :- '$why_split'(Lists, Heads, Tails).

'$why_fold'([], _, V, V, _, []).
'$why_fold'([X|Xs], G, V0, V, Try, P0) :-
    '$why_call'(call(G, X, V0, V1), Try, P0, P), '$why_fold'(Xs, G, V1, V, Try, P).
