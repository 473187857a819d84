% Conditions that give their truth as an argument, as in Scryer's library(reif).

if_(Condition, Then, Else) :- call(Condition, Truth), must_be(boolean, Truth), ( Truth == true -> call(Then) ; call(Else) ).

'='(X, Y, Truth) :- ( X == Y -> Truth = true ; X \= Y -> Truth = false ; Truth = true, X = Y ; Truth = false, dif(X, Y) ).

dif(X, Y, Truth) :- =(X, Y, Same), ( Same == true -> Truth = false ; Truth = true ).

','(A, B, Truth) :- call(A, First), ( First == true -> call(B, Truth) ; Truth = false ).

';'(A, B, Truth) :- call(A, First), ( First == true -> Truth = true ; call(B, Truth) ).

memberd_t(_, [], false).
memberd_t(X, [Y|Ys], Truth) :- =(X, Y, Same), ( Same == true -> Truth = true ; memberd_t(X, Ys, Truth) ).

tfilter(Condition, Xs, In) :- tpartition(Condition, Xs, In, _).

tpartition(_, [], [], []).
tpartition(Condition, [X|Xs], In, Out) :-
    call(Condition, X, Truth), must_be(boolean, Truth),
    ( Truth == true -> In = [X|Ins], Out = Outs ; In = Ins, Out = [X|Outs] ),
    tpartition(Condition, Xs, Ins, Outs).
