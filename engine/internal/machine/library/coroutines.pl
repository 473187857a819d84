% Goals that wait. See freeze.go.

freeze(Variable, Goal) :- ( var(Variable) -> '$wait'(freeze(Variable, Goal)) ; call(Goal) ).

when(Condition, Goal) :- ( '$holds_now'(Condition) -> call(Goal) ; '$wait'(when(Condition, Goal)) ).

'?='(A, B) :- '$holds_now'(?=(A, B)).

frozen(Term, Goal) :-
    '$residue'(Term, Goals),
    ( Goals = [First|Rest] -> '$conjoin'(Rest, First, Goal) ; Goal = true ).

'$wake'([Goal|Goals]) :- ( Goals == [] -> call(Goal) ; call(Goal), '$wake'(Goals) ).

% Posts what '$residue' gave, whatever the program has loaded or has defined under those names.
'$post'([]).
'$post'([Goal|Goals]) :-
    (   Goal = in(X, Domain) -> in(X, Domain)
    ;   ( Goal = freeze(_, _) ; Goal = when(_, _) ) -> '$wait'(Goal)
    ;   call(system:Goal)
    ),
    '$post'(Goals).

'$cannot_unify'(A, B) :- \+ A = B.
