% Inspecting and comparing terms.

arg(N, Term, Arg) :-
    (   var(N), compound(Term)
    ->  functor(Term, _, Arity), between(1, Arity, N), '$arg'(N, Term, Arg)
    ;   '$arg'(N, Term, Arg)
    ).

compound_name_arguments(Term, Name, Args) :-
    ( var(Term) -> true ; must_be(compound, Term) ),
    '$list_pattern'(Args), Term =.. [Name|Args], '$has_arguments'(Term).

compound_name_arity(Term, Name, Arity) :-
    ( var(Term) -> true ; must_be(compound, Term) ), ( var(Term) -> must_be(atom, Name) ; true ),
    functor(Term, Name, Arity), '$has_arguments'(Term).

'$has_arguments'(Term) :- ( compound(Term) -> true ; representation_error(compound_without_arguments) ).

numbervars(Term) :- numbervars(Term, 0, _).

duplicate_term(Term, Copy) :- copy_term(Term, Copy).

cyclic_term(Term) :- \+ acyclic_term(Term).

variant(A, B) :- A =@= B.

subsumes_chk(General, Specific) :- subsumes_term(General, Specific).

subsumes(General, Specific) :- subsumes_term(General, Specific), General = Specific.

rational(X, Numerator, Denominator) :- rational(X), Numerator is numerator(X), Denominator is denominator(X).

sub_term(X, X).
sub_term(X, Term) :- compound(Term), arg(_, Term, Arg), sub_term(X, Arg).

sub_var(X, Term) :- sub_term(Sub, Term), Sub == X, !.

contains_term(X, Term) :- once(sub_term(X, Term)).

contains_var(X, Term) :- sub_var(X, Term).

free_of_var(X, Term) :- \+ sub_var(X, Term).

strip_module(Qualified, Module, Term) :-
    (   nonvar(Qualified), Qualified = M:Inner, atom(M)
    ->  ( nonvar(Inner), Inner = _:_ -> strip_module(Inner, Module, Term) ; Module = M, Term = Inner )
    ;   Module = user, Term = Qualified
    ).

free_of_term(X, Term) :- \+ contains_term(X, Term).

occurrences_of_term(X, Term, N) :- aggregate_all(count, sub_term(X, Term), N).

occurrences_of_var(X, Term, N) :- aggregate_all(count, (sub_term(Sub, Term), Sub == X), N).

mapargs(G, Old, New) :-
    ( nonvar(Old) -> functor(Old, Name, Arity), functor(New, Name, Arity) ; functor(New, Name, Arity), functor(Old, Name, Arity) ),
    Old =.. [_|Xs], New =.. [_|Ys], maplist(G, Xs, Ys).

mapsubterms(G, Old, New) :-
    (   nonvar(Old), call(G, Old, New) -> true
    ;   compound(Old) -> Old =.. [Name|Xs], '$map_subterms'(Xs, G, Ys), New =.. [Name|Ys]
    ;   New = Old
    ).

'$map_subterms'([], _, []).
'$map_subterms'([X|Xs], G, [Y|Ys]) :- mapsubterms(G, X, Y), '$map_subterms'(Xs, G, Ys).

comma_list(Conjunction, List) :-
    (   var(Conjunction), nonvar(List) -> List = [X|Xs], '$conjoin'(Xs, X, Conjunction)
    ;   '$conjuncts'(Conjunction, Found, []), List = Found
    ).

'$conjoin'([], X, X).
'$conjoin'([Y|Ys], X, (X, Rest)) :- '$conjoin'(Ys, Y, Rest).

'$conjuncts'(Goal, List, Tail) :-
    ( nonvar(Goal), Goal = (A, B) -> '$conjuncts'(A, List, Middle), '$conjuncts'(B, Middle, Tail) ; List = [Goal|Tail] ).
