% The .txt files here hold goals, each followed by its outcome, indented: what it
% writes, if anything, then its first answers or its error. The outcomes are those
% of SWI-Prolog 9.0.4 under this driver, but for differences.txt.

outcome(Text) :-
    atom_to_term(Text, Goal, Names),
    exclude(hidden, Names, Shown),
    catch(with_output_to(string(Output), findall(Shown, limit(12, Goal), Result)), Ball, (Output = "", formal(Ball, Result))),
    ( Output == "" -> true ; writeq(Output), write(' ') ),
    numbervars(Result, 0, _),
    writeq(Result), nl.

hidden(Name = _) :- sub_atom(Name, 0, 1, _, '_').

formal(error(Formal, _), Formal) :- !.
formal(Ball, thrown(Ball)).

age(ann, 11).
age(bob, 7).
age(cy, 11).
age(di, 8).

likes(ann, tea, hot).
likes(bob, tea, cold).
likes(ann, milk, cold).

add(X, Y, Z) :- Z is X + Y.

odd(X) :- X mod 2 =:= 1.

by_length(Order, A, B) :- atom_length(A, M), atom_length(B, N), compare(Order, M, N).

digits([D|Ds]) --> [D], { code_type(D, digit) }, ( digits(Ds) -> [] ; { Ds = [] } ).

:- table captured_recursion/1.
captured_recursion(0).
captured_recursion(X) :- with_output_to(atom(_), captured_recursion(X)).

greeting --> [hello], ( [world] | [all] ).

graph([a-[b,c], b-[d], c-[d], d-[], e-[a]]).

:- table win/1, drawn/1.
win(X) :- move(X, Y), tnot(win(Y)).
drawn(X) :- win(X), tnot(win(X)).

move(a, b).
move(b, a).
move(b, e).
move(e, e).
move(c, d).

% A variable that may only be one of some values.
one_of(X, Values) :- put_attr(Y, user, Values), X = Y.

attr_unify_hook(Values, Other) :-
    (   get_attr(Other, user, More)
    ->  intersection(Values, More, Both), ( Both = [One] -> Other = One ; Both \== [], put_attr(Other, user, Both) )
    ;   var(Other) -> put_attr(Other, user, Values)
    ;   memberchk(Other, Values)
    ).

attribute_goals(X, [one_of(X, Values)|Rest], Rest) :- get_attr(X, user, Values).

:- table tidied/0.
tidied :- setup_call_cleanup(true, member(_, [1,2]), write(c)).
