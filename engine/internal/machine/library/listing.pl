% Laying out clauses.

listing :- forall(current_predicate(Indicator), listing(Indicator)).
listing(Qualified) :-
    '$unqualified'(user, Qualified, Module, Spec), must_be(nonvar, Spec),
    (   is_list(Spec) -> forall(member(One, Spec), listing(Module:One))
    ;   ( Spec = Name/Arity -> true ; Spec = Name//Less -> Arity is Less + 2 ; Name = Spec ),
        ( \+ current_predicate(Module:Name/Arity) -> true ; From = Module ), % or else any module's
        forall(current_predicate(From:Name/Arity), '$list_clauses'(Module, From, Name, Arity))
    ).

% A predicate of another module than the one that was asked for is written with it.
'$list_clauses'(Asked, From, Name, Arity) :-
    functor(Head, Name, Arity), '$home'(From:Head, Home:_),
    ( Home == Asked -> Shown = Head, Indicator = Name/Arity ; Shown = Home:Head, Indicator = Home:Name/Arity ),
    ( predicate_property(From:Head, dynamic) -> format(':- dynamic ~q.~n~n', [Indicator]) ; true ),
    ( predicate_property(From:Head, tabled) -> format(':- table ~q.~n~n', [Indicator]) ; true ),
    forall(clause(From:Head, Body), portray_clause((Shown :- Body))), nl.

portray_clause(Clause) :- portray_clause(current_output, Clause).
portray_clause(Out, Clause) :-
    '$letter_names'(Clause, Names),
    Options = [quoted(true), numbervars(true), spacing(next_argument), variable_names(Names)],
    (   subsumes_term((_ :- true), Clause) -> arg(1, Clause, Head), write_term(Out, Head, [fullstop(true), nl(true)|Options])
    ;   subsumes_term((_ :- _), Clause)
    ->  Clause = (Head :- Body), write_term(Out, Head, [priority(1199)|Options]), write(Out, ' :-\n    '),
        '$portray_body'(Body, 4, [fullstop(true), nl(true)], Out, Options)
    ;   write_term(Out, Clause, [fullstop(true), nl(true)|Options])
    ).

% End holds the options that finish the last goal.
'$portray_body'(Body, Indent, End, Out, Options) :-
    (   nonvar(Body), Body = (A, B)
    ->  '$portray_body'(A, Indent, [], Out, Options), format(Out, ',~n~*c', [Indent, 32]),
        '$portray_body'(B, Indent, End, Out, Options)
    ;   '$branches'(Body, _, _, _)
    ->  write(Out, '(   '), '$portray_branches'(Body, Indent, Out, Options), format(Out, '~n~*c)', [Indent, 32]),
        ( End == [] -> true ; write(Out, '.\n') )
    ;   nonvar(Body), Body = (\+ Goal), \+ subsumes_term((_, _), Goal)
    ->  write(Out, '\\+ '), Inner is Indent + 3, '$portray_body'(Goal, Inner, End, Out, Options)
    ;   append(End, [priority(999)|Options], All), write_term(Out, Body, All)
    ).

'$portray_branches'(Body, Indent, Out, Options) :-
    Inner is Indent + 4,
    (   '$branches'(Body, Arrow, A, B)
    ->  (   Arrow == (;), \+ subsumes_term((_ ; _), A) -> '$portray_branches'(A, Indent, Out, Options)
        ;   '$portray_body'(A, Inner, [], Out, Options)
        ),
        format(Out, '~n~*c~w~*|', [Indent, 32, Arrow, Inner]),
        ( Arrow == (;) -> '$portray_branches'(B, Indent, Out, Options) ; '$portray_body'(B, Inner, [], Out, Options) )
    ;   '$portray_body'(Body, Inner, [], Out, Options)
    ).

'$branches'(Body, Arrow, A, B) :- compound(Body), Body =.. [Arrow, A, B], memberchk(Arrow, [;, ->, *->]).
