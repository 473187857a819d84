% Capturing output, and messages.

current_output(Stream) :-
    ( ( var(Stream) ; memberchk(Stream, [current_output, user_output, user_error]) ) -> Stream = current_output ; domain_error(stream, Stream) ).

ttyflush.

with_output_to(Sink, Goal) :-
    \+ \+ ( '$sink'(Sink, '') -> true ; true ),
    '$begin_capture',
    (   catch(Goal, Ball, true)
    ->  '$end_capture'(Text), ( var(Ball) -> '$sink'(Sink, Text) ; throw(Ball) )
    ;   '$end_capture'(_), fail
    ).

% Goals are those of ~@ and ~p. Their bindings are not kept.
'$format_calling'(Goals, Output, Control, Args) :- '$outputs'(Goals, Texts), '$format'(Output, Control, Args, Texts).

'$outputs'([], []).
'$outputs'([Goal|Goals], [Text|Texts]) :- findall(T, with_output_to(string(T), Goal), [Text]), '$outputs'(Goals, Texts).

% Each part that portray/1 takes is replaced by a variable, whose name is what that wrote.
'$portray'(Stream, Term) :-
    '$portrayed'(Term, Shown, Names, []), write_term(Stream, Shown, [quoted(true), numbervars(true), variable_names(Names)]).

'$portrayed'(Term, Shown, Names, Rest) :-
    (   nonvar(Term), '$outputs'([portray(Term)], [Text]) -> atom_string(Name, Text), Names = [Name = Shown|Rest]
    ;   compound(Term) -> Term =.. [F|Args], '$all_portrayed'(Args, Parts, Names, Rest), Shown =.. [F|Parts]
    ;   Shown = Term, Names = Rest
    ).

'$all_portrayed'([], [], Names, Names).
'$all_portrayed'([X|Xs], [Y|Ys], Names, Rest) :- '$portrayed'(X, Y, Names, More), '$all_portrayed'(Xs, Ys, More, Rest).

sformat(String, Format, Args) :- format(string(String), Format, Args).

ansi_format(_, Format, Args) :- format(Format, Args).

print_message(Kind, Message) :-
    (   Kind == error -> '$print_message'('ERROR: ', Message)
    ;   Kind == warning -> '$print_message'('Warning: ', Message)
    ;   true
    ).

'$print_message'(Prefix, Message) :-
    write(user_error, Prefix),
    ( subsumes_term(format(_, _), Message) -> Message = format(Format, Args) ; Format = '~q', Args = [Message] ),
    format(user_error, Format, Args), nl(user_error).

debug(_).
debug(_, _, _).

nodebug(_).
