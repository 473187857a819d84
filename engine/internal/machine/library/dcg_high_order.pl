% Grammars that take grammars, and more terminals.

call_dcg(Body, State0, State) :- '$grammar_body'(Body, State0, State, Goal), call(Goal).

optional(Match, Default, S0, S) :- ( call_dcg(Match, S0, S1) -> S = S1 ; call_dcg(Default, S0, S) ).

sequence(Element, [X|Xs], S0, S) :- call(Element, X, S0, S1), sequence(Element, Xs, S1, S).
sequence(_, [], S, S).

sequence(Element, Separator, [X|Xs], S0, S) :- call(Element, X, S0, S1), '$separated'(Element, Separator, Xs, S1, S).
sequence(_, _, [], S, S).

sequence(Start, Element, Separator, End, Xs, S0, S) :-
    call_dcg(Start, S0, S1), sequence(Element, Separator, Xs, S1, S2), call_dcg(End, S2, S), !.

'$separated'(Element, Separator, Xs, S0, S) :-
    (   Xs = [X|Rest], call_dcg(Separator, S0, S1) -> call(Element, X, S1, S2), '$separated'(Element, Separator, Rest, S2, S)
    ;   Xs = [], S = S0
    ).

seq([], S, S).
seq([X|Xs], [X|S0], S) :- seq(Xs, S0, S).

seqq([], S, S).
seqq([Xs|Xss], S0, S) :- seq(Xs, S0, S1), seqq(Xss, S1, S).

'...'(S, S).
'...'([_|S0], S) :- '...'(S0, S).

xdigit(Weight, [C|S], S) :- code_type(C, xdigit(Weight)).

xdigits(Weights, S0, S) :- ( xdigit(W, S0, S1) -> Weights = [W|Ws], xdigits(Ws, S1, S) ; Weights = [], S = S0 ).

xinteger(N, S0, S) :-
    (   integer(N) -> format(codes(S0, S), '~16r', [N])
    ;   xdigits([W|Ws], S0, S), '$hexadecimal'(Ws, W, N)
    ).

'$hexadecimal'([], N, N).
'$hexadecimal'([W|Ws], High, N) :- Next is High * 16 + W, '$hexadecimal'(Ws, Next, N).

alpha_to_lower(Lower, [C|S], S) :- code_type(C, alpha), '$change_case'(down, C, Lower).

prolog_var_name(Name, [C|S0], S) :- ( C == 0'_ -> true ; code_type(C, upper) ), '$name_codes'(S0, Cs, S), atom_codes(Name, [C|Cs]).

'$name_codes'(S0, Cs, S) :- ( S0 = [C|S1], code_type(C, csym) -> Cs = [C|Rest], '$name_codes'(S1, Rest, S) ; Cs = [], S = S0 ).
