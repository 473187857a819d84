% Goals that wait. See freeze.go.

freeze(Variable, Goal) :- ( var(Variable) -> '$wait'(freeze(Variable, Goal)) ; call(Goal) ).

when(Condition, Goal) :- ( '$holds_now'(Condition) -> call(Goal) ; '$wait'(when(Condition, Goal)) ).

'?='(A, B) :- '$holds_now'(?=(A, B)).

frozen(Term, Goal) :-
    '$residue'(Term, Goals),
    ( Goals = [First|Rest] -> '$conjoin'(Rest, First, Goal) ; Goal = true ).

'$wake'([Goal|Goals]) :- ( Goals == [] -> call(Goal) ; call(Goal), '$wake'(Goals) ).

'$cannot_unify'(A, B) :- \+ A = B.
