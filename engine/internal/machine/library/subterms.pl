% The variables, shapes and parts of terms.

nonground(Term, Variable) :- term_variables(Term, [Variable|_]).

term_singletons(Term, Singletons) :-
    term_variables(Term, Vars), '$occurrences_of_vars'(Term, All, []), msort(All, Sorted), clumped(Sorted, Counts),
    copy_term_nat(Vars-Counts, Times-Copies), '$bind_to_counts'(Copies), '$only_once'(Vars, Times, Singletons).

'$bind_to_counts'([]).
'$bind_to_counts'([N-N|Counts]) :- '$bind_to_counts'(Counts).

'$only_once'([], [], []).
'$only_once'([V|Vs], [N|Ns], Once) :- ( N =:= 1 -> Once = [V|Rest] ; Once = Rest ), '$only_once'(Vs, Ns, Rest).

'$occurrences_of_vars'(Term, Vars, Tail) :-
    (   var(Term) -> Vars = [Term|Tail]
    ;   Term =.. [_|Args], '$occurrences_in_all'(Args, Vars, Tail)
    ).

'$occurrences_in_all'([], Tail, Tail).
'$occurrences_in_all'([X|Xs], Vars, Tail) :- '$occurrences_of_vars'(X, Vars, Rest), '$occurrences_in_all'(Xs, Rest, Tail).

attvar(X) :- var(X), '$residue'(X, [_|_]).

term_attvars(Term, Constrained) :- '$residue'(Term, Goals), term_variables(Term-Goals, Vars), '$attvars'(Vars, Constrained).

'$attvars'([], []).
'$attvars'([V|Vs], Found) :- ( attvar(V) -> Found = [V|Rest] ; Found = Rest ), '$attvars'(Vs, Rest).

numbervars(Term, Start, End, Options) :-
    must_be(list, Options), option(functor_name(Name), Options, '$VAR'),
    ( option(singletons(true), Options) -> term_singletons(Term, Once), maplist(=('$VAR'('_')), Once) ; true ),
    must_be(integer, Start), term_variables(Term, Vars), '$number_as'(Vars, Name, Start, End).

'$number_as'([], _, N, N).
'$number_as'([V|Vs], Name, N, End) :- V =.. [Name, N], Next is N + 1, '$number_as'(Vs, Name, Next, End).

var_number(Term, N) :- nonvar(Term), Term = '$VAR'(N).

varnumbers(Term, Copy) :- '$unnumbered'(Term, Copy, Pairs, []), keysort(Pairs, Sorted), '$join_equal_keys'(Sorted).

'$unnumbered'(Term, Copy, Pairs, Tail) :-
    (   var_number(Term, N), integer(N) -> Pairs = [N-Copy|Tail]
    ;   compound(Term) -> Term =.. [Name|Xs], '$all_unnumbered'(Xs, Ys, Pairs, Tail), Copy =.. [Name|Ys]
    ;   Copy = Term, Pairs = Tail
    ).

'$all_unnumbered'([], [], Tail, Tail).
'$all_unnumbered'([X|Xs], [Y|Ys], Pairs, Tail) :- '$unnumbered'(X, Y, Pairs, Rest), '$all_unnumbered'(Xs, Ys, Rest, Tail).

'$join_equal_keys'([]).
'$join_equal_keys'([Key-Value|Pairs]) :- ( Pairs = [Key-Next|_] -> Next = Value ; true ), '$join_equal_keys'(Pairs).

copy_term(Vars, Term, NewVars, Copy) :-
    term_variables(Vars, Renamed), term_variables(Renamed-Term, All), append(Renamed, Kept, All),
    copy_term_nat(Kept-Vars-Term, Kept-NewVars-Copy).

functor(Term, Name, Arity, Type) :-
    functor(Term, Name, Arity),
    (   compound(Term) -> Kind = compound ; atom(Term) -> Kind = atom ; Kind = atomic ),
    ( Type == callable -> Kind \== atomic ; Type == atomic -> Kind \== compound ; Type = Kind ).

same_functor(A, B) :- same_functor(A, B, _, _).
same_functor(A, B, Arity) :- same_functor(A, B, _, Arity).
same_functor(A, B, Name, Arity) :-
    ( nonvar(A) -> functor(A, Name, Arity), functor(B, Name, Arity) ; functor(B, Name, Arity), functor(A, Name, Arity) ).

foldsubterms(G, Term, V0, V) :-
    (   nonvar(Term), call(G, Term, V0, V) -> true
    ;   compound(Term) -> Term =.. [_|Args], '$fold_subterms'(Args, G, V0, V)
    ;   V = V0
    ).

'$fold_subterms'([], _, V, V).
'$fold_subterms'([X|Xs], G, V0, V) :- foldsubterms(G, X, V0, V1), '$fold_subterms'(Xs, G, V1, V).

term_subsumer(A, B, General) :- empty_assoc(Seen), '$subsumer'(A, B, General, Seen, _).

'$subsumer'(A, B, General, Seen0, Seen) :-
    (   A == B -> General = A, Seen = Seen0
    ;   compound(A), compound(B), same_functor(A, B)
    ->  A =.. [Name|As], B =.. [_|Bs], '$subsumers'(As, Bs, Gs, Seen0, Seen), General =.. [Name|Gs]
    ;   get_assoc(A-B, Seen0, General) -> Seen = Seen0
    ;   put_assoc(A-B, Seen0, General, Seen)
    ).

'$subsumers'([], [], [], Seen, Seen).
'$subsumers'([A|As], [B|Bs], [G|Gs], Seen0, Seen) :- '$subsumer'(A, B, G, Seen0, Seen1), '$subsumers'(As, Bs, Gs, Seen1, Seen).

variant_hash(Term, Hash) :- copy_term_nat(Term, Copy), numbervars(Copy, 0, _, [functor_name('$variant')]), term_hash(Copy, Hash).

blob(Term, text) :- atom(Term).

% Goals and clauses as terms.

semicolon_list(Disjunction, List) :-
    (   var(Disjunction), nonvar(List) -> List = [X|Xs], '$disjoin'(Xs, X, Disjunction)
    ;   '$disjuncts'(Disjunction, Found, []), List = Found
    ).

'$disjoin'([], X, X).
'$disjoin'([Y|Ys], X, (X ; Rest)) :- '$disjoin'(Ys, Y, Rest).

'$disjuncts'(Goal, List, Tail) :-
    ( nonvar(Goal), Goal = (A ; B) -> '$disjuncts'(A, List, Middle), '$disjuncts'(B, Middle, Tail) ; List = [Goal|Tail] ).

mkconj(A, B, Both) :- ( A == true -> Both = B ; B == true -> Both = A ; Both = (A, B) ).

mkdisj(A, B, Either) :- ( ( A == false ; A == fail ) -> Either = B ; ( B == false ; B == fail ) -> Either = A ; Either = (A ; B) ).

pi_head(Indicator, Head) :-
    (   ( nonvar(Indicator), Indicator = _:_ ; nonvar(Head), Head = _:_ ) -> Indicator = M:I, Head = M:H, pi_head(I, H)
    ;   nonvar(Indicator), Indicator = Name//Fewer -> Arity is Fewer + 2, functor(Head, Name, Arity)
    ;   Indicator = Name/Arity, functor(Head, Name, Arity)
    ).
